"""The mind's history: listing commits, showing one, and taking one back."""

import difflib
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime

from nightdesk.errors import NightdeskError, UsageError
from nightdesk.store.encoding import NotText, decode
from nightdesk.store.files import read_bytes
from nightdesk.store.git import PROGRAM
from nightdesk.store.layout import FORGOTTEN, MARKER, OFFERS, OUR_PATHS, SCRATCHPAD
from nightdesk.store.line_edits import Overlap, taken_back
from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change

# In the message of a commit that holds the owner's answer, not their typing. `undo` takes it back, bookkeeping and all.
VERDICT = "Verdict: the owner's"
START = "Start the mind"
_UNDOES = re.compile(r"^Undoes: ([0-9a-f]+)$", re.M)


class _ChangedSince(Exception):
    """Its argument is the file."""


@dataclass(frozen=True)
class Commit:
    id: str
    time: datetime
    by_owner: bool
    subject: str
    body: str

    @property
    def is_verdict(self) -> bool:
        return VERDICT in self.body.splitlines()


def commits(mind: Mind, limit: int, *selection: str) -> list[Commit]:
    """Newest first. `selection` is handed to `git log`."""
    listing = mind.git.run("log", "-z", f"-n{limit}", "--format=%H%x1f%aI%x1f%an%x1f%s%x1f%b", *selection)
    rows = (row.split("\x1f", 4) for row in listing.split("\0") if row)
    return [
        Commit(id_, datetime.fromisoformat(time), author != PROGRAM[0], subject, body.strip())
        for id_, time, author, subject, body in rows
    ]


def find_commit(mind: Mind, name: str) -> Commit | None:
    if name.startswith("-") or mind.git.call("rev-parse", "-q", "--verify", f"{name}^{{commit}}").returncode:
        return None
    return commits(mind, 1, name, "--")[0]


def named_commit(mind: Mind, name: str) -> Commit:
    if commit := find_commit(mind, name):
        return commit
    raise UsageError(f"{name!r} is not a commit of this mind. `log` lists them.")


def changed_paths(mind: Mind, commit: Commit) -> list[str]:
    listing = mind.git.run(
        "show", "-z", "--format=", "--name-only", "--no-renames", "--first-parent", commit.id, "--", *OUR_PATHS
    )
    return [path for path in listing.split("\0") if path]


def diff(
    mind: Mind, commit: Commit, paths: Sequence[str] = (), shown: Callable[[str, str], str] = lambda _, text: text
) -> str:
    """Read through our own decoder, as git takes UTF-16 for binary. `shown` is given each version's path and text."""
    lines: list[str] = []
    for path in paths or changed_paths(mind, commit):
        try:
            before, after = (
                shown(path, decode(mind.git.show(version, path) or b"")).splitlines()
                for version in (f"{commit.id}^", commit.id)
            )
        except NotText:
            lines.append(f"+++ {path} (not text)")
        else:
            lines += difflib.unified_diff(before, after, path, path, n=2, lineterm="")
    return "\n".join(lines)


def changed_lines(mind: Mind, *selection: str) -> dict[str, tuple[set[str], set[str]]]:
    """The lines that each commit added and removed, by its id. `selection` is handed to `git log`."""
    plain = ("--no-color", "--no-ext-diff", "--no-textconv", "--output-indicator-new=>", "--output-indicator-old=<")
    found = {}
    for patch in ("\n" + mind.git.run("log", "-p", "-U0", "--format=%x00%H", *plain, *selection)).split("\n\0")[1:]:
        id_, *lines = patch.split("\n")
        added, removed = ({line[1:].rstrip() for line in lines if line[:1] == sign} - {""} for sign in "><")
        found[id_] = (added, removed)
    return found


def undone(mind: Mind) -> set[str]:
    """The commits that have been taken back, and not made again."""
    ids: set[str] = set()
    for commit in commits(mind, 500, "--grep=^Undoes: "):
        if commit.id not in ids:
            ids.update(_UNDOES.findall(commit.body))
    return ids


