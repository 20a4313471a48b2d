"""Files facts from old logs in a draft of MEMORY.md that is never saved, and offers what the draft has gained.

So an old line meets the same rules as a new one: a repeat is dropped, and so is what a later line has outdated.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from nightdesk.language.statements import names, terms
from nightdesk.memory.entries import copy_entry, remove_entry, replace_entry
from nightdesk.privacy.labels import Labelled, Origin
from nightdesk.sleep import offers
from nightdesk.sleep.entry_history import ever_written
from nightdesk.sleep.fact_editor import FactEditor, checksum, is_ours
from nightdesk.sleep.filing import FactCandidate, file_candidate
from nightdesk.sleep.report import SleepReport
from nightdesk.store.documents import Entry
from nightdesk.store.layout import MEMORY, OFFERS
from nightdesk.store.writing import Change

# Two sentences from one line are about the same thing from this cosine on.
_SAME_MATTER = 0.6
_WITHDRAWN = "withdrawn"  # an offer that a later line outdated, as against one that the owner rejected


def offer_what_is_new(editor: FactEditor, candidates: Sequence[FactCandidate]) -> None:
    if not candidates:
        return
    mind = editor.desk.mind
    draft = FactEditor(editor.desk, Change(mind.root, mind.clock, "never saved"), SleepReport())
    draft.head = editor.head
    waiting = [entry for entry in offers.waiting(mind) if offers.REWORDS not in entry.meta]
    for entry in waiting:
        copy_entry(draft.change, entry, MEMORY)
    offered = ever_written(mind, OFFERS)
    draft.rejected = [*editor.rejected, *_turned_down(editor, offered, waiting)]
    made_from: dict[str, list[Entry]] = defaultdict(list)
    for entry in (*editor.facts, *editor.archive, *editor.rejected, *offered):
        for source in entry.sources:
            made_from[source].append(entry)
    by_line: dict[str, list[FactCandidate]] = defaultdict(list)
    for candidate in candidates:
        by_line[candidate.line.ref].append(candidate)
    asked = {entry.meta.get(offers.REWORDS) for entry in offered}
    for found in by_line.values():
        line = found[0].line
        facts = [fact for fact in editor.facts if line.ref in fact.sources]
        for fact in facts:
            if is_ours(fact) and offers.version(fact) not in asked and (better := _rewording(editor, fact, found)):
                asked.add(offers.version(fact))
                offers.offer_candidate(editor, better, fact, "")
                # What the new wording leaves out then counts as new.
                wording = Labelled(better.pick.text, False, Origin.OWNER, (line.ref,))
                replace_entry(draft.change, fact, wording, {"sum": checksum(wording.text)})
                made_from[line.ref] = [entry for entry in made_from[line.ref] if entry.ref != fact.ref]
                found = [candidate for candidate in found if candidate is not better]
        for candidate in found:
            if not any(_same_matter(editor, candidate.pick.text, entry.text) for entry in made_from[line.ref]):
                file_candidate(draft, candidate)
    _offer_gains(editor, draft, waiting)


def _turned_down(editor: FactEditor, offered: Sequence[Entry], waiting: Sequence[Entry]) -> list[Entry]:
    kept = {entry.ref for entry in (*waiting, *editor.facts, *editor.archive)}
    gone = (entry for entry in offered if entry.ref not in kept and offers.REWORDS not in entry.meta)
    return [entry for entry in gone if not editor.decisions.has(_WITHDRAWN, entry.ref)]


def _same_matter(editor: FactEditor, one: str, other: str) -> bool:
    if names(one) - terms(other) and names(other) - terms(one):
        return False
    return terms(one) <= terms(other) or editor.similarity(one, other) >= _SAME_MATTER


def _rewording(editor: FactEditor, fact: Entry, found: Sequence[FactCandidate]) -> FactCandidate | None:
    """The candidate that says the fact anew. None if a name or a figure would be lost, or nothing is gained."""
    if not found or fact.sources[0] != found[0].line.ref:
        return None
    best = max(found, key=lambda candidate: editor.similarity(candidate.pick.text, fact.text))
    text = best.pick.text
    kept = frozenset[str]().union(*(terms(candidate.pick.text) for candidate in found))
    details = names(fact.text) | {term for term in terms(fact.text) if term[0].isdigit()}
    # Only a model may add words, or a clean sentence would go back to those of the log when no model is at hand.
    better = text.rstrip(".") != fact.text.rstrip(".") and (best.tidied or terms(text) < terms(fact.text))
    return best if better and details <= kept and _same_matter(editor, text, fact.text) else None


def _offer_gains(editor: FactEditor, draft: FactEditor, waiting: Sequence[Entry]) -> None:
    """Offers the draft's new facts, each with what it retired there, and withdraws the offers that it retired."""
    retired: dict[str, list[str]] = defaultdict(list)
    for fact in filter(is_ours, editor.facts):
        retired[_last_successor(draft, fact.ref)].append(offers.version(fact))
    for entry in waiting:
        if not draft.fact(entry.ref):
            remove_entry(editor.change, entry)
            editor.decisions.add(editor.change, _WITHDRAWN, entry.ref)
            retired[_last_successor(draft, entry.ref)] += filter(None, entry.meta.get(offers.REPLACES, "").split(","))
            editor.report.record(editor.change, _WITHDRAWN, entry.ref)
    known = {entry.ref for entry in (*editor.facts, *editor.archive, *waiting)}
    today = str(editor.today)
    for fact in draft.facts:
        if fact.ref not in known and is_ours(fact) and fact.meta.get("until", today) >= today:
            meta = {**fact.meta, offers.REPLACES: ",".join(dict.fromkeys(retired[fact.ref]))}
            copy_entry(editor.change, replace(fact, meta=meta), OFFERS)
            editor.report.record(editor.change, "offered", f"{fact.ref} from {fact.sources[0]}")
    # What the filing itself was unsure of.
    known = {entry.ref for entry in editor.desk.mind.document(OFFERS).entries}
    for entry in draft.change.document(OFFERS).entries:
        if entry.ref not in known:
            copy_entry(editor.change, entry, OFFERS)
            editor.report.record(editor.change, "offered", entry.ref)


def _last_successor(draft: FactEditor, ref: str) -> str:
    for _ in draft.successors:
        ref = draft.successors.get(ref, ref)
    return ref
