"""Which files are indexed, and whether each has changed. This runs before every search, so it calls stat at most."""

import os
import stat
import time
from contextlib import suppress
from pathlib import Path

from nightdesk.sources.places import WORKSPACE, is_source, source_files
from nightdesk.store.layout import BORROWED_FILES, MEMORY
from nightdesk.store.mind import Mind
from nightdesk.store.notes import is_note, notes_under
from nightdesk.store.watch import Watcher

_FILES = (MEMORY, *BORROWED_FILES)
_FOLDERS = ("memory", "dreams")
_SECOND = 10**9


def _stamp(status: os.stat_result) -> int:
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))


def _walk(root: Path, folder: str, found: dict[str, int]) -> None:
    for path, item in notes_under(root, folder):
        try:
            found[path] = _stamp(item.stat())
        except OSError:
            continue


def _is_note(path: str) -> bool:
    return path in _FILES or (path.partition("/")[0] in _FOLDERS and is_note(path))


class Stamps:
    """Looks again only at what the watcher names. The folders of documents outside the mind are not watched."""

    def __init__(self, mind: Mind) -> None:
        self._mind, self._watcher = mind, Watcher(mind.root)
        self._last: tuple[dict[str, int], dict[str, int]] | None = None  # of notes, and of documents
        self._has_outside = False

    def now(self) -> dict[str, int]:
        """Each indexed file, with a number that changes when the file does."""
        last, self._last = self._last, None  # an interrupted look is followed by a full one
        changed, root = self._watcher.changes(), self._mind.root
        notes, documents = last if last and changed is not None else ({}, {})
        if last is None or changed is None:
            changed = {*_FILES, WORKSPACE}
            for folder in _FOLDERS:
                _walk(root, folder, notes)
        for path in filter(_is_note, changed):
            notes.pop(path, None)
            with suppress(OSError):
                if stat.S_ISREG((status := os.stat(f"{root}/{path}")).st_mode):
                    notes[path] = _stamp(status)
        had_outside, self._has_outside = self._has_outside, bool(self._mind.settings.documents.folders)
        if had_outside or self._has_outside or any(map(is_source, changed)):
            documents = {path: _stamp(status) for path, status in source_files(self._mind)}
        self._last = notes, documents
        return notes | documents


def settled_stamp(path: Path) -> int | None:
    """None for a file so new that another write within the same tick of the disk's clock would not show."""
    try:
        status = path.stat()
    except OSError:
        return None
    times = (status.st_ctime_ns, status.st_mtime_ns)  # on Windows, ctime is when the file was made
    is_fresh = any(abs(time.time_ns() - at) < (_SECOND // 50 if at % _SECOND else 2 * _SECOND) for at in times)
    return None if is_fresh else _stamp(status)
