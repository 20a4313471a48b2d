"""Every version of every file that git has, and the same history without what is forgotten."""

import hashlib
import os
import re
from collections.abc import Iterator
from typing import NamedTuple

from nightdesk.forget.objects import FOLDER_MODE, Objects, TreeRow
from nightdesk.forget.redact import is_erasable, redact
from nightdesk.forget.target import Target
from nightdesk.forget.tombstones import SUBJECT
from nightdesk.notices import progress
from nightdesk.store.mind import Mind

_FORGOTTEN_MESSAGE = b"Change the mind (this message was forgotten)\n"
# A signature is of the old content, so it cannot stay; a merged tag may quote the old message.
_SIGNATURE = re.compile(rb"\n(?:gpgsig\S*|mergetag) .*(?:\n .*)*")
_TAG_SIGNATURE = re.compile(rb"-----BEGIN [A-Z]+ SIGNATURE-----.*", re.S)


class _Cleaned(NamedTuple):
    id: str | None  # None: nothing is left of it
    lost: frozenset[bytes] = frozenset()  # digests of what was taken out


def commits(mind: Mind) -> list[tuple[str, str]]:
    """Each commit with its tree, parents first."""
    listing = mind.git.run("--no-replace-objects", "log", "--all", "--topo-order", "--reverse", "--format=%H %T")
    return [(row.split()[0], row.split()[1]) for row in listing.splitlines()]


def versions(mind: Mind, objects: Objects) -> list[tuple[str, str]]:
    """The path and blob of every version of the mind's own files."""
    seen: set[tuple[str, str]] = set()

    def walk(folder: str, tree: str) -> Iterator[tuple[str, str]]:
        for item in objects.tree(tree):
            path = folder + os.fsdecode(item.name)
            if (path, item.id) not in seen and is_erasable(path):
                seen.add((path, item.id))
                if item.mode == FOLDER_MODE:
                    yield from walk(f"{path}/", item.id)
                elif item.is_file:
                    yield path, item.id

    return [version for _, tree in commits(mind) for version in walk("", tree)]


class Rewriter:
    """Writes new objects beside the old ones. Nothing counts until the refs are moved."""

    def __init__(self, objects: Objects, target: Target) -> None:
        self._objects, self._target = objects, target
        self._items: dict[tuple[str, str], _Cleaned] = {}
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
        new_message = _FORGOTTEN_MESSAGE if about_it else self._message(message)
        if (tree.id, parents, new_message) == (old_tree, old_parents, message):
            return commit
        links = [f"tree {tree.id or self._objects.write_tree([])}", *(f"parent {p}" for p in dict.fromkeys(parents))]
        people = _SIGNATURE.sub(b"", header[header.index(b"\nauthor ") :])
        return self._objects.write("commit", "\n".join(links).encode() + people + b"\n\n" + new_message)

    def _message(self, message: bytes) -> bytes:
        text = message.decode(errors="replace")
        # A quote may be wrapped or cut short anywhere, so a message is never kept in part.
        return _FORGOTTEN_MESSAGE if self._target.is_echoed_in(text) else message

    def _folder(self, folder: str, tree: str) -> _Cleaned:
        items, kept, lost = self._objects.tree(tree), [], set[bytes]()
        for item in items:
            cleaned = self._item(folder + os.fsdecode(item.name), item)
            lost |= cleaned.lost
            if cleaned.id:
                kept.append(item if cleaned.id == item.id else item._replace(id=cleaned.id))
        return _Cleaned(tree if kept == items else self._objects.write_tree(kept) if kept else None, frozenset(lost))

    def _item(self, path: str, item: TreeRow) -> _Cleaned:
        if (known := self._items.get((path, item.id))) is None:
            if is_erasable(path) and item.mode == FOLDER_MODE:
                known = self._folder(f"{path}/", item.id)
            elif is_erasable(path) and item.is_file:
                known = self._file(path, item.id)
            else:
                known = _Cleaned(item.id)
            self._items[path, item.id] = known
        return known

    def _file(self, path: str, blob: str) -> _Cleaned:
        redaction = redact(self._target, path, self._objects.read(blob)[1])
        if not redaction:
            return _Cleaned(blob)
        taken = [*(entry.text for entry in redaction.entries), *(line for _, line in redaction.lines)]
        if redaction.content is None:
            return _Cleaned(None, _digests(path, [blob]))
        return _Cleaned(self._objects.write("blob", redaction.content), _digests(path, taken))


def _digests(path: str, texts: list[str]) -> frozenset[bytes]:
    return frozenset(hashlib.blake2s(f"{path} {text}".encode(errors="replace")).digest() for text in texts)
