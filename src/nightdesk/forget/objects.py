"""Reads and writes git's objects directly, so that a rewrite changes no byte that it need not."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from typing import IO, NamedTuple

from nightdesk.store.git import GitError
from nightdesk.store.mind import Mind

FOLDER_MODE = b"40000"


class TreeRow(NamedTuple):
    """One row of a tree."""

    mode: bytes
    name: bytes
    id: str

    @property
    def is_file(self) -> bool:
        return self.mode.startswith(b"100")


class Objects:
    """Keeps one git process for reading and one for writing each kind, since a history has thousands of objects."""

    def __init__(self, mind: Mind, stack: ExitStack) -> None:
        self._mind, self._stack = mind, stack
        self._pipes: dict[tuple[str, ...], tuple[IO[bytes], IO[bytes]]] = {}
        self._draft = mind.state_dir / "tmp" / "purged-object"
        stack.callback(partial(self._draft.unlink, missing_ok=True))

    def read(self, id: str) -> tuple[str, bytes]:
        """Its kind and content."""
        reply, answers = self._ask(("cat-file", "--batch"), id.encode())
        if len(reply) != 3:
            raise GitError(f"git cannot read object {id} in {self._mind.root}. Run `git fsck` there.")
        return reply[1], answers.read(int(reply[2]) + 1)[:-1]

    def write(self, kind: str, content: bytes) -> str:
        self._draft.write_bytes(content)
        command = ("hash-object", "-w", "--no-filters", "-t", kind, "--stdin-paths")
        reply, _ = self._ask(command, self._draft.relative_to(self._mind.root).as_posix().encode())
        if not reply:
            raise GitError(
                f"git cannot write in {self._mind.root}. Free some space or make it writable, and try again."
            )
        return reply[0]

    def tree(self, id: str) -> list[TreeRow]:
        content, items, at, width = self.read(id)[1], [], 0, len(id) // 2
        while at < len(content):
            end = content.index(b"\0", at)
            mode, _, name = content[at:end].partition(b" ")
            at = end + 1 + width
            items.append(TreeRow(mode, name, content[end + 1 : at].hex()))
        return items

    def write_tree(self, items: list[TreeRow]) -> str:
        return self.write("tree", b"".join(b"%s %s\0%s" % (mode, name, bytes.fromhex(id)) for mode, name, id in items))

    def _ask(self, command: tuple[str, ...], line: bytes) -> tuple[list[str], IO[bytes]]:
        if command not in self._pipes:
            process = subprocess.Popen(
                ["git", "--no-replace-objects", f"--git-dir={self._mind.git.folder}", *command],
                cwd=self._mind.root,
                env={name: value for name, value in os.environ.items() if not name.startswith("GIT_")},
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
            )
            self._stack.enter_context(process)
            assert process.stdin and process.stdout
            self._pipes[command] = process.stdin, process.stdout
        questions, answers = self._pipes[command]
        questions.write(line + b"\n")
        questions.flush()
        return answers.readline().decode().split(), answers


@contextmanager
def open_objects(mind: Mind) -> Iterator[Objects]:
    with ExitStack() as stack:
        yield Objects(mind, stack)
