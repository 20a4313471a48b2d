"""Sleep's work on single facts: merging, rescoring, promoting and finding contradictions."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from nightdesk.memory.conflicts import CONFLICT
from nightdesk.memory.entries import set_meta
from nightdesk.memory.strength import CORE
from nightdesk.privacy.labels import Origin, origin_of
from nightdesk.sleep.change.compare import Relation, may_concern, repeats
from nightdesk.sleep.fact_editor import FactEditor, checksum, is_ours
from nightdesk.sleep.filing import ask, file_candidate, relation, retire
from nightdesk.sleep.gardener import candidates
from nightdesk.sleep.recent_lines import RecentLines
from nightdesk.store.documents import Entry

_PROVEN_USES = 5
_DISCREDITED_BELOW = 0.3
_MAX_QUESTIONS = 5


def merge(editor: FactEditor) -> None:
    """Of two close facts, one that adds nothing to the other goes, if it is the gardener's."""
    floor = editor.desk.mind.settings.sleep.merge_similarity
    holding: dict[str, list[Entry]] = defaultdict(list)
    for fact in editor.facts:
        for term in editor.statement(fact.text).terms:
            holding[term].append(fact)
    for other in reversed(editor.facts):
        said = editor.statement(other.text)
        if not said.terms or not is_ours(other) or editor.was_brought_back(other):
            continue
        for keeper in min((holding[term] for term in said.terms), key=len):
            if (
                keeper.ref == other.ref
                or not said.terms <= editor.statement(keeper.text).terms
                or "until" in keeper.meta
            ):
                continue
            similarity = editor.similarity(other.text, keeper.text)
            if (
                similarity >= floor
                and repeats(said, editor.statement(keeper.text))
                and (kept := editor.fact(keeper.ref))
            ):
                editor.absorb(kept, editor.fact(other.ref) or other)
                break


def rescore(editor: FactEditor) -> None:
    """Importance moves one step at most from where it was set. The step is stored, so nights do not add up."""
    strength = editor.desk.strength
    for fact in editor.facts:
        if not is_ours(fact) or fact.importance == CORE:
            continue
        usage = strength.usage(fact.ref)
        base = fact.importance - {"+1": 1, "-1": -1}.get(fact.meta.get("rescored", ""), 0)
        step = (
            -1
            if usage.success < _DISCREDITED_BELOW
            else int(strength.uses(fact) >= _PROVEN_USES and usage.success >= 0.5)
        )
        step = step if 1 <= base + step < CORE else 0
        if base + step != fact.importance and 1 <= base < CORE:
            set_meta(editor.change, fact, importance=base + step, rescored=f"{step:+}" if step else None)
            editor.report.record(editor.change, "rescored", f"{fact.ref} to {base + step}")


def promote(editor: FactEditor, recent: RecentLines) -> None:
    """Files the doubtful statements of log lines that keep reaching prompts, which the gardener had left out."""
    for line in recent.promotable:
        if editor.decisions.has("promoted", line.ref):
            continue
        editor.decisions.add(editor.change, "promoted", line.ref)
        before = editor.report.counts["added"]
        if editor.desk.strength.usage(line.ref).success >= 0.5:
            for candidate in candidates(editor, line):
                file_candidate(editor, replace(candidate, vouched=True))
        editor.report.counts["promoted"] += editor.report.counts["added"] > before


def find_contradictions(editor: FactEditor) -> None:
    """Checks what the gardener has not filed itself: notes by hand, `remember`, and another machine's facts."""
    unchecked = [fact for fact in editor.facts if not editor.decisions.has("checked", fact.ref, checksum(fact.text))]
    for fact in unchecked:
        for new, old in _pairs(editor, fact):
            if editor.report.counts["asked"] >= _MAX_QUESTIONS:
                return
            found = relation(editor, new.text, old)
            if found is Relation.REPLACES and origin_of(new) is Origin.OWNER and not editor.was_brought_back(old):
                retire(editor, old, new)
            elif found in (Relation.REPLACES, Relation.UNSURE) and not editor.was_brought_back(old):
                ask(editor, new, old)
        editor.decisions.add(editor.change, "checked", fact.ref, checksum(fact.text))


def _pairs(editor: FactEditor, fact: Entry) -> Iterator[tuple[Entry, Entry]]:
    """The newer and the older. Two undated notes of the owner's are the owner's business."""
    for other in editor.facts:
        apart = other.ref == fact.ref or set(other.sources) & set(fact.sources) or not (fact.date or other.date)
        busy = any(CONFLICT in side.meta or "until" in side.meta for side in (fact, other))
        if not (apart or busy or editor.decisions.knows_pair(fact.ref, other.ref)) and editor.fact(fact.ref):
            old, new = sorted((fact, other), key=lambda side: (side.date or date.min, side.line))
            if may_concern(editor.statement(new.text), editor.statement(old.text)):
                yield new, old