def in_the_way(mind: Mind, commit: Commit) -> list[Commit]:
    """The later commits that changed its lines, newest first. It can be undone only after them."""
    ids, taken_back_ids = set[str](), undone(mind)
    for path in changed_paths(mind, commit):
        if path == SCRATCHPAD or not _is_content(path) or not path.endswith(".md"):
            continue
        if not (later := changed_lines(mind, "--reverse", f"{commit.id}..HEAD", "--", path)):
            continue
        own = changed_lines(mind, "--no-walk", commit.id, "--", path).get(commit.id, (set(), set()))[0]
        watched = {line for line in own if line[0] != "#"} - set(map(str.rstrip, mind.read(path).split("\n")))
        for id_, (added, removed) in later.items():
            if id_ not in taken_back_ids and watched & (removed - added):
                ids.add(id_)
                watched |= added
    return [later for later in commits(mind, -1, f"{commit.id}..HEAD") if later.id in ids] if ids else []


def last_undoable(mind: Mind) -> Commit:
    """The newest verdict or commit of the program's that has not been undone, so that repeating `undo` walks back."""
    taken: set[str] = set()
    for commit in commits(mind, 500, "--no-merges", "--", *OUR_PATHS):
        undoes = _UNDOES.findall(commit.body)
        if not (undoes or commit.id in taken or commit.subject == START) and (
            commit.is_verdict or (not commit.by_owner and any(map(_is_content, changed_paths(mind, commit))))
        ):
            return commit
        if commit.id not in taken:
            taken.update(undoes)
    raise UsageError("There is nothing to undo.")


def undo(mind: Mind, commit: Commit, first: Sequence[Commit] = ()) -> str | None:
    """Takes back that commit's lines, after those of `first`, and keeps all later ones. Returns the new commit."""
    paths = changed_paths(mind, commit)
    if command := mind.git.unfinished():  # the latest changes are in no commit yet
        raise NightdeskError(f"Nothing was undone: a git {command} is unfinished. Finish or abort it, then try again.")
    if commit.subject != START and not find_commit(mind, f"{commit.id}^") and mind.git.is_shallow():
        raise NightdeskError("Nothing was undone: this shallow clone ends at that commit. Run `git fetch --unshallow`.")
    if commit.subject == START or MARKER in paths:
        raise UsageError("There is nothing to undo: that commit made the mind.")
    try:
        with mind.change(f"Undo {commit.id[:7]}: {commit.subject}") as change:
            for each in (*first, commit):
                _take_back(mind, change, each)
    except _ChangedSince as changed:
        later = "".join(f"\n  `undo {each.id[:7]}`" for each in in_the_way(mind, commit))
        advice = f"Edit the file, or first take back what came later:{later}" if later else "Edit the file instead."
        raise NightdeskError(
            f"{changed} has changed since in the same lines, so nothing was undone. {advice}"
        ) from None
    return change.commit


def _take_back(mind: Mind, change: Change, commit: Commit) -> None:
    paths = changed_paths(mind, commit)
    change.note(f"Undoes: {commit.id}")
    if commit.is_verdict:
        change.note(VERDICT)
    reverted = [path for path in paths if commit.is_verdict or _is_content(path)]
    # Entries that are still listed as forgotten would be erased again by the next sync.
    if reverted and FORGOTTEN in paths and not commit.is_verdict and not _is_purge(mind, commit):
        reverted.append(FORGOTTEN)
    for path in reverted:
        _revert(change, path, mind.git.show(f"{commit.id}^", path), mind.git.show(commit.id, path))


def _is_purge(mind: Mind, commit: Commit) -> bool:
    before, after = (mind.git.show(version, FORGOTTEN) or b"" for version in (f"{commit.id}^", commit.id))
    return before.count(b"purge ") != after.count(b"purge ")


def _is_content(path: str) -> bool:
    """Hidden files are bookkeeping: were it undone too, the next night would do the same again."""
    return path == OFFERS or not any(part.startswith(".") for part in path.split("/"))


def _revert(change: Change, path: str, before: bytes | None, after: bytes | None) -> None:
    if read_bytes(change.root / path) == after:
        return change.delete(path) if before is None else change.write(path, before)
    try:
        old, new = decode(before or b"").split("\n"), decode(after or b"").split("\n")
    except NotText:
        raise NightdeskError(f"{path} has changed since, so nothing was undone. Undo the later change first.") from None
    return change.edit(path, lambda text: _without(path, old, new, text))


def _without(path: str, old: list[str], new: list[str], text: str) -> str:
    is_rebuilt = path == SCRATCHPAD  # by every turn
    try:
        return "\n".join(taken_back(old, new, text.split("\n"), path.endswith(".md"), strict=not is_rebuilt))
    except Overlap:
        raise _ChangedSince(path) from None
