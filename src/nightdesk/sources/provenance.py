"""The label, origin and sources of workspace files that a model wrote, or that came with a message.

They are kept beside the files, as not every file can hold a comment.
"""

from collections.abc import Sequence
from dataclasses import replace

from nightdesk.memory.entries import add_entry, replace_entry
from nightdesk.privacy.labels import Labelled, Origin, as_written, derive, origin_of
from nightdesk.sources.places import ATTACHED
from nightdesk.store.records import Document, Entry
from nightdesk.store.writing import Change

PATH = "memory/self/files-written.md"
_AUTHOR = "author"


def record(change: Change, file: str, made: Labelled) -> None:
    """`made` has the outside's origin if outside text was read before the file was written."""
    note, meta = derive(file, made), {_AUTHOR: made.origin.value}
    if known := next((entry for entry in change.document(PATH).entries if entry.text == file), None):
        replace_entry(change, known, note, meta)
    else:
        heading = "Files that were attached" if file.startswith(ATTACHED) else "Files that I wrote"
        add_entry(change, PATH, note, [heading], meta)


def of(records: Document, path: str) -> Labelled | None:
    """For a file, or for all the files in a folder if `path` ends in a slash. `records` is the document at PATH."""
    entries = [e for e in records.entries if e.text == path or (path.endswith("/") and e.text.startswith(path))]
    if not entries:
        return None
    # An older record does not say what had been read.
    own = all(entry.meta.get(_AUTHOR) == Origin.ASSISTANT for entry in entries)
    origin = Origin.ASSISTANT if own else Origin.OUTSIDE
    return derive("", *map(as_written, entries), origin=origin)


def applied(records: Document, entries: Sequence[Entry]) -> list[Entry]:
    """The entries, each with the mark, origin and sources of its file."""
    made = {path: of(records, path) for path in {entry.path for entry in entries}}
    return [_with(entry, label) if (label := made[entry.path]) else entry for entry in entries]


def _with(entry: Entry, made: Labelled) -> Entry:
    origin = Origin.OUTSIDE if origin_of(entry) is Origin.OUTSIDE else made.origin
    meta = {**entry.meta, "origin": origin.value, "from": ",".join((*entry.sources, *made.sources))}
    return replace(entry, meta=meta, marked=made.mark or entry.marked)
