"""The one write path: edits are staged, replayed on the fresh files under the lock, and made one commit."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from nightdesk.errors import NightdeskError
from nightdesk.store.clock import Clock
from nightdesk.store.documents import Document, parse
from nightdesk.store.encoding import NotText, decode, encode_like
from nightdesk.store.files import Overtaken, read_bytes
from nightdesk.store.journal import Journal
from nightdesk.store.keeping_marks import keep_marks
from nightdesk.store.markup import tidy

Step = Callable[[bytes | None], bytes | None]
_TRIES = 20


@dataclass
class _Staged:
    base: bytes | None
    content: bytes | None
    steps: list[Step] = field(default_factory=list)


def _check_inside(path: str) -> None:
    parts = PurePosixPath(path).parts
    if not parts or Path(path).is_absolute() or any(part.lower() in ("..", ".git") for part in parts):
        raise NightdeskError(f"{path!r} is not a file of the mind. Use a path inside it.")


class Change:
    """Made by `Mind.change`. Reads through it see what has been staged."""

    def __init__(self, root: Path, clock: Clock, subject: str, check: Callable[[], None] = lambda: None) -> None:
        """`check` raises if nothing can be saved. It is called at the first edit, before any more work is spent."""
        self._check = check
        self.root, self.clock, self.subject = root, clock, subject
        self.commit: str | None = None
        self.by_owner = False  # the owner's own edit, made through one of our doors
        self._staged: dict[str, _Staged] = {}
        self._moves: dict[str, str] = {}
        self._notes: list[str] = []
        self._afterwards: list[Callable[[], object]] = []

    def read(self, path: str) -> str:
        return self._text(path, self._staged[path].content if path in self._staged else read_bytes(self.root / path))

    def document(self, path: str) -> Document:
        return parse(path, self.read(path))

    def edit(self, path: str, revise: Callable[[str], str]) -> None:
        """`revise` runs now, and once more at the end if the file has changed meanwhile. A missing file reads as empty."""

        def step(content: bytes | None) -> bytes | None:
            old = self._text(path, content)
            new = revise(old)
            new = new if new == old or self.by_owner else keep_marks(path, old, new)
            return content if new == old else encode_like(content or b"", new)

        self._stage(path, step)

    def write(self, path: str, content: str | bytes) -> None:
        """Replaces the whole file. Whatever the owner had there is committed first."""
        if isinstance(content, str):
            self.edit(path, lambda _: content)
        else:
            self._stage(path, lambda _: content)

    def move_in(self, path: str, source: Path) -> None:
        """Like `write`, for more than fits in memory. Prepare `source` under .nightdesk/tmp; it is moved, not read."""
        _check_inside(path)
        self._moves[path] = str(source)

    def delete(self, path: str) -> None:
        self._stage(path, lambda _: None)

    def note(self, line: str) -> None:
        """Adds a line to the commit message's body."""
        self._notes.append(line)

    def after(self, action: Callable[[], object]) -> None:
        self._afterwards.append(action)

    @property
    def is_empty(self) -> bool:
        return not self._moves and all(staged.content == staged.base for staged in self._staged.values())

    def save(self, journal: Journal) -> None:
        """Expects the write lock."""
        for _ in range(_TRIES):
            with suppress(Overtaken):
                return self._save_once(journal)
        raise NightdeskError(
            f"Nothing was saved: another program keeps rewriting {' or '.join(self._staged)}. Stop it, and try again."
        )

    def _save_once(self, journal: Journal) -> None:
        journal.catch_up(self.clock.now(), [*self._staged, *self._moves])
        versions = {}
        for path, staged in self._staged.items():
            present, content = read_bytes(self.root / path), staged.content
            if present != staged.base:
                content = present
                for step in staged.steps:
                    content = step(content)
            if content != present:
                versions[path] = (present, content)
        if versions or self._moves:
            message = "\n".join([" ".join(tidy(self.subject).split()), "", *map(tidy, self._notes)])
            self.commit = journal.save(versions, self._moves, message, self.clock.now(), self.by_owner)
        self._staged, self._moves, self._notes = {}, {}, []

    def finish(self) -> None:
        for action in self._afterwards:
            action()

    def _stage(self, path: str, step: Step) -> None:
        _check_inside(path)
        if not self._staged:
            self._check()
        if path not in self._staged:
            content = read_bytes(self.root / path)
            self._staged[path] = _Staged(content, content)
        staged = self._staged[path]
        staged.content = step(staged.content)
        staged.steps.append(step)

    def _text(self, path: str, content: bytes | None) -> str:
        try:
            return decode(content or b"")
        except NotText:
            raise NightdeskError(
                f"{path} is not a text file, so it was left alone. Save it as UTF-8, or move it away."
            ) from None
