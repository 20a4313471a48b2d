"""Files one picked statement in MEMORY.md as a repeat, a new fact or a replacement, or drops it."""

from dataclasses import dataclass, replace

from nightdesk.language.statements import names
from nightdesk.language.words import negations
from nightdesk.memory.categories import FALLBACK, HEADINGS
from nightdesk.memory.entries import replace_entry, set_meta
from nightdesk.memory.facts import NEWS, add_fact
from nightdesk.privacy.classifier import Classifier
from nightdesk.privacy.labels import Labelled, Origin, origin_of, with_labels
from nightdesk.sleep.archive import bring_back
from nightdesk.sleep.change import cues
from nightdesk.sleep.change.compare import Relation, may_concern, repeats, rewords
from nightdesk.sleep.change.outcome import Outcome, outcome, says_it_all
from nightdesk.sleep.change.statement import Statement
from nightdesk.sleep.fact_editor import FactEditor, checksum, is_ours
from nightdesk.sleep.headings import headings_for
from nightdesk.sleep.importance import importance
from nightdesk.sleep.picking.picker import KEEP_FROM, Pick
from nightdesk.sleep.review import offer
from nightdesk.store.documents import Entry

_MAX_SOURCES = 12
_MAX_REPLACED = 3
_REWORDED = 0.75


@dataclass(frozen=True)
class FactCandidate:
    line: Entry
    pick: Pick
    vouched: bool = False  # doubtful by its score, but kept on other evidence
    tidied: bool = False
    heading: str = ""  # a capable model's choice
    replaces: str = ""  # the ref of a fact that it outdates, as proposed by a model and verified
    lenders: tuple[Labelled, ...] = ()  # other texts from which a model has taken words

    def labelled(self, classifier: Classifier, old: Entry | None = None) -> Labelled:
        """`old` is a fact whose wording it takes over."""
        sources = (self.line, old) if old else (self.line,)
        return with_labels(classifier.label_fact(self.pick.text, *map(classifier.label_entry, sources)), *self.lenders)


def file_candidate(editor: FactEditor, candidate: FactCandidate) -> None:
    line, text = candidate.line, candidate.pick.text
    sure = candidate.vouched or candidate.pick.score >= KEEP_FROM
    if duplicate := _duplicate(editor, text, editor.facts):
        _repeat(editor, duplicate, candidate)
        return
    if _is_settled(editor, candidate):
        return
    earlier = [
        fact
        for fact in editor.facts
        if line.ref not in fact.sources and may_concern(editor.statement(text), editor.statement(fact.text))
    ]
    later = [fact for fact in earlier if fact.date and line.date and fact.date > line.date]
    relations = _unless_unclear(
        editor, {old: relation(editor, text, old, line.text) for old in earlier if old not in later}
    )
    relations |= {old: Relation.REPLACES for old in editor.facts if old.ref == candidate.replaces}
    replaced, doubted = (
        next((old for old, found in relations.items() if found is wanted), None)
        for wanted in (Relation.REPLACES, Relation.UNSURE)
    )
    # Word of a change to a known fact is evidence enough that a doubtful statement is meant.
    contests = replaced or (doubted and editor.statement(text).slots | editor.statement(text).attribute)
    if not sure and not (contests and cues.says_changed(text)):
        return
    same_place = replaced and replaced.headings not in ((), (FALLBACK,)) and replaced.headings
    amended = replaced and not candidate.pick.expires and _outcome(editor, text, replaced, line.text).amended
    in_old_words = amended and says_it_all(editor.statement(amended), editor.statement(text))
    ref = _add(
        editor,
        replace(candidate, pick=replace(candidate.pick, text=amended)) if amended and in_old_words else candidate,
        same_place or _headings(editor, candidate),
        not replaced and _tells_of_a_change(editor.statement(text)),
        replaced if in_old_words else None,
    )
    for newer in later:
        if (added := editor.fact(ref)) and _outcome(editor, newer.text, added).relation is Relation.REPLACES:
            retire(editor, added, newer)
            return
    if not candidate.pick.expires:
        _settle_older(editor, ref, relations, candidate)


