"""Carries out what was found in a line. A model's word alone never retires a fact."""

from dataclasses import replace
from itertools import groupby

from nightdesk.language.detection import language_of
from nightdesk.language.words import split_words
from nightdesk.memory.facts import CORE_IMPORTANCE, add_fact
from nightdesk.sleep.change import cues
from nightdesk.sleep.change.compare import Relation
from nightdesk.sleep.fact_editor import FactEditor, checksum, is_ours
from nightdesk.sleep.filing import file_candidate, relation
from nightdesk.sleep.headings import headings_for
from nightdesk.sleep.proposals.proposal import Proposal
from nightdesk.sleep.proposals.verifier import Verdict, follows, terms_in
from nightdesk.sleep.proposals.weighing import Finding
from nightdesk.sleep.review import offer
from nightdesk.store.documents import Entry

_RELATED = 0.3  # below this cosine, a proposed replacement is not worth a question


def apply(editor: FactEditor, finding: Finding) -> None:
    candidate, proposal = finding.candidate, finding.proposal
    old = editor.fact(proposal.target.ref) if proposal and proposal.target else None
    if finding.is_doubtful:
        return offer(editor, candidate, reason="The model read this into your words, and code could not confirm it.")
    if not (proposal and old):
        return file_candidate(editor, candidate)
    rest = _what_still_holds(editor, proposal, old)
    if proposal.action != "merge" and _is_outdated(editor, proposal, old, rest):
        candidate = replace(candidate, replaces=old.ref)
    file_candidate(editor, candidate)
    new = next((fact for fact in editor.facts if fact.text == candidate.pick.text and fact.ref != old.ref), None)
    if not editor.fact(old.ref):
        _keep(editor, rest, old)
    elif new and proposal.action == "merge":
        editor.absorb(new, old)
    elif new and editor.similarity(new.text, old.text) >= _RELATED:
        editor.ask(new.ref, old.ref)
    return None


def _what_still_holds(editor: FactEditor, proposal: Proposal, old: Entry) -> str:
    """The unchanged part of the old fact, if it follows from that and the news does not touch it."""
    rest = proposal.still_true
    if proposal.action == "merge" or follows(rest, old.text) is not Verdict.SOUND:
        return ""
    untouched = relation(editor, proposal.statement, replace(old, text=rest), proposal.line.text) is Relation.APART
    return rest.rstrip(".") + "." if untouched else ""


def _is_outdated(editor: FactEditor, proposal: Proposal, old: Entry, rest: str) -> bool:
    """The model settles what the rules only suspect, if the owner spoke of a change and just one thing is lost."""
    message, language = proposal.line.text, language_of(old.text)
    accounted = set(terms_in(f"{proposal.statement} {rest} {message}", language))
    lost = (not accounted.issuperset(terms_in(word, language)) for word in split_words(old.text))
    return (
        is_ours(old)
        and old.importance < CORE_IMPORTANCE
        and "Health" not in old.headings
        and str(old.date) <= str(proposal.line.date)
        and sum(is_lost for is_lost, _ in groupby(lost)) <= 1
        and cues.says_changed(message)
        and not cues.is_not_yet(proposal.statement)
        and relation(editor, proposal.statement, old, message) in (Relation.REPLACES, Relation.UNSURE)
    )


def _keep(editor: FactEditor, rest: str, old: Entry) -> None:
    """Files the unchanged part with the old fact's sources, date and label, unless it is there already."""
    if not rest or any(editor.statement(rest).terms <= editor.statement(fact.text).terms for fact in editor.facts):
        return
    text = replace(editor.desk.classifier.label_entry(old), text=rest, sources=old.sources)
    meta = {"since": old.date, "sum": checksum(rest)}
    ref = add_fact(editor.change, text, headings_for(rest, editor.facts, editor.head), old.importance, meta)
    editor.report.record(editor.change, "added", f"{ref} from {old.ref}")
