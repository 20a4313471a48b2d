"""Which files are indexed, and whether each has changed. This runs before every search, so it only calls stat."""

import os
import time
from contextlib import suppress
from pathlib import Path

from nightdesk.sources.places import source_files
from nightdesk.store.layout import BORROWED_FILES, MEMORY
from nightdesk.store.mind import Mind

_FILES = (MEMORY, *BORROWED_FILES)
_FOLDERS = ("memory", "dreams")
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
                        elif name.lower().endswith((".md", ".markdown")) and item.is_file():
                            found[f"{folder}/{name}"] = _stamp(item.stat())
                    except OSError:
                        continue
        finally:
            if handle is not None:
                os.close(handle)


def stamps(mind: Mind) -> dict[str, int]:
    """Each indexed file, with a number that changes when the file does."""
    root, found = mind.root, {path: _stamp(status) for path, status in source_files(mind)}
    for name in _FILES:
        with suppress(OSError):
            found[name] = _stamp(os.stat(f"{root}/{name}"))
    for folder in _FOLDERS:
        _walk(root, folder, found, ())
    return found


def settled_stamp(path: Path) -> int | None:
    """None for a file so new that another write within the same tick of the disk's clock would not show."""
    try:
        status = path.stat()
    except OSError:
        return None
    tick = _SECOND // 50 if status.st_ctime_ns % _SECOND else 2 * _SECOND
    return None if abs(time.time_ns() - status.st_ctime_ns) < tick else _stamp(status)
