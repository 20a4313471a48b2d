"""The mind's history: listing commits, showing one, and taking one back."""

import difflib
import re
from dataclasses import dataclass
from datetime import datetime

from nightdesk.errors import NightdeskError, UsageError
from nightdesk.store.encoding import NotText, decode
from nightdesk.store.files import read_bytes
from nightdesk.store.git import PROGRAM
from nightdesk.store.layout import FORGOTTEN, MARKER, OFFERS, OUR_PATHS, SCRATCHPAD
from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change

# In the message of a commit that holds the owner's answer, not their typing. `undo` takes it back, bookkeeping and all.
VERDICT = "Verdict: the owner's"
_UNDOES = re.compile(r"^Undoes: ([0-9a-f]+)$", re.M)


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


def diff(mind: Mind, commit: Commit) -> str:
    """Read through our own decoder, as git takes UTF-16 for binary."""
    lines: list[str] = []
    for path in changed_paths(mind, commit):
        try:
            before, after = (
                decode(mind.git.show(version, path) or b"").splitlines() for version in (f"{commit.id}^", commit.id)
            )
        except NotText:
            lines.append(f"+++ {path} (not text)")
        else:
            lines += difflib.unified_diff(before, after, path, path, n=2, lineterm="")
    return "\n".join(lines)


def last_undoable(mind: Mind) -> Commit:
    """The newest verdict or commit of the program's that has not been undone, so that repeating `undo` walks back."""
    undone: set[str] = set()
    for commit in commits(mind, 500, "--no-merges", "--", *OUR_PATHS):
        undoes = _UNDOES.findall(commit.body)
        if not (undoes or commit.id in undone) and (
            commit.is_verdict or (not commit.by_owner and any(map(_is_content, changed_paths(mind, commit))))
        ):
            return commit
        if commit.id not in undone:
            undone.update(undoes)
    raise UsageError("There is nothing to undo.")


def undo(mind: Mind, commit: Commit) -> str | None:
    """Takes back that commit's lines and keeps all later ones. Returns the new commit."""
    paths = changed_paths(mind, commit)
    if MARKER in paths:
        raise UsageError("There is nothing to undo: that commit made the mind.")
    with mind.change(f"Undo {commit.id[:7]}: {commit.subject}") as change:
        change.note(f"Undoes: {commit.id}")
        if commit.is_verdict:
            change.note(VERDICT)
        taken_back = [path for path in paths if commit.is_verdict or _is_content(path)]
        # Entries that are still listed as forgotten would be erased again by the next sync.
        if taken_back and FORGOTTEN in paths and not commit.is_verdict and not _is_purge(mind, commit):
            taken_back.append(FORGOTTEN)
        for path in taken_back:
            _revert(change, path, mind.git.show(f"{commit.id}^", path), mind.git.show(commit.id, path))
    return change.commit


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
    return change.edit(path, lambda text: "\n".join(_without(path, old, new, text.split("\n"))))


def _without(path: str, old: list[str], new: list[str], present: list[str]) -> list[str]:
    """`present` with the step from `old` to `new` taken back."""
    matcher = difflib.SequenceMatcher(None, new, present, autojunk=False)
    moved_to = {a + n: b + n for a, b, size in matcher.get_matching_blocks() for n in range(size)}
    removed: set[int] = set()
    restored: dict[int, list[str]] = {}
    for action, old_start, old_stop, start, stop in difflib.SequenceMatcher(
        None, old, new, autojunk=False
    ).get_opcodes():
        if action == "equal":
            continue
        # Headings and blank lines stay, as later entries may stand under them.
        added = [
            at
            for at in range(start, stop)
            if new[at].strip() and not (path.endswith(".md") and new[at].startswith("#"))
        ]
        places = [moved_to.get(at, present.index(new[at]) if new[at] in present else None) for at in added]
        if None in places:
            if path == SCRATCHPAD:  # rebuilt by a later turn
                continue
            raise NightdeskError(
                f"{path} has changed since in the same lines, so nothing was undone. Undo the later change first, or edit the file."
            )
        removed.update(place for place in places if place is not None)
        anchor = next((moved_to[at] + 1 for at in range(start - 1, -1, -1) if at in moved_to), 0)
        restored.setdefault(anchor, []).extend(
            line for line in old[old_start:old_stop] if not line.strip() or line not in present
        )
    result = []
    for at, line in enumerate(present):
        result += [*restored.get(at, ()), *([] if at in removed else [line])]
    return result + restored.get(len(present), [])
