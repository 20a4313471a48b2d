"""Keeps what is written during the owner's merge or rebase, which git would discard at an abort or a skip."""

import base64
import re
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from nightdesk.store.encoding import NotText, decode, encode_like
from nightdesk.store.files import read_bytes
from nightdesk.store.git import Git
from nightdesk.store.line_edits import made_again
from nightdesk.store.state import Record, State

Versions = Mapping[str, tuple[bytes | None, bytes | None]]  # path: before, after
_STATE = "held"
_COMMITTED = re.compile(r"commit\b|[^:]*\(continue\)")  # how the reflog words it


@dataclass(frozen=True)
class _File:
    """The step from `without` to `written` is ours, with whatever the owner has since made of it by hand."""

    without: bytes | None
    written: bytes | None
    moves: int = 0  # the length of HEAD's reflog at the time
    in_conflict: bool = False


class Held:
    """Every method but `any` expects the write lock."""

    def __init__(self, root: Path, git: Git, state: State) -> None:
        self._root, self._git, self._state = root, git, state
        self._file = state.folder / f"{_STATE}.jsonl"

    def any(self) -> bool:
        return self._file.exists()

    def add(self, versions: Versions) -> None:
        files, moves, unmerged = self._read(), len(self._reflog()), self._git.unmerged()
        for path, (before, after) in versions.items():
            known = files.get(path, _File(before, before))
            files[path] = _File(known.without, after, moves, known.in_conflict or path in unmerged)
        self._write(files)

    def discarded(self) -> Versions:
        """The files from which git has taken something of ours, as they are and as they should be."""
        reflog, lost = self._reflog(), {}
        for path, file in self._read().items():
            present = read_bytes(self._root / path)
            is_owners = present == file.written or self._is_owners_edit(path, file, present, reflog[file.moves :])
            if not is_owners and (wanted := self._with_ours(path, file, present, reflog[file.moves :])) != present:
                lost[path] = present, wanted
        return lost

    def follow(self) -> None:
        """Takes the files as they now are for ours. Call it once nothing is `discarded`."""
        known, moves, files = self._read(), len(self._reflog()), {}
        for path, file in known.items():
            present, without = read_bytes(self._root / path), file.without
            # What git itself has brought into the file must not pass for ours.
            if present not in (file.written, None) and without is not None and (file.in_conflict or moves > file.moves):
                without = _replayed(file.written, without, present)
            files[path] = _File(without, present, moves, file.in_conflict)
        if files != known:
            self._write(files)

    def paths(self) -> list[str]:
        return list(self._read())

    def clear(self) -> None:
        self._file.unlink(missing_ok=True)

    def _is_owners_edit(self, path: str, file: _File, present: bytes | None, since: list[tuple[str, str]]) -> bool:
        """In any doubt it is git's, since a line that comes back is better than one that is lost."""
        if not since:
            # In a file with a conflict, taking one side or using a merge tool drops our lines unseen.
            is_by_hand = not file.in_conflict or b"\n>>>>>>> " in (present or b"")
            return is_by_hand and file.moves > 0 and bool(self._git.unfinished())
        commit, action = since[0]
        if not _COMMITTED.match(action) or self._git.call("merge-base", "--is-ancestor", commit, "HEAD").returncode:
            return False
        committed = self._git.show(commit, path)
        return not file.in_conflict or _replayed(file.without, file.written, committed) == committed

    def _with_ours(self, path: str, file: _File, present: bytes | None, since: list[tuple[str, str]]) -> bytes | None:
        without, written = file.without, file.written
        if written and since and _COMMITTED.match(since[0][1]) and (committed := self._git.show(since[0][0], path)):
            # The owner's commit shows what they had made of our lines by then.
            whole = _replayed(without, written, committed)
            without, written = without and _replayed(written, without, whole), whole
        return _replayed(without, written, present)

    def _reflog(self) -> list[tuple[str, str]]:
        """Each commit that HEAD has been at, and how it came there. Oldest first."""
        rows = self._git.call("log", "-g", "--format=%H %gs", "HEAD", "--").stdout.decode(errors="replace").split("\n")
        return [(row.partition(" ")[0], row.partition(" ")[2]) for row in reversed(rows) if row]

    def _read(self) -> dict[str, _File]:
        files = dict[str, _File]()
        for record in self._state.records(_STATE):
            if "text" in record:  # earlier releases kept the added lines only
                earlier = files.get(record["path"], _File(b"", b"")).written or b""
                files[record["path"]] = _File(b"", earlier + f"{record['text']}\n".encode())
            else:
                without, written = (_bytes(record.get(key)) for key in ("without", "written"))
                files[record["path"]] = _File(without, written, record.get("moves", 0), "in_conflict" in record)
        return files

    def _write(self, files: Mapping[str, _File]) -> None:
        self._state.rewrite(_STATE, lambda _: [_record(path, file) for path, file in files.items()])


def _replayed(old: bytes | None, new: bytes | None, present: bytes | None) -> bytes | None:
    if present in (old, None) or new is None:
        return new
    try:
        lines = (decode(content or b"").split("\n") for content in (old, new, present))
        return encode_like(present or b"", "\n".join(made_again(*lines)))
    except NotText:
        return new  # git has the other version


def _record(path: str, file: _File) -> Record:
    contents = {"without": file.without, "written": file.written}
    encoded = {key: base64.b64encode(content).decode() for key, content in contents.items() if content is not None}
    return {"path": path, "moves": file.moves} | encoded | ({"in_conflict": True} if file.in_conflict else {})


def _bytes(encoded: str | None) -> bytes | None:
    return None if encoded is None else base64.b64decode(encoded)
