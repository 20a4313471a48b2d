"""Every version of every file that git has, and the same history without what is forgotten."""

import hashlib
import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from nightdesk.forget.abridging import Abridger
from nightdesk.forget.objects import FILE_ROW, FOLDER_ROW, Objects, row_id, row_name, row_with_id
from nightdesk.forget.redact import is_copy, is_erasable
from nightdesk.forget.target import Target
from nightdesk.forget.tombstones import SUBJECT
from nightdesk.notices import progress
from nightdesk.store.mind import Mind

FORGOTTEN_MESSAGE = b"Change the mind (this message was forgotten)\n"
# A signature is of the old content, so it cannot stay; a merged tag may quote the old message.
_SIGNATURE = re.compile(rb"\n(?:gpgsig\S*|mergetag) .*(?:\n .*)*")
_TAG_SIGNATURE = re.compile(rb"-----BEGIN [A-Z]+ SIGNATURE-----.*", re.S)


class _Cleaned(NamedTuple):
    id: str | None  # None: nothing is left of it
    lost: int = 0  # the sum of the digests of what was taken out


def commits(mind: Mind) -> list[tuple[str, str]]:
    """Each commit with its tree, parents first."""
    listing = mind.git.run("--no-replace-objects", "log", "--all", "--topo-order", "--reverse", "--format=%H %T")
    return [(row.split()[0], row.split()[1]) for row in listing.splitlines()]


def rewritable(mind: Mind) -> Callable[[str], bool]:
    """Tells the mind's own paths. A copy of one counts once it is deleted: until then it is the owner's to look at."""
    tracked = set(mind.git.run("ls-files", "-z").split("\0"))
    return lambda path: (
        is_erasable(path) or (is_copy(path) and path not in tracked and not os.path.lexists(mind.root / path))
    )


def versions(mind: Mind, objects: Objects) -> list[tuple[str, str]]:
    """The path and blob of every version of the mind's own files."""
    seen, is_rewritable = defaultdict[str, set[bytes]](set), rewritable(mind)

    def walk(folder: str, tree: str) -> Iterator[tuple[str, str]]:
        new = sorted(set(objects.rows(tree)) - seen[folder])
        seen[folder].update(new)
        for row in new:
            if not is_rewritable(path := folder + row_name(row)):
                continue
            if row.startswith(FOLDER_ROW):
                yield from walk(f"{path}/", row_id(row))
            elif row.startswith(FILE_ROW):
                yield path, row_id(row)

    return [version for _, tree in commits(mind) for version in walk("", tree)]


class Rewriter:
    """Writes new objects beside the old ones. Nothing counts until the refs are moved."""

    def __init__(self, objects: Objects, target: Target, is_rewritable: Callable[[str], bool]) -> None:
        self._objects, self._target, self._is_rewritable = objects, target, is_rewritable
        self._abridger = Abridger(target)
        self._seen = defaultdict[str, set[bytes]](set)  # each folder's rows
        self._changed = defaultdict[str, dict[bytes, _Cleaned]](dict)
        self._trees: dict[str, _Cleaned] = {}  # of each old commit
        self._commits: dict[str, str] = {}

    def rewrite(self, history: list[tuple[str, str]]) -> int:
        """Returns how many commits changed."""
        with progress("Rewriting history", len(history)) as advance:
            for commit, tree in history:
                self._commits[commit] = self._commit(commit, tree)
                advance(1)
        return sum(old != new for old, new in self._commits.items())

    def successor(self, id: str) -> str:
        """What a ref to this commit or tag should point at now."""
        if id in self._commits:
            return self._commits[id]
        kind, content = self._objects.read(id)
        if kind != "tag":
            return id
        header, _, message = content.partition(b"\n\n")
        tagged = header.split()[1]
        revised = header.replace(tagged, self.successor(tagged.decode()).encode(), 1), self._message(message)
        if revised == (header, message):
            return id
        return self._objects.write("tag", _TAG_SIGNATURE.sub(b"", b"\n\n".join(revised)))

    def _commit(self, commit: str, old_tree: str) -> str:
        header, _, message = self._objects.read(commit)[1].partition(b"\n\n")
        old_parents = [parent.decode() for parent in re.findall(rb"^parent (\w+)$", header, re.M)]
        parents = [self._commits.get(parent, parent) for parent in old_parents]
        tree = self._trees[commit] = self._folder("", old_tree)
        before = self._trees.get(old_parents[0], _Cleaned(None)) if old_parents else _Cleaned(None)
        # A commit that wrote or removed forgotten text may describe it in any words.
        about_it = tree.lost != before.lost and message != f"{SUBJECT}\n".encode()
        if about_it and len(parents) == 1 and tree.id == before.id:
            return parents[0]
        new_message = FORGOTTEN_MESSAGE if about_it else self._message(message)
        if (tree.id, parents, new_message) == (old_tree, old_parents, message):
            return commit
        links = [
            f"tree {tree.id or self._objects.write('tree', b'')}",
            *(f"parent {p}" for p in dict.fromkeys(parents)),
        ]
        people = _SIGNATURE.sub(b"", header[header.index(b"\nauthor ") :])
        return self._objects.write("commit", "\n".join(links).encode() + people + b"\n\n" + new_message)

    def _message(self, message: bytes) -> bytes:
        text = message.decode(errors="replace")
        # A quote may be wrapped or cut short anywhere, so a message is never kept in part.
        return FORGOTTEN_MESSAGE if self._target.is_echoed_in(text) else message

    def _folder(self, folder: str, tree: str) -> _Cleaned:
        rows, seen, changed = self._objects.rows(tree), self._seen[folder], self._changed[folder]
        for row in sorted(set(rows) - seen):
            seen.add(row)
            if (cleaned := self._item(folder + row_name(row), row)).id != row_id(row):
                changed[row] = cleaned
        if not (touched := {row: changed[row] for row in changed.keys() & rows}):
            return _Cleaned(tree)
        revised = {row: row_with_id(row, cleaned.id) if cleaned.id else b"" for row, cleaned in touched.items()}
        kept = b"".join(map(revised.get, rows, rows))
        lost = sum(cleaned.lost for cleaned in touched.values())
        return _Cleaned(self._objects.write("tree", kept) if kept else None, lost)

    def _item(self, path: str, row: bytes) -> _Cleaned:
        """A link, and a submodule's, stays as it is."""
        if not (self._is_rewritable(path) and row.startswith((FOLDER_ROW, FILE_ROW))):
            return _Cleaned(row_id(row))
        return self._folder(f"{path}/", row_id(row)) if row.startswith(FOLDER_ROW) else self._file(path, row_id(row))

    def _file(self, path: str, blob: str) -> _Cleaned:
        redaction = self._abridger.redact(path, self._objects.read(blob)[1])
        if not redaction:
            return _Cleaned(blob)
        taken = [*(entry.text for entry in redaction.entries), *(line for _, line in redaction.lines)]
        if redaction.content is None:
            return _Cleaned(None, _digests(path, [blob]))
        return _Cleaned(self._objects.write("blob", redaction.content), _digests(path, taken))


def _digests(path: str, texts: list[str]) -> int:
    digests = (hashlib.blake2s(f"{path} {text}".encode(errors="replace")).digest() for text in set(texts))
    return sum(map(int.from_bytes, digests))
