"""Tells which of the mind's files may have changed, so that a long-lived process need not look at them all.

Linux queues an inotify event before the write that caused it returns, and the queue is read here at the moment of asking.
watchdog reads it on a thread, so its news could come after the query. Wherever events may be missing, the answer is None.
"""

import ctypes
import errno
import os
import stat
import struct
import sys
import threading
import weakref
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from nightdesk.store.layout import OUR_PATHS

_TOP = frozenset((*OUR_PATHS, ".gitignore"))
# Starting and ending a watch costs more than the two looks of a command that then exits.
_LOOKS_BEFORE_WATCHING = 2
_MOST_CHANGES = 1000
_SHARE_OF_THE_USERS_WATCHES = 4
# From linux/inotify.h. The first is every kind of event but opening and reading.
_CHANGES, _UNMOUNTED, _OVERFLOWED, _WATCH_ENDED, _OF_A_FOLDER = 0xFCE, 0x2000, 0x4000, 0x8000, 0x40000000
_EVENT = struct.Struct("iIII")
# From linux/magic.h. A network or FUSE file system reports nothing of what is changed from its other side.
_LOCAL = {
    0xEF53: "ext4",
    0x9123683E: "btrfs",
    0x58465342: "xfs",
    0xF2F52010: "f2fs",
    0x2FC12FC1: "zfs",
    0xCA451A4E: "bcachefs",
    0x01021994: "tmpfs",
    0x794C7630: "overlay",
}

Identity = tuple[int, int, int] | None


def _identity(path: str) -> Identity:
    try:
        status = os.stat(path)
    except OSError:
        return None
    return status.st_dev, status.st_ino, status.st_mode


class _Inotify:
    """Watches each folder, and each file too, since one may be edited through a hard link. Raises OSError if it cannot."""

    def __init__(self, root: Path) -> None:
        self._root, self._process, self._libc = root, os.getpid(), ctypes.CDLL(None, use_errno=True)
        self._most = int(Path("/proc/sys/fs/inotify/max_user_watches").read_text()) // _SHARE_OF_THE_USERS_WATCHES
        self._queue = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)
        if self._queue < 0:
            raise OSError(ctypes.get_errno(), "no inotify")
        self.close = weakref.finalize(self, os.close, self._queue)
        self._paths: dict[int, set[str]] = {}
        # No event tells of a mount, or that a link has come to lead elsewhere, so folders and links are looked at.
        self._identities: dict[str, Identity] = {}
        try:
            self._add_tree("", ())
        except BaseException:
            self.close()
            raise

    def changes(self) -> set[str] | None:
        """The files touched since the last call. After None, this watch is of no more use."""
        if os.getpid() != self._process:  # a forked child would take its parent's events
            return None
        changed = set()
        for watch, kind, name in self._events():
            if kind & (_OVERFLOWED | _UNMOUNTED):
                return None
            for path in self._paths.get(watch, ()):
                if name and not path and name not in _TOP:
                    continue
                if kind & _OF_A_FOLDER:
                    return None
                changed.add(f"{path}/{name}".strip("/"))
            if kind & _WATCH_ENDED:
                self._paths.pop(watch, None)
        for path in changed:
            before = self._identities.pop(path, None)
            if (before and stat.S_ISDIR(before[2])) or os.path.isdir(full := f"{self._root}/{path}"):
                return None
            self._add(path, os.path.islink(full))
        moved = any(_identity(f"{self._root}/{path}") != known for path, known in self._identities.items())
        return None if moved else changed

    def _events(self) -> Iterator[tuple[int, int, str]]:
        with suppress(BlockingIOError):
            while block := os.read(self._queue, 2**16):
                at = 0
                while at < len(block):
                    watch, kind, _, length = _EVENT.unpack_from(block, at)
                    at += _EVENT.size + length
                    yield watch, kind, os.fsdecode(block[at - length : at].rstrip(b"\0"))

    def _add_tree(self, path: str, above: tuple[Identity, ...]) -> None:
        """A folder is watched before it is listed, so that nothing falls between the two."""
        self._add(path, True)
        identity = self._identities[path]
        if identity is None or not stat.S_ISDIR(identity[2]) or identity in above:
            return
        with os.scandir(f"{self._root}/{path}") as items:
            for item in items:
                if item.name != ".git" and (path or item.name in _TOP):
                    child = f"{path}/{item.name}".lstrip("/")
                    if item.is_file(follow_symlinks=False):
                        self._add(child, False)
                    else:
                        self._add_tree(child, (*above, identity))

    def _add(self, path: str, may_lead_elsewhere: bool) -> None:
        full = f"{self._root}/{path}"
        if may_lead_elsewhere:
            self._identities[path] = _identity(full)
            if self._identities[path] and not self._is_local(full):
                raise OSError("not a local file system")
        if len(self._paths) >= self._most:
            raise OSError("too many files")
        if (watch := self._libc.inotify_add_watch(self._queue, os.fsencode(full), _CHANGES)) >= 0:
            self._paths.setdefault(watch, set()).add(path)
        elif (number := ctypes.get_errno()) not in (errno.ENOENT, errno.ELOOP):
            raise OSError(number, os.strerror(number))

    def _is_local(self, path: str) -> bool:
        fields = (ctypes.c_ulong * 64)()  # a struct statfs, whose first field is the kind
        return self._libc.statfs(os.fsencode(path), fields) == 0 and fields[0] in _LOCAL


class _Watch:
    """Shared by the watchers of one mind, and ended with the last of them."""

    def __init__(self, root: Path) -> None:
        self._root, self._lock = root, threading.Lock()
        self._inotify: _Inotify | None = None
        self._possible = sys.platform == "linux"
        self._untold: weakref.WeakKeyDictionary[Watcher, set[str]] = weakref.WeakKeyDictionary()

    def tell(self, watcher: "Watcher") -> set[str] | None:
        with self._lock:
            # Until it is put back, an interruption leaves no watch that has lost events.
            inotify, self._inotify, changed = self._inotify, None, None
            with suppress(OSError):
                changed = inotify.changes() if inotify else None
            if changed is None:
                self._untold.clear()
                if inotify:
                    inotify.close()
                inotify = self._start() if watcher.looks > _LOOKS_BEFORE_WATCHING else None
            for other, paths in list(self._untold.items()):
                paths.update(changed or ())
                if len(paths) > _MOST_CHANGES:
                    del self._untold[other]
            told, self._untold[watcher], self._inotify = self._untold.get(watcher), set(), inotify
            return told

    def _start(self) -> _Inotify | None:
        try:
            return _Inotify(self._root) if self._possible else None
        except OSError as error:
            self._possible = isinstance(error, FileNotFoundError)  # a folder went while it was being listed
            return None


_watches: weakref.WeakValueDictionary[Path, _Watch] = weakref.WeakValueDictionary()


class Watcher:
    """Each part that looks at the files has its own."""

    def __init__(self, root: Path) -> None:
        self._watch, self.looks = _watches.setdefault(root, _Watch(root)), 0

    def changes(self) -> set[str] | None:
        """The paths that may have changed since the last call; None if any may have. Ask first, and then look."""
        self.looks += 1
        return self._watch.tell(self)
