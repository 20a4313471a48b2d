"""One open mind: its files, settings, clock, history and run state."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path

from nightdesk.errors import NightdeskError
from nightdesk.store import earlier_marks, layout
from nightdesk.store.clock import Clock, machine_zone, named_zone
from nightdesk.store.documents import Document, Problem, parse
from nightdesk.store.encoding import NotText, decode
from nightdesk.store.files import Overtaken, read_bytes, stamp
from nightdesk.store.git import Git
from nightdesk.store.journal import Journal
from nightdesk.store.lock import Busy, locked
from nightdesk.store.notes import note_paths
from nightdesk.store.settings.whole import Settings, load_settings
from nightdesk.store.state import State
from nightdesk.store.writing import Change


class Mind:
    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        if not layout.is_mind(self.root):
            raise NightdeskError(
                f'{self.root} is not a mind: it has no {layout.MARKER}. Run `nightdesk init "{self.root}"`.'
            )
        self.state_dir = self.root / layout.STATE
        self.index_dir = self.state_dir / "index"
        self._make_state_dir()
        self.state = State(self.state_dir)
        self.git = Git(self.root)
        self._journal = Journal(self.root, self.git, self.state)
        self.branches = self._journal.branches
        self._settings_stamp = stamp(self.root / layout.SETTINGS)
        self._settings = load_settings(self.root)
        zone = self._settings.timezone
        self.clock = Clock(named_zone(zone, f"{layout.SETTINGS}: timezone") if zone else machine_zone())

    @property
    def settings(self) -> Settings:
        if (now := stamp(self.root / layout.SETTINGS)) != self._settings_stamp:
            self._settings, self._settings_stamp = load_settings(self.root), now
            if self._settings.timezone:
                self.clock.zone = named_zone(self._settings.timezone, f"{layout.SETTINGS}: timezone")
        return self._settings

    def read(self, path: str) -> str:
        """The file's text; empty if it is missing or is not text."""
        try:
            return decode(read_bytes(self.root / path) or b"")
        except (NotText, IsADirectoryError):
            return ""

    def document(self, path: str) -> Document:
        """A missing file is an empty document. One that cannot be read is an empty one with a problem."""
        try:
            if (self.root / path).stat().st_size > layout.MAX_FILE_BYTES:
                return _skipped(path, f"it is over {layout.MAX_FILE_BYTES // 2**20} MB. Split it into smaller files.")
            return parse(path, decode((self.root / path).read_bytes()))
        except (FileNotFoundError, NotADirectoryError):
            return Document(path)
        except NotText:
            return _skipped(path, "it is not text. Save it as UTF-8, or give it another extension.")
        except OSError as error:
            return _skipped(path, f"{error.strerror}. Make it a readable file.")

    def markdown_files(self, *folders: str) -> list[str]:
        """Sorted paths under these folders; with none named, the whole mind's. Hidden files and folders are left out."""
        return note_paths(self.root, *folders)

    def lock(self, name: str, wait: bool = True, shared: bool = False) -> AbstractContextManager[None]:
        """`write` guards the files and git. With `wait` false, raises Busy when another process holds it."""
        self.state.check_in_place()
        return locked(self.state_dir / "locks" / f"{name}.lock", wait, shared)

    @contextmanager
    def change(self, subject: str) -> Iterator[Change]:
        """All that the block stages becomes one commit when it ends. An exception writes nothing."""
        self.note_earlier_marks()
        change = Change(self.root, self.clock, subject, self.branches.check_writable)
        yield change
        self.save_so_far(change)
        change.finish()

    def note_earlier_marks(self) -> None:
        if not earlier_marks.are_noted(self.state):
            earlier_marks.note(self.state, self.document(layout.MEMORY), self.clock.now().date())

    def save_so_far(self, change: Change) -> None:
        """Commits what is staged. Called early only when another program is about to read the files."""
        if not change.is_empty:
            with self.lock("write"):
                change.save(self._journal)

    def commit_hand_edits(self) -> str | None:
        with self.lock("write"):
            return self._journal.catch_up(self.clock.now())

    def recover_held(self, wait: bool = True) -> None:
        """Call it before reading, so that what the owner's abort of a merge took away is not missed."""
        if self._journal.held.any():
            with suppress(Busy, Overtaken), self.lock("write", wait):
                self.commit_hand_edits()

    def release_held(self) -> None:
        """For a merge that we have finished ourselves, with all that was written during it. Expects the write lock."""
        self._journal.held.clear()

    def _make_state_dir(self) -> None:
        self.state_dir.mkdir(mode=0o700, exist_ok=True)
        for folder in (self.index_dir, self.state_dir / "tmp"):
            folder.mkdir(exist_ok=True)
        # It ignores itself, so the owner's .gitignore is never touched.
        if not read_bytes(self.state_dir / ".gitignore"):
            self.state_dir.chmod(0o700)
            (self.state_dir / ".gitignore").write_text("*\n")


def _skipped(path: str, why: str) -> Document:
    return Document(path, problems=(Problem(path, 1, f"skipped: {why}"),), private=True)
