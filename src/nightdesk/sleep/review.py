"""Lists what the gardener and sleep changed or asked, and applies the owner's verdicts, for the command and the page."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING, Literal

from nightdesk.errors import UsageError
from nightdesk.memory.conflicts import open_conflicts, settle
from nightdesk.memory.entries import remove_entry, reword_entry, set_meta
from nightdesk.memory.facts import NEWS, retire_fact
from nightdesk.memory.marking import Switch
from nightdesk.memory.unread import log_files
from nightdesk.notices import progress
from nightdesk.privacy.labels import Labelled, Origin
from nightdesk.sleep import offers, old_marks
from nightdesk.sleep.archive import archived, bring_back
from nightdesk.sleep.decisions import LOCK, Decisions
from nightdesk.store.documents import Entry
from nightdesk.store.history import VERDICT
from nightdesk.store.layout import MEMORY
from nightdesk.store.markup import split_marks, tidy
from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change

if TYPE_CHECKING:
    from nightdesk.desk import Desk
    from nightdesk.privacy.classifier import Classifier
    from nightdesk.sleep.fact_editor import FactEditor
    from nightdesk.sleep.filing import FactCandidate

RECENT_DAYS = 14
EVERY_OFFER = "offered"  # stands for the keys of all offers
EVERY_MARK = old_marks.KIND
Verdict = Literal["accept", "reject", "edit"]
_QUOTED_CHARACTERS = 240
_RETIRED = {
    "superseded": "Archived as no longer true",
    "merged": "Merged into another fact",
    "expired": "Archived because its time ran out",
    "unused": "Archived as unused",
}


@dataclass(frozen=True)
class ReviewItem:
    key: str
    kind: Literal["conflict", "question", "offered", "added", "retired", "marked"]
    title: str
    texts: tuple[str, ...]
    accept: str  # what accepting does
    reject: str
    entries: tuple[Entry, ...] = ()

    @property
    def can_be_edited(self) -> bool:
        return self.kind in ("question", "offered", "added")

    def to_json(self) -> dict[str, object]:
        return {
            name: getattr(self, name) for name in ("key", "kind", "title", "texts", "accept", "reject", "can_be_edited")
        }


def offer(editor: FactEditor, candidate: FactCandidate, replaces: Entry | None = None, reason: str = "") -> None:
    """Puts a fact up for review, unless it has been there before. MEMORY.md is left alone until it is accepted.

    `replaces` is then reworded if it came from the same line, and else archived. `reason` is shown with the offer.
    """
    offers.offer_candidate(editor, candidate, replaces, reason)


def pending(mind: Mind, everything: bool = False, classifier: Classifier | None = None) -> list[ReviewItem]:
    """Open questions first, then offers, then the changes that the owner has not seen, newest first.

    With a classifier, the marks that may be an earlier release's guesses come last.
    """
    decisions, today, archive = Decisions(mind), mind.clock.now().date(), archived(mind)
    facts = {fact.ref: fact for fact in mind.document(MEMORY).entries}
    items = [
        ReviewItem(f"conflict-{found.key}", "conflict", found.question, found.sides, "keep the first", "keep the other")
        for found in open_conflicts(mind)
    ]
    items += [
        _question(facts[new], facts[old]) for new, old in decisions.open_questions() if new in facts and old in facts
    ]
    items += _offered(mind, facts)
    for fact in sorted(facts.values(), key=lambda entry: str(entry.date), reverse=True):
        recent = everything or (fact.date and (today - fact.date).days <= RECENT_DAYS)
        if "sum" in fact.meta and recent and not decisions.has("seen", fact.ref, "added"):
            items.append(_added(fact, [old for old in archive if old.meta.get("by") == fact.ref]))
    this_month, last_month = f"{today:%Y/%m}", f"{today - timedelta(RECENT_DAYS):%Y/%m}"
    for entry in reversed(archive):
        recent = everything or this_month in entry.path or last_month in entry.path
        unseen = entry.ref not in facts and not decisions.has("seen", entry.ref, "retired")
        if recent and unseen and entry.meta["why"] in _RETIRED:
            items.append(_retired(entry, facts.get(entry.meta.get("by", ""))))
    if classifier:
        doubtful = old_marks.doubtful(mind, classifier, None if everything else RECENT_DAYS)
        items += [_marked(fact, lines) for fact, lines in doubtful.items()]
    return items


def _marked(fact: Entry, lines: Sequence[Entry]) -> ReviewItem:
    title = "Reads as harmless, and its #private may be an earlier release's guess"
    texts = (fact.text, *(f"You said: {' '.join(line.text.split())}" for line in lines if line.text != fact.text))
    key = f"{EVERY_MARK}-{fact.ref}".replace("#", "")
    return ReviewItem(key, "marked", title, texts, "release it", "keep it private", (fact, *lines))


def _question(new: Entry, old: Entry) -> ReviewItem:
    key, title = f"{new.ref}-{old.ref}".replace("#", ""), "Does the first replace the second?"
    return ReviewItem(key, "question", title, (new.text, old.text), "archive the second", "keep both", (new, old))


def _offered(mind: Mind, facts: Mapping[str, Entry]) -> Iterator[ReviewItem]:
    waiting = offers.waiting(mind)
    days = {entry.sources[0].partition("#")[0] for entry in waiting if entry.sources}
    logs = (path for path, day in log_files(mind).items() if day in days) if days else ()
    said = {line.ref: " ".join(line.text.split()) for path in logs for line in mind.document(path).entries}
    for entry in waiting:
        old = offers.displaced(entry, facts)
        texts = [entry.text, *(f"In place of: {fact.text}" for fact in old)]
        quote = said.get(entry.sources[0], "") if entry.sources else ""
        if quote and quote not in (entry.text, *(fact.text for fact in old)):
            texts.append(f"You said: {quote[:_QUOTED_CHARACTERS]}{'…' * (len(quote) > _QUOTED_CHARACTERS)}")
        if reason := entry.meta.get(offers.REASON):
            texts.append(f"Why it asks: {reason}")
        if offers.REWORDS in entry.meta:
            title, accept, reject = "A new wording is offered", "use the new wording", "keep the old one"
        else:
            title = f"Offered for {_place(entry)}"
            accept, reject = "add it, and archive what it replaces" if old else "add it", "leave it out for good"
        yield ReviewItem(entry.ref, "offered", title, tuple(texts), accept, reject, (entry,))


def _added(fact: Entry, replaced: Sequence[Entry]) -> ReviewItem:
    texts = (fact.text, *(f"In place of: {old.text}" for old in replaced))
    reject = "remove it for good" + (", and bring back what it replaced" if replaced else "")
    return ReviewItem(fact.ref, "added", f"Added under {_place(fact)}", texts, "keep it", reject, (fact,))


def _retired(entry: Entry, successor: Entry | None) -> ReviewItem:
    key, title = entry.ref.replace("#", ""), _RETIRED[entry.meta["why"]]
    texts = (entry.text, *([f"Now: {successor.text}"] if successor else []))
    reject = "bring it back, and keep both" if successor else "bring it back"
    return ReviewItem(key, "retired", title, texts, "leave it there", reject, (entry,))


def _place(fact: Entry) -> str:
    return (" / ".join(fact.headings) or MEMORY) + (f", from {fact.date}" if fact.date else "")


def decide(desk: Desk, keys: Sequence[str], verdict: Verdict, text: str = "") -> str | None:
    """One verdict on one or more items, as one commit. `text` is the new wording for an edit."""
    mind, classifier = desk.mind, desk.classifier
    with mind.lock(LOCK):
        of_marks = any(key.startswith(EVERY_MARK) for key in keys)
        items = _chosen(pending(mind, True, classifier if of_marks else None), keys)
        if verdict == "edit" and not (len(items) == 1 and items[0].can_be_edited):
            raise UsageError(f"{keys[0]} can only be accepted or rejected.")
        words, mark = split_marks(tidy(text))
        if verdict == "edit" and not words.strip():
            raise UsageError("An edit needs the new wording.")
        what = f"{items[0].kind} {items[0].key}" if len(items) == 1 else f"{len(items)} items"
        with mind.change(f"{verdict.title()} {what} in review") as change, progress("Saving", len(items)) as advance:
            change.by_owner, decisions = True, Decisions(mind)
            change.note(VERDICT)
            if verdict == "accept" and (marked := [e for item in items if item.kind == "marked" for e in item.entries]):
                Switch(mind, classifier, lambda: desk.encoder).turn(change, old_marks.to_release(mind, marked), False)
            for item in items:
                if verdict == "edit":
                    _edit(change, decisions, item, classifier.label_to_keep(words, Origin.OWNER), mark)
                else:
                    _apply(mind, change, decisions, item, verdict == "accept")
                advance(1)
    return change.commit


def _chosen(items: Sequence[ReviewItem], keys: Sequence[str]) -> list[ReviewItem]:
    chosen: dict[str, ReviewItem] = {}
    for key in keys:
        found = [item for item in items if item.key == key or (key in (EVERY_OFFER, EVERY_MARK) and item.kind == key)]
        if not found:
            what = "No offer" if key == EVERY_OFFER else f"Nothing with the key {key!r}"
            raise UsageError(f"{what} is waiting. `nightdesk review --list --all` shows the keys.")
        for item in found:
            chosen.setdefault(item.key, item)
    return list(chosen.values())


def _edit(change: Change, decisions: Decisions, item: ReviewItem, wording: Labelled, mark: bool | None) -> None:
    """An offer is accepted in the owner's words."""
    fact = offers.accept(change, decisions, item.entries[0]) if item.kind == "offered" else item.entries[0]
    if fact:
        reword_entry(change, fact, wording, mark, {"told": "review"})
        decisions.add(change, "seen", fact.ref, "added")


def _apply(mind: Mind, change: Change, decisions: Decisions, item: ReviewItem, accepted: bool) -> None:
    if item.kind == "conflict":
        conflict = next(found for found in open_conflicts(mind) if item.key.endswith(found.key))
        settle(change, conflict, 0 if accepted else 1)
    elif item.kind == "question":
        new, old = item.entries
        decisions.add(change, "answered", new.ref, old.ref)
        if new.meta.get(NEWS) == old.ref:
            set_meta(change, new, **{NEWS: None})
        if accepted:
            retire_fact(change, old, "superseded", new.ref, new.date)
            decisions.add(change, "seen", old.ref, "retired")
    elif item.kind == "offered" and accepted:
        offers.accept(change, decisions, item.entries[0])
    elif item.kind == "offered":
        remove_entry(change, item.entries[0])
    elif accepted or item.kind == "marked":
        decisions.add(change, "seen", item.entries[0].ref, item.kind)
    elif item.kind == "retired":
        bring_back(change, item.entries[0])
    else:
        remove_entry(change, item.entries[0])
        for entry in archived(mind):
            if entry.meta.get("by") == item.entries[0].ref:
                bring_back(change, entry)
