"""Collects what an import will add. Large content waits on disk; the mind is not touched until `save`."""

import hashlib
import os
import re
from collections.abc import Callable
from datetime import datetime
from pathlib import Path, PurePosixPath

from nightdesk.importing.import_report import ImportReport
from nightdesk.importing.source import SourceFile
from nightdesk.language.proposing import languages_of_many
from nightdesk.privacy.classifier import Classifier, Verdict
from nightdesk.store.encoding import NotText, decode, encode_like
from nightdesk.store.files import read_bytes
from nightdesk.store.layout import IMPORT_DIGESTS
from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change

NOTES = "memory/imported"
_LONGEST_NAME = 250
_SAMPLED = 50


def slug(name: str, fallback: str) -> str:
    return re.sub(r"[\W_]+", "-", name.lower())[:48].strip("-") or fallback


def _digest(identity: tuple[object, ...]) -> str:
    return hashlib.blake2s(ascii(identity).encode(), digest_size=8).hexdigest()


class PendingImport:
    def __init__(self, mind: Mind, classifier: Classifier, spool: Path, report: ImportReport, source: Path) -> None:
        self.mind, self.classifier, self.report = mind, classifier, report
        self.spool, self.source = spool, source
        self._seen = set(self.mind.read(IMPORT_DIGESTS).split())
        self._fresh: list[str] = []
        self._withdrawn: set[str] = set()
        self._unjudged = 0
        self._files: dict[str, Path] = {}
        self._replaced: set[str] = set()
        self._steps: list[Callable[[Change], object]] = []

    def has_seen(self, *identity: object) -> bool:
        return _digest(identity) in self._seen

    def add_if_new(self, *identity: object) -> bool:
        """Notes it as imported. True only the first time, over all imports into this mind."""
        if (digest := _digest(identity)) in self._seen:
            self.report.known += 1
            return False
        self._seen.add(digest)
        self._fresh.append(digest)
        return True

    def note_source(self, file: SourceFile, *identity: object) -> None:
        """Notes which file it came from, so that an edit to that file can be told from another of its name."""
        if not self.came_from(file, *identity):
            self.add_if_new(*identity, self._place(file))

    def came_from(self, file: SourceFile, *identity: object) -> bool:
        return self.has_seen(*identity, self._place(file))

    def _place(self, file: SourceFile) -> str:
        return os.path.normpath(self.source / file.name)

    def withdraw(self, *identity: object) -> None:
        """It has left the source. Should it return there, it comes in again."""
        self._withdrawn.add(_digest(identity))

    def mark(self, verdict: Verdict) -> bool | None:
        """A guess gets no mark: the text stays on this machine all the same, and is judged again at each use."""
        self._unjudged += not verdict.sure
        self.report.private += verdict.private and verdict.sure
        return (verdict.private and not verdict.guessed) or None

    def languages(self) -> list[str]:
        """Those that much of the text is in. They are looked for only if the classifier met text that it cannot read."""
        if not self._unjudged:
            return []
        notes = [spooled for path, spooled in self._files.items() if path.endswith(".md")]
        texts = (note.read_text(encoding="utf-8", errors="replace") for note in notes[:: 1 + len(notes) // _SAMPLED])
        return languages_of_many([line for text in texts for line in text.splitlines()])

    def text_of(self, file: SourceFile) -> str | None:
        try:
            return None if (content := file.read(self.report)) is None else decode(content)
        except NotText:
            self.report.skip(file.name, "not text")
            return None

    def holds(self, path: str) -> bool:
        return path in self._files or (self.mind.root / path).exists()

    def can_hold(self, file: SourceFile, path: str) -> bool:
        name = PurePosixPath(path)
        if any(part.startswith(".") for part in name.parts):
            self.report.skip(file.name, "hidden")
        elif (
            any(len(part.encode()) > _LONGEST_NAME or re.search(r"[\x00-\x1f]", part) for part in name.parts)
            or any(str(folder) in self._files or (self.mind.root / folder).is_file() for folder in name.parents)
            or (self.mind.root / path).is_dir()
        ):
            self.report.skip(file.name, "its name cannot be used here: rename it")
        else:
            return True
        return False

    def size(self, path: str) -> int:
        return sum(
            file.stat().st_size for file in (self.mind.root / path, self._files.get(path)) if file and file.exists()
        )

    def append(self, path: str, content: bytes, modified: datetime | None = None) -> None:
        """Adds to a file, or makes it."""
        spooled = self._files.setdefault(path, self.spool / str(len(self._files)))
        with spooled.open("ab") as file:
            file.write(content)
        if modified:
            os.utime(spooled, (modified.timestamp(), modified.timestamp()))

    def put(self, path: str, content: bytes) -> None:
        """Makes a file, or replaces it."""
        self._replaced.add(path)
        self.append(path, content)

    def later(self, step: Callable[[Change], object]) -> None:
        self._steps.append(step)

    def save(self, subject: str) -> str | None:
        if not (self._fresh or self._withdrawn):
            return None
        with self.mind.lock("write"), self.mind.change(subject) as change:
            change.note(f"Adds {self.report.summary}.")
            for path, spooled in self._files.items():
                if path not in self._replaced and (present := read_bytes(self.mind.root / path)):
                    whole = decode(present).removesuffix("\n") + "\n" + decode(spooled.read_bytes())
                    spooled.write_bytes(encode_like(present, whole))
                change.move_in(path, spooled)
            for step in self._steps:
                step(change)
            rows = (read_bytes(self.mind.root / IMPORT_DIGESTS) or b"").split()
            rows = [row for row in rows if row.decode(errors="replace") not in self._withdrawn]
            change.write(IMPORT_DIGESTS, b"\n".join([*rows, *map(str.encode, self._fresh), b""]))
        return change.commit
