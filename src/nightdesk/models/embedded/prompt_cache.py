"""Keeps the engine's reading of each kind of prompt on disk, so that a cold turn reads only the news."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path

from nightdesk.privacy.gate.link import Link, LinkError
from nightdesk.store.mind import Mind


def folder_of(mind: Mind) -> Path:
    """The cache holds the last prompt's tokens, so it lies among the indexes, which `forget` clears."""
    return mind.index_dir / "prompts"


class PromptCache:
    """Every failure here is ignored: it only means that the prompt is read again."""

    def __init__(self, folder: Path, link: Link, model: Path) -> None:
        about = model.stat()
        self._model = _digest(f"{model} {about.st_size} {about.st_mtime_ns}")
        self._folder = folder
        self._link = link

    def restore(self, kind: str) -> None:
        if (file := self._file(kind)).exists():
            with suppress(LinkError):
                self._link.ask("/slots/0?action=restore", {"filename": file.name})

    def save(self, kind: str) -> None:
        unfinished = self._file(kind).with_suffix(f".{os.getpid()}")
        with suppress(LinkError, OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            self._link.ask("/slots/0?action=save", {"filename": unfinished.name})
            unfinished.replace(self._file(kind))
        with suppress(OSError):
            for other in set(self._folder.iterdir()) - set(self._folder.glob(f"{self._model}-*.bin")):
                other.unlink()

    def _file(self, kind: str) -> Path:
        return self._folder / f"{self._model}-{_digest(kind)}.bin"


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:12]