def relation(editor: FactEditor, text: str, old: Entry, message: str = "") -> Relation:
    """What the owner's newer words do to a fact. They outrank an outside claim, and never a hand-written note."""
    found = _outcome(editor, text, old, message).relation
    if found is Relation.UNSURE and origin_of(old) is not Origin.OWNER:
        found = Relation.REPLACES
    return Relation.UNSURE if found is Relation.REPLACES and not is_ours(old) else found


def _headings(editor: FactEditor, candidate: FactCandidate) -> tuple[str, ...]:
    """A section of the owner's own comes before a model's choice among ours."""
    found = headings_for(candidate.pick.text, editor.facts, editor.head)
    return (candidate.heading,) if candidate.heading and found[0] in HEADINGS else found


def retire(editor: FactEditor, old: Entry, new: Entry, said: str = "", message: str = "") -> None:
    """Archives `old` for `new`, and files again what else it said. `said` is `new` as the owner put it."""
    found = _outcome(editor, said or new.text, old, message)
    editor.supersede(old, new.ref, new.date)
    if editor.fact(old.ref):
        return
    classifier = editor.desk.classifier
    for text in filter(None, (*found.kept, found.amended)):
        if _duplicate(editor, text, editor.facts) or _duplicate(editor, text, editor.rejected):
            continue
        mixed = text == found.amended
        rest = classifier.label_fact(text, *map(classifier.label_entry, (old, new) if mixed else (old,)))
        rest = replace(rest, origin=origin_of(old), sources=(*new.sources, old.ref) if mixed else old.sources)
        meta = {"since": new.date if mixed else old.date, "sum": checksum(text)}
        ref = add_fact(editor.change, rest, headings_for(text, editor.facts, editor.head), old.importance, meta)
        editor.report.record(editor.change, "added", f"{ref} from {old.ref}")


def ask(editor: FactEditor, new: Entry, old: Entry) -> None:
    """A yes archives all of `old`, so what else it says is offered beside the question."""
    if editor.decisions.knows_pair(new.ref, old.ref):
        return
    editor.ask(new.ref, old.ref)
    for text in _outcome(editor, new.text, old).kept:
        if origin_of(old) is Origin.OWNER:
            offer(editor, FactCandidate(old, Pick(text, 1)), reason="This still holds if the older fact is archived.")


def _outcome(editor: FactEditor, text: str, old: Entry, message: str = "") -> Outcome:
    return outcome(editor.statement(text), editor.statement(old.text), message)


def _unless_unclear(editor: FactEditor, relations: dict[Entry, Relation]) -> dict[Entry, Relation]:
    """ "My sister moved" does not say which of two sisters, nor "the meeting moved" which of two meetings."""
    replaced = [editor.statement(old.text) for old, found in relations.items() if found is Relation.REPLACES]
    unclear = (
        len(replaced) > _MAX_REPLACED
        or len({old.subject.name for old in replaced} - {""}) > 1
        or sum(bool(old.figures and not old.slots) for old in replaced) > 1
    )
    return {old: Relation.UNSURE if unclear and one is Relation.REPLACES else one for old, one in relations.items()}


def _duplicate(editor: FactEditor, text: str, among: list[Entry]) -> Entry | None:
    new = editor.statement(text)
    return next((entry for entry in among if _is_told_by(new, editor.statement(entry.text))), None)


def _is_told_by(new: Statement, old: Statement) -> bool:
    """Also "it has moved to Thursdays", of a fact that already says Thursday."""
    if new.terms <= old.terms or not (new.is_english and old.is_english):
        return repeats(new, old)
    return (
        says_it_all(old, new)
        and {figure.value for figure in new.figures} <= {figure.value for figure in old.figures}
        and len(new.figures) == len({figure.kind for figure in new.figures})
        and cues.says_switched(new.text)
        and not (
            new.ended or negations(new.text) or negations(old.text) or new.subject.relation != old.subject.relation
        )
    )


