"""Reads and writes git's objects directly, so that a rewrite changes no byte that it need not."""

import os
import re
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO

from nightdesk.store.git import GitError
from nightdesk.store.mind import Mind

# A row of a tree is its mode, a space, its name, a zero and the bytes of its id.
FOLDER_ROW, FILE_ROW = b"40000 ", b"100"


def row_name(row: bytes) -> str:
    return os.fsdecode(row[row.index(b" ") + 1 : row.index(b"\0")])


def row_id(row: bytes) -> str:
    return row[row.index(b"\0") + 1 :].hex()


def row_with_id(row: bytes, id: str) -> bytes:
    return row[: row.index(b"\0") + 1] + bytes.fromhex(id)


class Objects:
    """Keeps one git process for reading and one for writing each kind, since a history has thousands of objects."""

    def __init__(self, mind: Mind, folder: Path, stack: ExitStack) -> None:
        self._mind, self._folder, self._stack = mind, folder, stack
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
        self._draft.unlink(missing_ok=True)  # some file systems wait for the disk when a file is written over
        self._draft.write_bytes(content)
        command = ("hash-object", "-w", "--no-filters", "-t", kind, "--stdin-paths")
        reply, _ = self._ask(command, self._draft.relative_to(self._mind.root).as_posix().encode())
        if not reply:
            raise GitError(
                f"git cannot write in {self._mind.root}. Free some space or make it writable, and try again."
            )
        return reply[0]

    def rows(self, tree: str) -> list[bytes]:
        return re.findall(rb"(?s)[^\0]+\0.{%d}" % (len(tree) // 2), self.read(tree)[1])

    def _ask(self, command: tuple[str, ...], line: bytes) -> tuple[list[str], IO[bytes]]:
        if command not in self._pipes:
            process = subprocess.Popen(
                ["git", "--no-replace-objects", f"--git-dir={self._folder}", "--work-tree=.", *command],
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
def open_objects(mind: Mind, folder: Path | None = None) -> Iterator[Objects]:
    """`folder` is the git folder of another repository than the mind's."""
    with ExitStack() as stack:
        yield Objects(mind, folder or mind.git.folder, stack)
