"""Reads the assistant's open promises from memory/self/record.md."""

from collections.abc import Iterable

from nightdesk.memory.entry_meta import days_since
from nightdesk.store.documents import Entry
from nightdesk.store.mind import Mind

RECORD = "memory/self/record.md"
PROMISES = "Promises"
_OPEN_DAYS = 30


def under_heading(entries: Iterable[Entry], heading: str) -> list[Entry]:
    return [entry for entry in entries if entry.headings[-1:] == (heading,)]


def open_promises(mind: Mind) -> list[Entry]:
    now, promises = mind.clock.now(), under_heading(mind.document(RECORD).entries, PROMISES)
    return [entry for entry in promises if (days_since(entry, now) or 0) <= _OPEN_DAYS]
