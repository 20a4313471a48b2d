"""Makes a change to several files all or nothing: it is written down first, and finished by whoever comes next."""

import base64
import hashlib
import shutil
from collections.abc import Collection, Iterable, Mapping
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from nightdesk.errors import NightdeskError, explain
from nightdesk.notices import warn
from nightdesk.store.branches import Branches
from nightdesk.store.files import Overtaken, only_over, read_bytes, write_atomically
from nightdesk.store.git import Git, GitError, is_in_own_repository
from nightdesk.store.hand_edits import HandEdits
from nightdesk.store.held import Held, Versions
from nightdesk.store.layout import MAX_FILE_BYTES, OUR_PATHS, is_litter
from nightdesk.store.state import State

# Each commit leaves a whole copy of the folder listing and of every changed file, until it is packed.
_MOST_LOOSE_OBJECTS = 1000


def _digest(content: bytes | None) -> str | None:
    return None if content is None else hashlib.sha256(content).hexdigest()


class Journal:
    """Every method expects the write lock to be held."""

    def __init__(self, root: Path, git: Git, state: State) -> None:
        self.root, self.git, self.state = root, git, state
        self._pending = state.folder / "journal.json"
        self._hand_edits = HandEdits(root, git)
        self.held, self.branches = Held(root, git, state), Branches(git, state)

    def catch_up(self, now: datetime, about_to_write: Collection[str] = ()) -> str | None:
        """Finishes what a killed process began, then commits the owner's edits as theirs.

        Before a write, git's look at every file is spared if there can be no such edit.
        """
        if self._pending.exists():
            self._finish(self.state.read("journal", {}), now)
        if self.held.any():
            self._restore_held(now)
        if not self._can_commit():
            return None
        if self._hand_edits.ruled_out(about_to_write) and about_to_write:
            return None
        edited = [path for path in self.git.changed(OUR_PATHS, bool(about_to_write)) if self._worth_keeping(path)]
        named = ", ".join(edited) if len(edited) <= 2 else f"{len(edited)} files"
        commit = self.git.commit(edited, f"Edit {named} by hand", now, by_owner=True) if edited else None
        self._hand_edits.committed_all(edited)
        return commit

    def save(
        self, versions: Versions, moves: Mapping[str, str], message: str, now: datetime, by_owner: bool = False
    ) -> str | None:
        files = {
            path: [_digest(before), None if after is None else base64.b64encode(after).decode()]
            for path, (before, after) in versions.items()
        }
        self.branches.check_writable()
        if command := self.git.unfinished():
            if moves:  # too large to be held
                raise NightdeskError(
                    f"Nothing was saved: a git {command} is unfinished in {self.root}. Finish it first."
                )
            self.held.add({path: versions[path] for path in self._trackable(versions)})
        written = []
        try:
            self.state.write("journal", {"message": message, "files": files, "moves": moves, "by_owner": by_owner})
            for path, (before, after) in versions.items():
                self._put(path, before, after)
                written.append(path)
        except (OSError, Overtaken) as error:
            for path in written:
                with suppress(Overtaken):
                    self._put(path, versions[path][1], versions[path][0])
            self._pending.unlink(missing_ok=True)
            if isinstance(error, Overtaken):
                raise
            raise NightdeskError(f"Nothing was saved. {explain(error, self.root)}") from None
        self._move(moves)
        if command:
            self.git.restage(versions)
            self._pending.unlink()
            warn(
                f"Saved, but not committed: a git {command} is unfinished in {self.root}. Finish it (`sync` can finish a merge) or abort it; nothing is lost either way."
            )
            return None
        try:
            paths = self._trackable([*versions, *moves])
            with self._hand_edits.committing({path: versions.get(path, (None, None))[1] for path in paths}):
                commit = self.git.commit(paths, message, now, by_owner)
        except GitError as error:
            raise GitError(f"Saved to the files, and it will be committed once git works again. {error}") from None
        self._pending.unlink()
        self.branches.note_commit()
        self.git.pack(_MOST_LOOSE_OBJECTS)
        return commit

    def _finish(self, pending: dict[str, Any], now: datetime) -> None:
        self._move(pending.get("moves", {}))
        ours = list(pending.get("moves", {}))
        for path, (before, encoded) in pending.get("files", {}).items():
            after = None if encoded is None else base64.b64decode(encoded)
            present = read_bytes(self.root / path)
            # If the owner has edited it since, they win.
            with suppress(Overtaken):
                if _digest(present) == before:
                    self._put(path, present, after)
                if read_bytes(self.root / path) == after:
                    ours.append(path)
        if ours and self._can_commit():
            self.git.commit(self._trackable(ours), pending["message"], now, pending["by_owner"])
        self._pending.unlink(missing_ok=True)
        for draft in (self.state.folder / "tmp").glob(".#draft-*"):
            with suppress(FileNotFoundError):  # a live process has just put it in place
                if draft.stat().st_mtime < datetime.now().timestamp() - 60:
                    draft.unlink()

    def _can_commit(self) -> bool:
        return self.git.branch() is not None and not self.git.unfinished()

    def _trackable(self, paths: Iterable[str]) -> list[str]:
        """Without what the owner has told git to ignore, or keeps behind a linked folder or in a submodule."""
        direct = [path for path in paths if is_in_own_repository(self.root, path)]
        if self._hand_edits.tracked().issuperset(direct):  # git never ignores what it tracks
            return direct
        ignored = self.git.ignored(direct)
        return [path for path in direct if path not in ignored]

    def _move(self, moves: Mapping[str, str]) -> None:
        for path, source in moves.items():
            if Path(source).exists():
                (self.root / path).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(source, self.root / path)

    def _put(self, path: str, before: bytes | None, after: bytes | None) -> None:
        if after is not None:
            write_atomically(self.root / path, after, self.state.folder / "tmp", replace=only_over(before))
        elif read_bytes(self.root / path) in (before, None):
            (self.root / path).unlink(missing_ok=True)
        else:
            raise Overtaken

    def _worth_keeping(self, path: str) -> bool:
        file = self.root / path
        return not is_litter(path) and not (file.is_file() and file.stat().st_size > MAX_FILE_BYTES)

    def _restore_held(self, now: datetime) -> None:
        """Puts back what git has discarded of ours, and commits it once the owner's command is over."""
        if self.branches.obstacle():
            return
        discarded = self.held.discarded()
        for path, (present, wanted) in discarded.items():
            self._put(path, present, wanted)
        if discarded:
            warn(f"git had discarded what was saved in {', '.join(discarded)}, so it was put back.")
        if self.git.unfinished():
            self.held.follow()
        else:
            self.git.commit(self._trackable(self.held.paths()), "Keep what was written while git was busy", now)
            self.held.clear()
