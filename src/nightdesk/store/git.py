"""Running git on the mind, the same way whatever the owner's git settings are."""

import os
import re
import subprocess
import time
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from nightdesk.errors import NightdeskError
from nightdesk.store.files import stamp
from nightdesk.store.layout import ALWAYS_TRACKED, STATE, is_own
from nightdesk.store.lock import held_descriptor

PROGRAM = ("Nightdesk", "nightdesk@localhost")
_UNNAMED_OWNER = ("Owner", "owner@localhost")
_OPTIONS = (
    "core.autocrlf=false",
    "core.safecrlf=false",
    "core.quotepath=false",
    "core.fsmonitor=false",
    f"core.hooksPath={os.devnull}",
    f"core.attributesFile={os.devnull}",
    "core.ignoreStat=false",
    "commit.gpgsign=false",
    "push.gpgSign=false",
    "rerere.enabled=false",
    # Submodules are the owner's to update and to push.
    "submodule.recurse=false",
    "fetch.recurseSubmodules=no",
    "push.recurseSubmodules=no",
    # These change the output that we read.
    *(f"color.{part}=never" for part in ("ui", "diff", "grep", "status")),
    *(f"log.{key}=false" for key in ("showSignature", "follow", "mailmap")),
    *(f"grep.{key}=false" for key in ("lineNumber", "column")),
    *(f"diff.{key}=false" for key in ("noprefix", "mnemonicPrefix")),
    *(f"i18n.{key}=UTF-8" for key in ("commitEncoding", "logOutputEncoding")),
    f"diff.orderFile={os.devnull}",
    "log.showRoot=true",
    "grep.patternType=basic",
    # A detached gc would outlive our lock.
    "gc.auto=0",
    "maintenance.auto=false",
)
# Set when we are started from another repository's hook.
_REDIRECTS = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR", "GIT_PREFIX")
_UNWANTED = (*_REDIRECTS, "GIT_GLOB_PATHSPECS", "GIT_ICASE_PATHSPECS", "GIT_DIFF_OPTS", "GIT_EXTERNAL_DIFF")
_NO_GLOBAL_IGNORES = f"core.excludesFile={os.devnull}"
_UNFINISHED = {
    "rebase-merge": "rebase",
    "rebase-apply": "rebase",
    "MERGE_HEAD": "merge",
    "CHERRY_PICK_HEAD": "cherry-pick",
    "REVERT_HEAD": "revert",
}
# A squash or a stash that stopped at a conflict leaves one of these, and no MERGE_HEAD.
_AFTER_A_CONFLICT = ("AUTO_MERGE", "SQUASH_MSG", "MERGE_MSG")
_IN_A_REFTABLE = "ref: refs/heads/.invalid"
_LOCKED = (b".lock': File exists", b"cannot lock references")
_LOCK_PATIENCE_SECONDS = 20
_OBJECT_ID = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")

Position = tuple[str | None, object]


class GitError(NightdeskError):
    """git failed; the message holds its words."""


