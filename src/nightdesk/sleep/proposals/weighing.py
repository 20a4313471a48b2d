"""Sets a model's verified sentences against the rules' picks, so that a model never loses a fact."""

from dataclasses import dataclass

from nightdesk.language.detection import language_of
from nightdesk.language.statements import names
from nightdesk.language.words import content_words, is_negated
from nightdesk.privacy.labels import Labelled
from nightdesk.sleep.fact_editor import FactEditor, is_ours
from nightdesk.sleep.filing import FactCandidate
from nightdesk.sleep.picking.dates import absolute, last_day
from nightdesk.sleep.picking.picker import DOUBT_FROM, KEEP_FROM, Pick
from nightdesk.sleep.proposals.proposal import Proposal
from nightdesk.sleep.proposals.verifier import Verdict, clause_texts, specifics, terms_in, verify

# The share of a clause's words that another sentence must hold to say the same.
_MOST = 0.6
_SCRAP = 2  # words of substance


@dataclass(frozen=True)
class Finding:
    candidate: FactCandidate
    proposal: Proposal | None = None  # None: the owner's own words, as the rules cut them
    is_doubtful: bool = False  # for `review` only


def weigh(editor: FactEditor, picked: list[FactCandidate], proposals: list[Proposal]) -> list[Finding]:
    """For one line. A pick gives way only to sentences that say all that lasts in it, and else they give way to it."""
    sound: list[Finding] = []
    doubtful: list[Finding] = []
    for proposal in proposals:
        verdict = verify(proposal)
        if verdict is Verdict.SOUND and _may_merge(proposal):
            if proposal.is_judged or _lasts(editor, proposal.statement, picked):
                sound.append(Finding(_candidate(editor, proposal), proposal))
        elif verdict is not Verdict.BASELESS and proposal.is_judged:
            doubtful.append(Finding(_candidate(editor, proposal), proposal, is_doubtful=True))
    written = [finding.candidate.pick.text for finding in sound]
    own = [one for one in picked if not _is_covered(editor, one.pick, written)]
    kept = [one.pick.text for one in own if one.pick.score >= KEEP_FROM]
    sound = [one for one in sound if not any(_says(text, one.candidate.pick.text) for text in kept)]
    kept += [finding.candidate.pick.text for finding in sound]
    doubtful = [one for one in doubtful if not any(_says(text, one.candidate.pick.text, 0.5) for text in kept)]
    return [*sound, *map(Finding, own), *doubtful]


def _lasts(editor: FactEditor, text: str, picked: list[FactCandidate]) -> bool:
    """A model turns "so sunburnt" into "I'm sunburnt", which reads like a trait. So a scrap needs the rules' pick too."""
    is_scrap = len(content_words(text)) <= _SCRAP and not names(text)
    if is_scrap and not any(_says(one.pick.text, text) for one in picked):
        return False
    return editor.head.predict(text.rstrip(".")).lasting >= KEEP_FROM


def _may_merge(proposal: Proposal) -> bool:
    """A merged sentence holds all of the old fact, which must be the gardener's own."""
    old = proposal.target
    if proposal.action != "merge" or not old:
        return True
    language = language_of(old.text)
    same_way = is_negated(old.text, language) == is_negated(proposal.statement, language)
    return is_ours(old) and same_way and _says(proposal.statement, old.text, 1)


def _candidate(editor: FactEditor, proposal: Proposal) -> FactCandidate:
    line, day = proposal.line, proposal.line.date or editor.today
    text = absolute(proposal.statement.rstrip(".! "), day) + "."
    text = text[0].upper() + text[1:] if text.split()[0].islower() else text
    pick = Pick(text, 1.0, last_day(text, day))
    return FactCandidate(line, pick, True, True, proposal.heading, lenders=_lenders(editor, proposal))


def _lenders(editor: FactEditor, proposal: Proposal) -> tuple[Labelled, ...]:
    """What else the model read, if it wrote more than the line says. A guess counts only where it gave a word."""
    if _says(proposal.line.text, proposal.statement, 1):
        return ()
    borrowed = content_words(proposal.statement) - content_words(proposal.line.text)
    read = (proposal.asked, proposal.target and editor.desk.classifier.label_entry(proposal.target))
    return tuple(part for part in read if part and (part.mark or borrowed & content_words(part.text)))


def _is_covered(editor: FactEditor, pick: Pick, written: list[str]) -> bool:
    """Each of its clauses is said again, or is chatter. Word that something is over is never chatter."""
    head = editor.head
    together, language = " ".join(written), language_of(pick.text)
    said = set(terms_in(together, language))
    if said.isdisjoint(terms_in(pick.text, language)) or not specifics(pick.text, language) <= said:
        return False
    if editor.statement(pick.text).ended and not any(editor.statement(text).ended for text in written):
        return False
    return all(
        _says(together, clause, 1 if head.predict(clause).lasting >= KEEP_FROM else _MOST)
        or head.predict(clause).lasting < DOUBT_FROM
        for clause in clause_texts(pick.text.rstrip("."), language)
    )


def _says(text: str, other: str, share: float = _MOST) -> bool:
    """Whether `text` holds that share of the words of substance in `other`."""
    language = language_of(f"{text} {other}")
    wanted = set(terms_in(other, language))
    return len(wanted.intersection(terms_in(text, language))) >= share * len(wanted)
