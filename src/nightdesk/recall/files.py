"""Which files are indexed, and whether each has changed. This runs before every search, so it calls stat at most."""

import os
import stat
import time
from contextlib import suppress
from pathlib import Path

from nightdesk.sources.places import WORKSPACE, is_source, source_files
from nightdesk.store.layout import BORROWED_FILES, MEMORY
from nightdesk.store.mind import Mind
from nightdesk.store.watch import Watcher

_FILES = (MEMORY, *BORROWED_FILES)
_FOLDERS = ("memory", "dreams")
_MARKDOWN = (".md", ".markdown")
_SECOND = 10**9


def _stamp(status: os.stat_result) -> int:
    return hash((status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino))


def _walk(root: Path, folder: str, found: dict[str, int], above: tuple[tuple[int, int], ...]) -> None:
    path = f"{root}/{folder}"
    with suppress(OSError):
        status = os.stat(path)
        if (identity := (status.st_dev, status.st_ino)) in above and status.st_ino:  # a link that leads back up
            return
        # Through a descriptor, the system need not resolve the whole path for each file.
        handle = os.open(path, os.O_RDONLY | os.O_DIRECTORY) if os.scandir in os.supports_fd else None
        try:
            with os.scandir(path if handle is None else handle) as items:
                for item in items:
                    name = item.name
                    try:
                        if name[0] == ".":
                            continue
                        if item.is_dir():
                            _walk(root, f"{folder}/{name}", found, (*above, identity))
                        elif name.lower().endswith(_MARKDOWN) and item.is_file():
                            found[f"{folder}/{name}"] = _stamp(item.stat())
                    except OSError:
                        continue
        finally:
            if handle is not None:
                os.close(handle)


def _is_note(path: str) -> bool:
    in_a_folder = path.partition("/")[0] in _FOLDERS and "/." not in path and path.lower().endswith(_MARKDOWN)
    return in_a_folder or path in _FILES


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
                _walk(root, folder, notes, ())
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
    tick = _SECOND // 50 if status.st_ctime_ns % _SECOND else 2 * _SECOND
    return None if abs(time.time_ns() - status.st_ctime_ns) < tick else _stamp(status)
