"""Whole notes and documents in the index, and their names."""

import json
import os
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from nightdesk.memory.facts import ARCHIVE
from nightdesk.recall.rows import is_fact
from nightdesk.store.layout import BORROWED_FILES, MEMORY
from nightdesk.store.records import DAY, Document, Entry

if TYPE_CHECKING:
    from nightdesk.recall.index import Index

_OUR_RECORDS = (f"{ARCHIVE}/", "memory/self/", "memory/specialists/", "memory/media/", "dreams/")
_NAMING_KEYS = ("title", "alias", "aliases", "description")
_LONGEST_NAMES = 1000


def is_note(path: str) -> bool:
    """False for MEMORY.md, the archive, the daily logs and the assistant's own records."""
    is_log = path.startswith("memory/") and DAY.fullmatch(PurePosixPath(path).stem)
    return not (is_log or path in (MEMORY, *BORROWED_FILES) or path.startswith(_OUR_RECORDS))


def note_name(entry: Entry) -> str | None:
    """Such as "mums-dal" or "lease.pdf, page 2". None if the entry is not from a note or a document."""
    if not is_note(entry.path):
        return None
    file = PurePosixPath(entry.path.encode(errors="replace").decode())
    name = file.stem if file.suffix.lower() in (".md", ".markdown") else file.name
    return f"{name}, {entry.part}" if entry.part else name


def names_of(document: Document) -> str:
    """The words that find every entry of a note: its file's name, and its title, aliases and description."""
    if not document.entries or is_fact(document.entries[0]):
        return ""
    names = [DAY.sub("", PurePosixPath(document.path).stem)]
    for key, value in document.header.items():
        if str(key).lower() in _NAMING_KEYS:
            names += [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str)]
    return " ".join(names).encode(errors="replace").decode()[:_LONGEST_NAMES]


def entries_of(index: "Index", path: str) -> list[Entry]:
    return list(index.table.entries(index.table.in_file(path)).values())


def problems_of(index: "Index", path: str) -> list[str]:
    return list(
        json.loads(index.database.value("SELECT problems FROM files WHERE path = ?", os.fsencode(path)) or "[]")
    )


def titles(index: "Index") -> dict[str, str]:
    """Each note's first heading, or nothing, by its path."""
    paths = sorted(filter(is_note, index.table.stamps))
    firsts = index.table.entries(at for path in paths for at in index.table.in_file(path)[:1]).values()
    return dict.fromkeys(paths, "") | {e.path: e.headings[0] for e in firsts if e.headings and not e.sheet}
