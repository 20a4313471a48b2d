"""The files that come with a message. They wait in run state, under their own names, until its turn is over."""

import base64
import re
import shutil
import tempfile
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from nightdesk.errors import UsageError
from nightdesk.store.mind import Mind

MOST_BYTES = 50 * 2**20
_MOST_FILES = 10
_LONGEST_NAME = 60
_STALE_AFTER_SECONDS = 3600


@dataclass(frozen=True)
class Uploads:
    files: tuple[Path, ...] = ()  # each in a folder of its own

    def by_name(self, message: str) -> str:
        """The message, naming each file as the owner knows it."""
        for file in self.files:
            message = message.replace(str(file), file.name)
        return message

    def discard(self) -> None:
        for file in self.files:
            shutil.rmtree(file.parent, ignore_errors=True)


def receive(mind: Mind, sent: object) -> Uploads:
    """`sent` is a list of objects, each with a `name` and its `data` in base64."""
    try:
        named = [(_safe(each["name"]), base64.b64decode(each["data"], validate=True)) for each in sent]  # type: ignore[attr-defined]
    except (TypeError, KeyError, ValueError):
        raise UsageError("`files` must be a list, each with a `name` and its `data` in base64.") from None
    if len(named) > _MOST_FILES or sum(len(content) for _, content in named) > MOST_BYTES:
        raise UsageError(f"A message can take {_MOST_FILES} files, of {MOST_BYTES // 2**20} MB in all. Send fewer.")
    for left in (mind.state_dir / "tmp").glob("upload-*"):  # by a server that was killed
        with suppress(OSError):
            if time.time() - left.stat().st_mtime > _STALE_AFTER_SECONDS:
                shutil.rmtree(left)
    files = []
    for name, content in named:
        files.append(Path(tempfile.mkdtemp(prefix="upload-", dir=mind.state_dir / "tmp"), name))
        files[-1].write_bytes(content)
    return Uploads(tuple(files))


def _safe(name: str) -> str:
    return re.sub(r"[^\w .()'+-]", "_", name)[-_LONGEST_NAME:].strip(". ") or "file"
