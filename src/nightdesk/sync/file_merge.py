"""Chooses how each kind of file merges. Nothing is dropped: what cannot be merged is set aside for `review`."""

import tempfile
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from nightdesk.forget import tombstones
from nightdesk.memory.conflicts import conflict_key, set_aside_path
from nightdesk.store import layout
from nightdesk.store.documents import parse
from nightdesk.store.encoding import NotText, decode, encode_like
from nightdesk.store.layout import IMPORT_DIGESTS, MAIN_MACHINE
from nightdesk.store.machines import this_machine
from nightdesk.store.mind import Mind
from nightdesk.sync.entry_merge import EntryMerge, three_way, with_new_ids
from nightdesk.sync.pieces import split_front

Files = dict[str, bytes | None]  # None: the file is deleted

_TAKE_THEIRS = (layout.MARKER, MAIN_MACHINE)
_REDRAWN = "dreams/portraits/"
_ROW_FILES = (tombstones.PATH, IMPORT_DIGESTS, "memory/.bookkeeping/")
_CHECKED = "checked\t"  # sleep has compared this fact with all the others


@dataclass(frozen=True)
class Versions:
    base: bytes | None
    ours: bytes | None
    theirs: bytes | None

    def texts(self) -> tuple[str, str, str]:
        return decode(self.base or b""), decode(self.ours or b""), decode(self.theirs or b"")

    def encoded(self, text: str) -> bytes:
        return encode_like(self.ours or self.theirs or b"", text)


def holds_entries(path: str) -> bool:
    in_place = "/" not in path or path.startswith(("memory/", "dreams/"))
    return in_place and path.lower().endswith((".md", ".markdown"))


class FileMerge:
    def __init__(self, mind: Mind, forgotten: Collection[str]) -> None:
        self._mind = mind
        self.entries = EntryMerge(forgotten)

    def merge(self, path: str, versions: Versions) -> Files:
        """The files that take the place of one which both sides changed."""
        if path in _TAKE_THEIRS or path.startswith(_REDRAWN):
            return {path: versions.theirs or versions.ours}
        with suppress(NotText):
            if path.startswith(_ROW_FILES):
                return {path: _merged_rows(*versions.texts()).encode()}
            if holds_entries(path):
                return self._by_entry(path, versions)
        return self._whole(path, versions)

    def with_new_ids(self, content: bytes) -> bytes:
        """For each file of ours, once all are merged."""
        with suppress(NotText):
            content = encode_like(content, with_new_ids(decode(content), self.entries.new_ids))
        return content

    def _whole(self, path: str, versions: Versions) -> Files:
        if versions.ours is None or versions.theirs is None:
            return {path: versions.theirs if versions.ours is None else versions.ours}
        if path.startswith("cron/") and versions.base is None:
            # Two jobs that happen to have one name: both must run.
            name = PurePosixPath(path)
            return {
                path: versions.theirs,
                str(name.with_stem(f"{name.stem}-{this_machine(self._mind)}")): versions.ours,
            }
        with suppress(NotText):
            if (text := self._by_line(*versions.texts())) is not None:
                return {path: versions.encoded(text)}
        return _set_aside(path, versions.theirs, versions.ours)

    def _by_entry(self, path: str, versions: Versions) -> Files:
        texts = versions.texts()
        if path == layout.SCRATCHPAD:
            texts = _with_one_present(*texts)
        base, ours, theirs = (split_front(text)[0] for text in texts)
        removed = versions.ours is None or versions.theirs is None
        if removed:
            front: str | None = ours or theirs
        elif len({base, ours, theirs}) < 3:
            front = three_way(base, ours, theirs)
        else:
            front = self._by_line(base, ours, theirs)
        text = self.entries.merge(path, theirs if front is None else front, *texts)
        if removed and not parse(path, text).entries:
            return {path: None}
        if front is None:
            return _set_aside(path, versions.encoded(text), versions.encoded(self.entries.merge(path, ours, *texts)))
        return {path: versions.encoded(text)}

    def _by_line(self, base: str, ours: str, theirs: str) -> str | None:
        """git's own merge, or None if the changes overlap."""
        with tempfile.TemporaryDirectory(dir=self._mind.state_dir / "tmp") as folder:
            files = [Path(folder, name) for name in ("ours", "base", "theirs")]
            for file, text in zip(files, (ours, base, theirs), strict=True):
                file.write_bytes(text.encode())
            result = self._mind.git.call("merge-file", "--stdout", *map(str, files))
        return None if result.returncode else result.stdout.decode()


def _set_aside(path: str, in_use: bytes, other: bytes) -> Files:
    return {path: in_use, set_aside_path(conflict_key(in_use, other), path): other}


def _merged_rows(base: str, ours: str, theirs: str) -> str:
    """For bookkeeping whose readers add up rows in any order. Our new facts have yet to be checked against theirs."""
    was, mine, other = (dict.fromkeys(text.splitlines()) for text in (base, ours, theirs))
    new = (row for row in mine if not row.startswith(_CHECKED))
    rows = other | dict.fromkeys(new)
    return "".join(f"{row}\n" for row in rows if row not in was or (row in mine and row in other))


def _with_one_present(base: str, ours: str, theirs: str) -> tuple[str, str, str]:
    """The scratchpad's Present section is rebuilt each turn, so ours is kept whole, if we have one."""

    def without(text: str) -> str:
        lines = text.split("\n")
        for section in reversed(parse(layout.SCRATCHPAD, text).sections):
            if section.headings[-1:] == ("Present",):
                del lines[section.line - 1 : section.end]
        return "\n".join(lines)

    return without(base), ours, theirs if without(ours) == ours else without(theirs)
