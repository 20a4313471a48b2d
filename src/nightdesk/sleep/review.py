"""Lists what the gardener and sleep changed or asked, and applies the owner's verdicts, for the command and the page."""

from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

from nightdesk.errors import UsageError
from nightdesk.memory.conflicts import open_conflicts, settle
from nightdesk.memory.entries import remove_entry, replace_entry, set_meta
from nightdesk.memory.facts import NEWS, retire_fact
from nightdesk.privacy.classifier import Classifier
from nightdesk.privacy.labels import Origin
from nightdesk.sleep.archive import archived, bring_back
from nightdesk.sleep.decisions import LOCK, Decisions
from nightdesk.store.documents import Entry
from nightdesk.store.layout import MEMORY
from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change

RECENT_DAYS = 14
Verdict = Literal["accept", "reject", "edit"]
_RETIRED = {
    "superseded": "Archived as no longer true",
    "merged": "Merged into another fact",
    "expired": "Archived because its time ran out",
    "unused": "Archived as unused",
}


@dataclass(frozen=True)
class ReviewItem:
    key: str
    kind: Literal["conflict", "question", "added", "retired"]
    title: str
    texts: tuple[str, ...]
    accept: str  # what accepting does
    reject: str
    entries: tuple[Entry, ...] = ()

    @property
    def can_be_edited(self) -> bool:
        return self.kind in ("question", "added")

    def to_json(self) -> dict[str, object]:
        return {
            name: getattr(self, name) for name in ("key", "kind", "title", "texts", "accept", "reject", "can_be_edited")
        }


def pending(mind: Mind, everything: bool = False) -> list[ReviewItem]:
    """Open questions first, then the changes that the owner has not seen, newest first."""
    decisions, today = Decisions(mind), mind.clock.now().date()
    facts = {fact.ref: fact for fact in mind.document(MEMORY).entries}
    items = [
        ReviewItem(f"conflict-{found.key}", "conflict", found.question, found.sides, "keep the first", "keep the other")
        for found in open_conflicts(mind)
    ]
    for new, old in decisions.open_questions():
        if new in facts and old in facts:
            pair = (facts[new], facts[old])
            key = f"{new}-{old}".replace("#", "")
            items.append(
                ReviewItem(
                    key,
                    "question",
                    "Does the first replace the second?",
                    (pair[0].text, pair[1].text),
                    "archive the second",
                    "keep both",
                    pair,
                )
            )
    for fact in sorted(facts.values(), key=lambda entry: str(entry.date), reverse=True):
        recent = everything or (fact.date and (today - fact.date).days <= RECENT_DAYS)
        if "sum" in fact.meta and recent and not decisions.has("seen", fact.ref, "added"):
            title = f"Added under {' / '.join(fact.headings) or MEMORY}, from {fact.date}"
            items.append(ReviewItem(fact.ref, "added", title, (fact.text,), "keep it", "remove it for good", (fact,)))
    this_month, last_month = f"{today:%Y/%m}", f"{today - timedelta(RECENT_DAYS):%Y/%m}"
    for entry in reversed(archived(mind)):
        recent = everything or this_month in entry.path or last_month in entry.path
        if (
            recent
            and entry.meta["why"] in _RETIRED
            and entry.ref not in facts
            and not decisions.has("seen", entry.ref, "retired")
        ):
            successor = facts.get(entry.meta.get("by", ""))
            texts = (entry.text, *([f"Now: {successor.text}"] if successor else []))
            items.append(
                ReviewItem(
                    entry.ref.replace("#", ""),
                    "retired",
                    _RETIRED[entry.meta["why"]],
                    texts,
                    "leave it there",
                    "bring it back",
                    (entry,),
                )
            )
    return items


def decide(mind: Mind, classifier: Classifier, key: str, verdict: Verdict, text: str = "") -> str | None:
    """One verdict, one commit. `text` is the new wording for an edit."""
    with mind.lock(LOCK):
        item = next((item for item in pending(mind, everything=True) if item.key == key), None)
        if not item:
            raise UsageError(
                f"Nothing with the key {key!r} is waiting. `nightdesk review --list --all` shows the keys."
            )
        if verdict == "edit" and not (item.can_be_edited and text.strip()):
            raise UsageError(
                "An edit needs the new wording." if item.can_be_edited else f"{key} can only be accepted or rejected."
            )
        with mind.change(f"{verdict.title()} {item.kind} {key} in review") as change:
            change.by_owner = True
            if verdict == "edit":
                replace_entry(change, item.entries[0], classifier.label(text, Origin.OWNER), {"told": "review"})
                Decisions(mind).add(change, "seen", item.entries[0].ref, "added")
            else:
                _apply(mind, change, item, verdict == "accept")
    return change.commit


def _apply(mind: Mind, change: Change, item: ReviewItem, accepted: bool) -> None:
    decisions = Decisions(mind)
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
    elif accepted:
        decisions.add(change, "seen", item.entries[0].ref, item.kind)
    elif item.kind == "retired":
        bring_back(change, item.entries[0])
    else:
        remove_entry(change, item.entries[0])
        for entry in archived(mind):
            if entry.meta.get("by") == item.entries[0].ref:
                bring_back(change, entry)
