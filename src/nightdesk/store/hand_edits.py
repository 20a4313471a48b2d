"""Knows when the owner cannot have edited anything since our last commit, so that git need not look at every file."""

import hashlib
import os
import stat
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path

from nightdesk.store.git import Git
from nightdesk.store.watch import Watcher


class HandEdits:
    """Every method expects the write lock. In any doubt, git is asked."""

    def __init__(self, root: Path, git: Git) -> None:
        self._root, self._git, self._watcher = root, git, Watcher(root)
        self._position: object = None  # git's, when we last knew every file to be committed
        self._ours: dict[str, tuple[int, bytes]] = {}  # the mode and digest of each file as we committed it

    def ruled_out(self, about_to_write: Iterable[str]) -> bool:
        """What we are about to write over is compared in full, whatever the watch says."""
        self._notice_other_git()
        position, self._position = self._position, None
        changed = self._watcher.changes()
        existing = (path for path in about_to_write if os.path.lexists(self._root / path))
        if position is None or changed is None or not all(map(self._is_as_committed, changed.union(existing))):
            return False
        self._position = position
        return True

    def committed_all(self, edited: Iterable[str]) -> None:
        """Git has looked at every file since `ruled_out`, and those that it found `edited` are committed."""
        self._position = self._git.position()
        for path in edited:
            self._ours.pop(path, None)

    def tracked(self) -> frozenset[str]:
        """Some of the paths that git tracks: those that are certain without asking it."""
        self._notice_other_git()
        return frozenset(self._ours)

    @contextmanager
    def committing(self, contents: Mapping[str, bytes | None]) -> Iterator[None]:
        self._notice_other_git()
        position, self._position = self._position, None
        yield
        if position is None:
            return
        for path, content in contents.items():
            self._ours.pop(path, None)
            if content is not None and (mode := self._mode(path)):
                self._ours[path] = mode, hashlib.sha256(content).digest()
        self._position = self._git.position()

    def _notice_other_git(self) -> None:
        if self._position is None or self._position != self._git.position():
            self._position, self._ours = None, {}

    def _mode(self, path: str) -> int | None:
        """None for anything but a plain file."""
        try:
            mode = (self._root / path).lstat().st_mode
        except OSError:
            return None
        return mode if stat.S_ISREG(mode) else None

    def _is_as_committed(self, path: str) -> bool:
        if path not in self._ours or self._ours[path][0] != self._mode(path):
            return False
        try:
            return self._ours[path][1] == hashlib.sha256((self._root / path).read_bytes()).digest()
        except OSError:
            return False
