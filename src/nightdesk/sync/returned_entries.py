"""Erases again what the owner's own merge, rebase or cherry-pick has brought back after it was forgotten."""

from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError
from nightdesk.forget import tombstones
from nightdesk.notices import warn
from nightdesk.store.documents import Entry, parse
from nightdesk.store.git import PROGRAM, Git

_MOST_COMMITS = 100  # of our own, that are looked through again at each start


def erase_returned(desk: Desk) -> None:
    """Costs one short git command, and none in a mind that has forgotten nothing."""
    _erase_forgotten_elsewhere(desk)
    mind, git = desk.mind, desk.mind.git
    refs = tombstones.forgotten(mind.read(tombstones.PATH))
    if not refs or git.unfinished():
        return
    last, head = mind.state.read(tombstones.LAST_CLEAN, ""), git.head()
    if head is None or head == last:
        return
    since = git.call("log", "--format=%cn", "--end-of-options", f"{last}..{head}", "--")
    committers = since.stdout.decode(errors="replace").splitlines()
    try:
        if last and set(committers) - {PROGRAM[0]}:
            _erase(desk, last, head, refs)
        elif last and not since.returncode and len(committers) < _MOST_COMMITS:
            return
        mind.state.write(tombstones.LAST_CLEAN, head)
    except (NightdeskError, OSError) as error:  # the command that was asked for may well work
        warn(f"Could not see to it that what was forgotten stays away. {error}")


def _erase_forgotten_elsewhere(desk: Desk) -> None:
    """A forget holds on each branch that is checked out later, unless it has been undone there."""
    mind, git, refs = desk.mind, desk.mind.git, set[str]()
    if not (others := mind.branches.others()) or git.unfinished() or not git.branch():
        return
    for tip in others.values():
        refs |= tombstones.forgotten((git.show(tip, tombstones.PATH) or b"").decode(errors="replace"))
    if not (refs := refs - tombstones.forgotten(mind.read(tombstones.PATH))):
        return
    from nightdesk.forget.erase import erase
    from nightdesk.forget.plan import find_refs

    ever = git.call("log", "--format=", "--patch", "--text", "HEAD", "--", tombstones.PATH).stdout
    refs -= tombstones.forgotten(ever.decode(errors="replace").replace("\n+", "\n"))
    try:
        if refs and (plan := find_refs(mind, refs)).files:
            erase(desk, plan)
            warn(f"What you forgot on another branch was erased here too, from {', '.join(plan.files)}.")
    except (NightdeskError, OSError) as error:
        warn(f"Could not see to it that what was forgotten stays away. {error}")


def _erase(desk: Desk, last: str, head: str, refs: set[str]) -> None:
    from nightdesk.forget.erase import erase
    from nightdesk.forget.plan import find_refs
    from nightdesk.sync.forgotten_entries import written_again

    git, back = desk.mind.git, set[str]()
    for path in git.run("diff-tree", "-r", "--name-only", "-z", last, head).split("\0")[:-1]:
        known = {entry.ref for entry in _entries(git, last, path)}
        for entry in _entries(git, head, path):
            cited = refs.intersection((entry.ref, *entry.sources))
            if cited and entry.ref not in known and not written_again(git, head, entry):
                back |= cited
    if back and (plan := find_refs(desk.mind, back)).files:
        erase(desk, plan)
        warn(f"git had brought back something that you forgot, so it was erased again from {', '.join(plan.files)}.")


def _entries(git: Git, commit: str, path: str) -> tuple[Entry, ...]:
    from nightdesk.forget.redact import is_erasable, is_markdown, text_of

    is_note = is_erasable(path) and is_markdown(path)
    return parse(path, text_of(git.show(commit, path) or b"") or "").entries if is_note else ()
