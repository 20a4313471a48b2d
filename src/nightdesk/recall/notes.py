"""Names the note or document that an entry is from."""

from pathlib import PurePosixPath

from nightdesk.memory.facts import ARCHIVE
from nightdesk.store.layout import BORROWED_FILES, MEMORY
from nightdesk.store.records import DAY, Entry

_OUR_RECORDS = (f"{ARCHIVE}/", "memory/self/", "memory/specialists/", "memory/media/", "dreams/")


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
