"""Locks between processes and threads. The system drops one when its holder dies."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from nightdesk.errors import NightdeskError
from nightdesk.notices import warn

_TELL_AFTER_SECONDS = 10
_held: dict[tuple[int, Path], int] = {}


class Busy(NightdeskError):
    """Another process or thread holds the lock."""


def _try_lock(descriptor: int, shared: bool) -> bool:
    try:
        if sys.platform == "win32":
            import msvcrt

            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        else:
            import fcntl

            fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        return False
    return True


def held_descriptor(path: Path) -> int | None:
    """The open lock file, if this thread holds it. A child that inherits it keeps the lock should we be killed."""
    return _held.get((threading.get_ident(), path))


@contextmanager
def locked(path: Path, wait: bool = True, shared: bool = False) -> Iterator[None]:
    """A thread may take the same lock again. With `wait` false, raises Busy instead of waiting.

    Several may hold it `shared` at once, except on Windows.
    """
    key = (threading.get_ident(), path)
    if key in _held:
        yield
        return
    path.parent.mkdir(parents=True, exist_ok=True)
    descriptor = os.open(path, os.O_RDWR | os.O_CREAT, 0o600)
    try:
        tell_at: float | None = time.monotonic() + _TELL_AFTER_SECONDS
        while not _try_lock(descriptor, shared):
            if not wait:
                raise Busy(f"Another Nightdesk process holds the {path.stem} lock. Try again when it is done.")
            if tell_at and time.monotonic() > tell_at:
                tell_at = None
                warn(f"Waiting for another Nightdesk process to release the {path.stem} lock.")
            time.sleep(0.01)
        _held[key] = descriptor
        yield
    finally:
        _held.pop(key, None)
        os.close(descriptor)