class Git:
    def __init__(self, root: Path) -> None:
        self.root = root
        # Where our last commit of the whole index left git, and its tree. While git stays there, nothing else is staged.
        self._left: tuple[Position, str] | None = None
        self._merged: object = None  # the stamp of an index that is known to hold no conflict

    @property
    def folder(self) -> Path:
        pointer = self.root / ".git"
        return self.root / pointer.read_text().partition(":")[2].strip() if pointer.is_file() else pointer

    def call(
        self, *args: str, input: bytes = b"", env: Mapping[str, str] | None = None, global_ignores: bool = False
    ) -> subprocess.CompletedProcess[bytes]:
        """Runs git and leaves the exit status to the caller. Paths are literal, never patterns."""
        environment = {name: value for name, value in os.environ.items() if name not in _UNWANTED}
        environment |= {"GIT_LITERAL_PATHSPECS": "1", "GIT_CEILING_DIRECTORIES": str(self.root.parent), "LC_ALL": "C"}
        environment |= _identity("AUTHOR", PROGRAM) | _identity("COMMITTER", PROGRAM) | dict(env or {})
        settings = _OPTIONS if global_ignores else (*_OPTIONS, _NO_GLOBAL_IGNORES)
        options = [part for option in settings for part in ("-c", option)]
        write_lock = held_descriptor(self.root / STATE / "locks" / "write.lock") if os.name != "nt" else None
        # Credential and ssh helpers linger, and must not keep the lock.
        inherited = () if write_lock is None or {"fetch", "push", "ls-remote"} & set(args) else (write_lock,)
        try:
            return subprocess.run(
                ["git", *options, *args],
                cwd=self.root,
                env=environment,
                input=input,
                capture_output=True,
                pass_fds=inherited,
            )
        except FileNotFoundError:
            raise NightdeskError(
                "git is not installed, and the mind's history needs it. Install git and try again."
            ) from None

    def run(self, *args: str, input: bytes = b"", env: Mapping[str, str] | None = None) -> str:
        result = self.call(*args, input=input, env=env)
        if result.returncode and any(sign in result.stderr for sign in _LOCKED):
            self._clear_stale_locks()
            result = self.call(*args, input=input, env=env)
        if result.returncode:
            said = (result.stderr or result.stdout).decode(errors="replace").strip()
            full = "No space left" in said or "diskspace" in said
            remedy = "Free some space, then try again." if full else "`nightdesk doctor` may say what to do."
            raise GitError(f"git {args[0]} failed in {self.root}: {said.rstrip('.')}. {remedy}")
        return result.stdout.decode(errors="surrogateescape")

    def show(self, commit: str, path: str) -> bytes | None:
        result = self.call("cat-file", "blob", f"{commit}:{path}")
        return None if result.returncode else result.stdout

    def head(self) -> str | None:
        with suppress(OSError):  # the usual case needs no process
            branch = (self.folder / "HEAD").read_text(errors="replace").removeprefix("ref: ").strip()
            if _OBJECT_ID.fullmatch(tip := (self.folder / branch).read_text(errors="replace").strip()):
                return tip
        return self.call("rev-parse", "-q", "--verify", "HEAD").stdout.decode().strip() or None

    def position(self) -> Position:
        """Changes whenever anybody moves HEAD or writes the index."""
        return self.head(), stamp(self.folder / "index")

    def branch(self) -> str | None:
        """None on a detached head."""
        with suppress(OSError):
            if (head := os.fsdecode((self.folder / "HEAD").read_bytes()).strip()) != _IN_A_REFTABLE:
                return head.removeprefix("ref: refs/heads/") if head.startswith("ref: ") else None
        name = self.call("symbolic-ref", "-q", "HEAD")
        if name.returncode > 1:
            self.run("symbolic-ref", "-q", "HEAD")  # raises, with git's words
        return os.fsdecode(name.stdout).strip().removeprefix("refs/heads/") or None

    def unfinished(self) -> str | None:
        """The git command that the owner left half done, if any."""
        folder = self.folder
        if found := next((command for name, command in _UNFINISHED.items() if (folder / name).exists()), None):
            return found
        if has_reftable := (folder / "reftable").is_dir():  # it keeps these as refs, not as files
            names = ("CHERRY_PICK_HEAD", "REVERT_HEAD")
            rows = self.call("cat-file", "--batch-check", input="\n".join(names).encode()).stdout.splitlines()
            if found := next((name for name, row in zip(names, rows, strict=False) if b" commit " in row), None):
                return _UNFINISHED[found]
        index = stamp(folder / "index")
        if index != self._merged and (has_reftable or any((folder / name).exists() for name in _AFTER_A_CONFLICT)):
            if self.unmerged():
                return "merge"
            self._merged = index
        return None

    def unmerged(self) -> set[str]:
        return {row.partition("\t")[2] for row in self.run("ls-files", "--unmerged", "-z").split("\0") if row}

    def is_shallow(self) -> bool:
        return self.run("rev-parse", "--is-shallow-repository").strip() == "true"

    def changed(self, paths: Sequence[str], refresh: bool = False) -> list[str]:
        """With `refresh`, git may save what it learns in the index, which makes its next look quicker."""
        options = ("--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules")
        env = {"GIT_OPTIONAL_LOCKS": str(int(refresh))}
        listing = self.run("status", *options, "--ignored=matching", "--", *paths, env=env)
        rows = {row[3:]: row[:2] for row in listing.split("\0") if row and not row.endswith("/")}
        # The owner's global list may well name their keys, so it holds for whatever is not the mind's own.
        strange = self.ignored([path for path in rows if rows[path] == "??" and not is_own(path)], globally=True)
        return [path for path in rows if path not in strange and (rows[path] != "!!" or path in ALWAYS_TRACKED)]

    def ignored(self, paths: Sequence[str], globally: bool = False) -> set[str]:
        """By the mind's own lists, or `globally` by the list for all of the owner's repositories too."""
        if not paths:
            return set()
        env = {"GIT_LITERAL_PATHSPECS": "0"}
        listing = self.call(
            "check-ignore", "-z", "--stdin", input=_listed(paths), env=env, global_ignores=globally
        ).stdout
        return set(os.fsdecode(listing).split("\0")) - set(ALWAYS_TRACKED)

    def restage(self, paths: Iterable[str]) -> None:
        """Stages those that are staged already. git would refuse to abort a merge with them changed since."""
        staged = self.run("diff", "--cached", "--name-only", "--no-renames", "--diff-filter=AM", "-z").split("\0")
        if again := set(paths).intersection(staged):
            self._stage(again)

    def commit(self, paths: Sequence[str], message: str, when: datetime, by_owner: bool = False) -> str | None:
        """Commits these paths and no others, whatever else is staged. None if they already are as committed."""
        position, left, self._left = self.position(), self._left, None
        parent, old_tree = position[0], left[1] if left and left[0] == position else None
        self._stage(paths)
        staged = (
            paths if old_tree else self.run("diff", "--cached", "--name-only", "--no-renames", "-z").split("\0")[:-1]
        )
        ours = set(paths) & set(staged)
        whole_index = ours == set(staged)
        if not ours or (tree := self._tree(parent, ours, whole_index)) == old_tree:
            return None
        index = stamp(self.folder / "index")
        moment = when.isoformat(timespec="seconds")
        env = {"GIT_AUTHOR_DATE": moment, "GIT_COMMITTER_DATE": moment}
        env |= _identity("AUTHOR", self._owner()) if by_owner else {}
        words = (message.strip() + "\n").encode(errors="replace")
        made = self.run("commit-tree", tree, *(("-p", parent) if parent else ()), input=words, env=env).strip()
        self.run("update-ref", "HEAD", made, parent or "")
        self._left = ((made, index), tree) if whole_index else None
        self._merged = index if whole_index else None
        return made

    def pack(self, loose: int) -> None:
        """Packs the history once about this many objects lie loose. Expects the write lock. A failure only costs space."""
        sample = self.folder / "objects" / "17"  # one of 256 such folders, as git itself estimates
        if sample.is_dir() and len(os.listdir(sample)) * 256 > loose:
            self.call("repack", "-d", "-q", "--geometric=2")

    def _tree(self, parent: str | None, paths: Iterable[str], whole_index: bool) -> str:
        """`git commit` would look at every file and object again, which takes most of a turn in a ten-year mind."""
        if whole_index:
            return self.run("write-tree", "--missing-ok").strip()
        aside = self.root / STATE / "tmp" / "commit-index"
        env = {"GIT_INDEX_FILE": str(aside)}
        aside.with_suffix(".lock").unlink(missing_ok=True)
        try:
            self.run("read-tree", parent or "--empty", env=env)
            self._stage(paths, env)
            return self.run("write-tree", env=env).strip()
        finally:
            aside.unlink(missing_ok=True)

    def _stage(self, paths: Iterable[str], env: Mapping[str, str] | None = None) -> None:
        self.run("update-index", "--add", "--remove", "--replace", "-z", "--stdin", input=_listed(paths), env=env)

    def _owner(self) -> tuple[str, str]:
        name, email = (
            self.call("config", f"user.{key}").stdout.decode(errors="replace").strip() for key in ("name", "email")
        )
        return name or _UNNAMED_OWNER[0], email or _UNNAMED_OWNER[1]

    def _clear_stale_locks(self) -> None:
        """A lock file is stale once no git process is at work in the mind."""
        deadline = time.monotonic() + _LOCK_PATIENCE_SECONDS
        while locks := [*self.folder.glob("*.lock"), *self.folder.glob("ref*/**/*.lock")]:
            if not self._git_is_running():
                for lock in locks:
                    lock.unlink(missing_ok=True)
            elif time.monotonic() > deadline:
                raise GitError(f"Another git command is at work in {self.root}. Let it finish, then try again.")
            else:
                time.sleep(0.1)

    def _git_is_running(self) -> bool:
        import psutil

        return any(
            process.info["name"] in ("git", "git.exe") and Path(process.info["cwd"] or "/").is_relative_to(self.root)
            for process in psutil.process_iter(["name", "cwd"])
        )


def is_in_own_repository(root: Path, path: str) -> bool:
    """Staging a file behind a linked folder, or in a submodule, would put it in the place of the link."""
    folders = (root / folder for folder in Path(path).parents[:-1])
    return not any(os.path.islink(folder) or os.path.lexists(folder / ".git") for folder in folders)


def _listed(paths: Iterable[str]) -> bytes:
    return b"".join(os.fsencode(path) + b"\0" for path in paths)


def _identity(role: str, person: tuple[str, str]) -> dict[str, str]:
    return {f"GIT_{role}_NAME": person[0], f"GIT_{role}_EMAIL": person[1]}
