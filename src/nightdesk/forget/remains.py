"""Searches all of git for the text, by other means than a purge uses, and names each place where it is."""

import os
import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from nightdesk.forget import tombstones
from nightdesk.forget.history import FORGOTTEN_MESSAGE
from nightdesk.forget.objects import Objects, open_objects, row_name
from nightdesk.forget.purge import leftovers
from nightdesk.forget.reach import other_repositories
from nightdesk.forget.redact import is_erasable, is_named, shipped, text_of
from nightdesk.forget.target import Target
from nightdesk.notices import progress
from nightdesk.sources.formats import BINARY, has_suffix
from nightdesk.store.git import GitError
from nightdesk.store.layout import MAX_FILE_BYTES, OUR_PATHS
from nightdesk.store.mind import Mind

# What these hold is asked of git, or was put there by it.
_NOT_READ_AS_FILES = re.compile(
    r"(?:objects|modules|refs|reftable|logs)/|(?:index|packed-refs|info/refs|description)$|.*\.sample$"
)
_IDS = re.compile(r"\b(?:id|from|sum|digest):\S+|\b[0-9a-f]{12,}\b")
_STRAY_BYTES = re.compile(rb"[^\t\n -~]+")


class Remnant(NamedTuple):
    place: str
    purgeable: bool = False


def remains(mind: Mind, target: Target) -> list[Remnant]:
    """In every object, reachable or not, in reflogs, names and git's own files, and in the repositories inside the mind."""
    found = list(dict.fromkeys(_Search(mind, target, mind.git.folder).places()))
    for folder, name in other_repositories(mind).items():
        try:
            if any(_Search(mind, target, folder).places()):
                found.append(Remnant(f"{name} (in its own git history, which a purge does not rewrite)"))
        except GitError:
            found.append(Remnant(f"{name} (not searched: git cannot read its history)"))
    return found


class _Search:
    """Of one repository."""

    def __init__(self, mind: Mind, target: Target, folder: Path) -> None:
        self._mind, self._target, self._folder = mind, target, folder
        self._is_ours = folder == mind.git.folder
        self._has_letters = any(token.isalpha() for token in target.tokens)
        # Versions share most of their lines, so each is read once. The program's own words are no trace.
        ours = (*shipped().values(), FORGOTTEN_MESSAGE, tombstones.SUBJECT.encode())
        self._harmless = {line for content in ours for line in content.decode(errors="replace").split("\n")}
        self._harmless.update(line for lines in target.unticked_lines.values() for line in lines)
        self._unticked = [line for text in target.unticked.values() for line in text.split("\n") if target.is_in(line)]
        self._rows: set[bytes] = set()

    def places(self) -> Iterator[Remnant]:
        for ref in self._git("for-each-ref", "--format=%(refname)").split():
            if self._target.is_in_label(ref.split("/", 2)[-1]):
                yield Remnant(f"{ref} (the name of a git branch or tag)")
        if self._holds(self._git("log", "--walk-reflogs", "--all", "--format=%gs")):
            yield Remnant("git's reflog", True)
        yield from self._in_objects()
        yield from self._in_files()

    def _git(self, *args: str) -> str:
        # A removed submodule still names the working tree that it had.
        return self._mind.git.run("--no-replace-objects", f"--git-dir={self._folder}", "--work-tree=.", *args)

    def _in_objects(self) -> Iterator[Remnant]:
        reachable = self._git("rev-list", "--objects", "--all", "--indexed-objects", "--missing=allow-any")
        paths = dict(row.partition(" ")[::2] for row in reachable.split("\n"))
        listing = self._git("cat-file", "--batch-all-objects", "--batch-check", "--unordered").splitlines()
        with open_objects(self._mind, self._folder) as objects, progress("Checking git", len(listing)) as advance:
            for id, kind, size in map(str.split, listing):
                advance(1)
                path = paths.get(id)
                if kind == "tree":
                    if path is not None and self._is_ours:
                        yield from self._in_names(objects, id, path)
                elif int(size) > MAX_FILE_BYTES or (path and has_suffix(path, BINARY)):
                    # A document that is still there was searched through the index.
                    if self._is_ours and path and not os.path.exists(self._mind.root / path):
                        yield Remnant(f"{path} (not searched: a deleted document or large file in git history)")
                elif kind == "blob" and path is not None:
                    if self._file_holds(path, objects.read(id)[1]):
                        yield Remnant(f"{path or id} (in git history)")
                elif self._holds(_readable(objects.read(id)[1], is_file=kind == "blob")):
                    yield Remnant(
                        "git objects that nothing leads to" if path is None else f"git {kind} {id[:10]}", True
                    )

    def _in_names(self, objects: Objects, tree: str, folder: str) -> Iterator[Remnant]:
        for row in sorted(set(objects.rows(tree)) - self._rows):
            self._rows.add(row)
            path = f"{folder}/{row_name(row)}".lstrip("/")
            is_kept = any(f"{kept}/".startswith(f"{path}/") for kept in self._target.unticked_files)
            is_ours = path.partition("/")[0] in OUR_PATHS and not is_named(self._target, path)  # named by us
            if self._target.is_in_label(row_name(row)) and not (is_ours or is_kept):
                yield Remnant(f"{path} (its name, in git history)")

    def _in_files(self) -> Iterator[Remnant]:
        purgeable = leftovers(self._folder)
        for parent, _, names in os.walk(self._folder):
            for file in (Path(parent, name) for name in names):
                if _NOT_READ_AS_FILES.match(file.relative_to(self._folder).as_posix()) or not file.is_file():
                    continue
                name = os.path.relpath(file, self._mind.root)
                if file.stat().st_size > MAX_FILE_BYTES:
                    yield Remnant(f"{name} (not searched: over {MAX_FILE_BYTES // 2**20} MB)")
                elif self._holds(_readable(file.read_bytes())):
                    yield Remnant(name, any(map(file.is_relative_to, purgeable)))

    def _file_holds(self, path: str, content: bytes) -> bool:
        if not self._is_ours:
            return self._holds(_readable(content))
        if path in self._target.unticked_files or path == tombstones.PATH:
            return False
        # In files that a purge edits, a number that is left is bookkeeping, and the same wording is another entry.
        if is_erasable(path):
            return self._has_letters and self._holds(_readable(content), words_only=True)
        return self._holds(_readable(content))

    def _holds(self, text: str, words_only: bool = False) -> bool:
        def has_it(some: str) -> bool:
            some = _IDS.sub(" ", some)
            return self._target.is_in_label(some) if words_only else self._target.is_echoed_in(some)

        new = [line for line in text.split("\n") if line not in self._harmless]
        suspect = [line for line in new if not any(kept in line for kept in self._unticked)]
        if found := has_it("\n".join(suspect)):
            # With no single line to blame, the words are wrapped over two.
            guilty = set(filter(has_it, suspect)) or set(suspect)
            new = [line for line in new if line not in guilty]
        self._harmless.update(new)
        return found


def _readable(content: bytes, is_file: bool = True) -> str:
    if not is_file:
        return content.partition(b"\n\n")[2].decode(errors="replace")
    return text_of(content) or _STRAY_BYTES.sub(b"\n", content).decode()
