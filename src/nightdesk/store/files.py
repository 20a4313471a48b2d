"""Whole-file reads and writes that a crash cannot tear."""

import os
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path


class Overtaken(Exception):
    """Someone else saved the file while we were about to."""


def read_bytes(path: Path) -> bytes | None:
    try:
        return path.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return None


def stamp(path: Path) -> tuple[int, int, int] | None:
    """Changes whenever the file does."""
    try:
        status = path.stat()
    except OSError:
        return None
    # On Windows and on FAT, ctime is when the file was made.
    return status.st_ctime_ns + status.st_mtime_ns, status.st_size, status.st_ino


def write_atomically(
    path: Path,
    content: bytes,
    scratch: Path | None = None,
    durable: bool = True,
    replace: Callable[[Path, Path], None] = os.replace,
) -> None:
    """`scratch` takes the half-written file where it can, so that a kill leaves none among the owner's."""
    target = path.resolve()  # a link stays a link
    target.parent.mkdir(parents=True, exist_ok=True)
    if scratch is None or scratch.stat().st_dev != target.parent.stat().st_dev:
        scratch = target.parent
    draft = scratch / f".#draft-{os.getpid()}-{threading.get_ident()}"
    try:
        with draft.open("wb") as file:
            file.write(content)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        if target.exists():
            draft.chmod(target.stat().st_mode & 0o7777)
        replace(draft, target)
    except OSError as error:
        error.filename = str(path)  # not the draft's name, or none
        raise
    finally:
        with suppress(OSError):
            draft.unlink()


def only_over(expected: bytes | None) -> Callable[[Path, Path], None]:
    """A `replace` that raises Overtaken unless the file is as expected. Editors do not take our lock."""

    def replace(draft: Path, target: Path) -> None:
        if read_bytes(target) != expected:
            raise Overtaken
        if expected is None or os.name == "nt":
            return os.replace(draft, target)
        with target.open("rb") as displaced:
            os.replace(draft, target)
            theirs = displaced.read()
        if theirs != expected:  # saved in the instant between the look and the swap
            write_atomically(target, theirs, draft.parent)
            raise Overtaken
        return None

    return replace