def _repeat(editor: FactEditor, fact: Entry, candidate: FactCandidate) -> None:
    line, text = candidate.line, candidate.pick.text
    if line.ref in fact.sources:
        if (
            candidate.tidied
            and is_ours(fact)
            and text != fact.text
            and editor.statement(text).terms == editor.statement(fact.text).terms
        ):
            replace_entry(
                editor.change, fact, Labelled(text, False, Origin.OWNER, (line.ref,)), {"sum": checksum(text)}
            )
            editor.report.record(editor.change, "reworded", fact.ref)
    elif is_ours(fact):
        sources = (*fact.sources[: _MAX_SOURCES - 1], line.ref)
        set_meta(
            editor.change, fact, **{"from": ",".join(sources)}, again=max(str(line.date), fact.meta.get("again", ""))
        )
        editor.report.record(editor.change, "strengthened", f"{fact.ref} from {line.ref}")
    elif not editor.decisions.has("repeated", fact.ref, line.ref):
        # The owner's own line is not touched, so its count lives with the uses.
        editor.decisions.add(editor.change, "repeated", fact.ref, line.ref)
        editor.change.after(lambda: editor.desk.strength.used([fact.ref]))
        editor.report.record(editor.change, "strengthened", f"{fact.ref} from {line.ref}")


def _is_settled(editor: FactEditor, candidate: FactCandidate) -> bool:
    """Rejected before, or known to the archive. One that was put away as unused comes back when it is said again."""
    line, text = candidate.line, candidate.pick.text
    amended = (fact for fact in (*editor.facts, *editor.archive, *editor.rejected) if fact.sources[:1] == (line.ref,))
    archived = {entry.ref for entry in editor.archive}
    if any(
        archived.intersection(fact.sources) and says_it_all(editor.statement(fact.text), editor.statement(text))
        for fact in amended
    ):
        return True  # read before, and filed in the words of the fact that it changed
    if old := _duplicate(editor, text, editor.archive):
        if line.ref in old.sources or str(line.date) < old.meta.get("until", ""):
            return True
        if old.meta["why"] == "unused" and not editor.fact(old.ref):
            bring_back(editor.change, old)
            if fact := editor.fact(old.ref):
                _repeat(editor, fact, candidate)
                return True
    return _duplicate(editor, text, editor.rejected) is not None or any(
        _rewords(editor, text, old) for old in editor.rejected
    )


def _rewords(editor: FactEditor, text: str, old: Entry) -> bool:
    """It says all that `old` did with a word or two more, and none of them a name, a figure or a change."""
    new, before = editor.statement(text), editor.statement(old.text)
    more = new.terms - before.terms
    return (
        before.terms < new.terms
        and new.is_english
        and len(more) <= 2
        and not (more & names(text) or any(term[0].isdigit() for term in more) or new.ended)
        and negations(text) == negations(old.text)
        and editor.similarity(text, old.text) >= _REWORDED
    )


def _tells_of_a_change(said: Statement) -> bool:
    text = said.text
    news = cues.tells_of_a_swap(text) or said.ended or (said.slots and cues.says_changed(text))
    return bool(news) and not (cues.is_not_yet(text) or cues.is_one_off(text) or cues.says_in_addition(text))


def _add(
    editor: FactEditor,
    candidate: FactCandidate,
    headings: tuple[str, ...],
    tells_of_a_change: bool,
    amends: Entry | None,
) -> str:
    """`amends` is the fact whose wording it has taken over."""
    line, pick = candidate.line, candidate.pick
    meta = {
        "since": line.date,
        "until": pick.expires,
        NEWS: "yes" if tells_of_a_change and not pick.expires else None,
        "sum": checksum(pick.text),
    }
    ref = add_fact(
        editor.change,
        candidate.labelled(editor.desk.classifier, amends),
        headings,
        importance(pick, editor.head),
        meta,
    )
    editor.report.record(editor.change, "added", f"{ref} from {line.ref}")
    return ref


def _settle_older(editor: FactEditor, ref: str, relations: dict[Entry, Relation], candidate: FactCandidate) -> None:
    for old, found in relations.items():
        if not (new := editor.fact(ref)):
            return
        same = _duplicate(editor, old.text, [new]) or rewords(editor.statement(new.text), editor.statement(old.text))
        if found is Relation.REPLACES:
            retire(editor, old, new, candidate.pick.text, candidate.line.text)
        elif found is Relation.UNSURE:
            ask(editor, new, old)
        elif same and is_ours(old) and not editor.was_brought_back(old):
            editor.absorb(new, old)
