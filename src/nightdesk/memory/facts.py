"""The curated facts in MEMORY.md, and the archive that outdated ones move to."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date

from nightdesk.memory.categories import category_for
from nightdesk.memory.entries import add_entry, copy_entry, insert_lines, remove_entry
from nightdesk.privacy.labels import Labelled
from nightdesk.store import markup
from nightdesk.store.documents import Entry
from nightdesk.store.fact_comments import in_short
from nightdesk.store.layout import MEMORY
from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change

ARCHIVE = "memory/archive"
CORE_IMPORTANCE = 5
# In the comment of a fact that tells of a change yet retired nothing: the id of the fact that it may replace, or "yes".
NEWS = "news"
_UNFILED = ("Unfiled",)


def archive_path(day: date) -> str:
    return f"{ARCHIVE}/{day:%Y/%m}/facts.md"


def is_hand_written(entry: Entry) -> bool:
    """Typed into the file or dictated with `remember`, not picked out of a log by the program."""
    return not entry.sources or "told" in entry.meta


def add_fact(
    change: Change,
    text: Labelled,
    category: Sequence[str] | None = None,
    importance: int = 3,
    meta: Mapping[str, object] | None = None,
) -> str:
    """Returns its ref. The date is today's unless `meta` has `since`."""
    known = {"since": change.clock.now().date(), "importance": importance, **(meta or {})}
    return add_entry(change, MEMORY, text, category or category_for(text.text), known)


def retire_fact(
    change: Change, entry: Entry, why: str, replaced_by: str | None = None, until: date | None = None
) -> bool:
    """Moves it to the archive under the same ref and headings. False if the owner has changed it meanwhile.

    `why` is one word. `until` is the day on which it stopped being true; a replaced fact gets today's by default.
    """
    if not remove_entry(change, entry):
        return False
    today = change.clock.now().date()
    ended = until or entry.meta.get("until") or (today if replaced_by else None)
    meta = {"id": entry.ref, **entry.meta, "until": ended, "by": replaced_by, "why": why}
    path = archive_path(today)
    lines = markup.bullet(entry.text, entry.marked, in_short(path, meta))
    change.edit(
        path,
        lambda old: insert_lines(path, old or f"# Archive, {today:%B %Y}\n", lines, entry.headings or _UNFILED),
    )
    return True


def restore_fact(change: Change, entry: Entry) -> bool:
    """Moves it from the archive back to its old heading. False if it is no longer there."""
    if not remove_entry(change, entry):
        return False
    meta = {key: value for key, value in entry.meta.items() if key not in ("until", "by", "why")}
    headings = category_for(entry.text) if entry.headings in ((), _UNFILED) else entry.headings
    copy_entry(change, replace(entry, meta=meta, headings=tuple(headings)), MEMORY)
    return True


def withdraw_fact(mind: Mind, entry: Entry) -> str | None:
    """Removes a fact, and brings back from the archive those that it had replaced. Returns the commit."""
    with mind.change(f"Undo the entry {entry.ref}") as change:
        remove_entry(change, entry)
        for old in (old for path in mind.markdown_files(ARCHIVE) for old in mind.document(path).entries):
            if old.meta.get("by") == entry.ref:
                restore_fact(change, old)
    return change.commit
