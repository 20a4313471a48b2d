"""Keeps what one machine forgot or purged from coming back through another."""

from dataclasses import dataclass

from nightdesk.desk import Desk
from nightdesk.forget import tombstones
from nightdesk.forget.erase import erase
from nightdesk.forget.plan import find_refs
from nightdesk.forget.purge import drop_unreachable
from nightdesk.notices import warn
from nightdesk.store.documents import Entry, parse
from nightdesk.store.encoding import decode
from nightdesk.store.git import Git
from nightdesk.store.mind import Mind
from nightdesk.sync.commits import STATE, commit_tree, is_ancestor, remember, resolve


@dataclass(frozen=True)
class Tombstones:
    refs: set[str]
    purges: set[str]

    @classmethod
    def at(cls, git: Git, commit: str) -> "Tombstones":
        text = (git.show(commit, tombstones.PATH) or b"").decode(errors="replace")
        return cls(tombstones.forgotten(text), tombstones.purges(text))


def stale_sides(git: Git, ours: str, theirs: str) -> tuple[bool, bool]:
    """Whether our history, and whether theirs, holds commits from before a purge."""
    mine, other = (Tombstones.at(git, side).purges for side in (ours, theirs))
    if not mine | other:
        return False, False
    ours_rejoined, theirs_rejoined = bool(_rejoined(git, ours, theirs)), bool(_rejoined(git, theirs, ours))
    # A purge that rewrote none of the other side's commits leaves it nothing to drop.
    return (
        ours_rejoined or (bool(other - mine) and (theirs_rejoined or not is_ancestor(git, ours, theirs))),
        theirs_rejoined or (bool(mine - other) and (ours_rejoined or not is_ancestor(git, theirs, ours))),
    )


def clean_history(git: Git, ours: str, theirs: str) -> str | None:
    """The newest commit that has had every purge. None if each side has purged by itself."""
    stale_ours, stale_theirs = stale_sides(git, ours, theirs)
    if not (stale_ours and stale_theirs):
        return theirs if stale_ours else ours
    purges = Tombstones.at(git, ours).purges | Tombstones.at(git, theirs).purges
    parents = _rejoined(git, ours, theirs) + _rejoined(git, theirs, ours)
    return next((parent for parent in parents if Tombstones.at(git, parent).purges == purges), None)


def _rejoined(git: Git, side: str, other: str) -> list[str]:
    """The parents of the first merge, made by hand on this side, that tied an old history to a purged one."""
    for row in git.run(
        "rev-list", "--merges", "--parents", "--topo-order", "--reverse", f"{other}..{side}"
    ).splitlines():
        parents = row.split()[1:]
        if len({frozenset(Tombstones.at(git, parent).purges) for parent in parents}) > 1:
            return parents
    return []


def finish_forgetting(desk: Desk, *sides: str) -> None:
    """Erases what one machine made from an entry while another forgot it, and this machine's traces of it."""
    mind, git = desk.mind, desk.mind.git
    refs = Tombstones.at(git, "HEAD").refs
    if not refs:
        return
    plan = find_refs(desk.mind, refs)
    found = (entry for redaction in plan.files.values() for entry in redaction.entries)
    if retyped := {entry.ref for entry in found if any(written_again(git, side, entry) for side in sides)}:
        plan = find_refs(desk.mind, refs - retyped)
    if plan.files or len(refs) != mind.state.read(STATE, {}).get("forgotten"):
        erase(desk, plan)
        remember(mind, forgotten=len(Tombstones.at(git, "HEAD").refs))


def written_again(git: Git, side: str, entry: Entry) -> bool:
    """An entry with no id is known by its words, and the owner may type the same words after forgetting them."""
    if "id" in entry.meta or entry.speaker or entry.ref not in Tombstones.at(git, side).refs:
        return False
    # What a merge by hand put back was not typed again: its last change came from before the forget.
    lines = [e.line for e in parse(entry.path, decode(git.show(side, entry.path) or b"")).entries if e.ref == entry.ref]
    blamed = (
        git.call(
            "blame", "--no-ignore-revs-file", "--porcelain", f"-L{line},{line}", side, "--", entry.path
        ).stdout.split()
        for line in lines
    )
    return any(words and entry.ref in Tombstones.at(git, words[0].decode()).refs for words in blamed)


def finish_replacing(desk: Desk) -> None:
    """Puts the merged files on top of the purged history. The next sync comes here first if this one is killed."""
    mind, git = desk.mind, desk.mind.git
    if not (pending := mind.state.read(STATE, {}).get("replacing")):
        return
    if is_ancestor(git, pending["merged"], "HEAD"):
        finish_forgetting(desk, *pending["sides"])
        with mind.lock("write"):
            tree, onto = resolve(git, "HEAD^{tree}"), pending["onto"]
            if not onto or resolve(git, f"{onto}^{{tree}}") != tree:
                onto = commit_tree(mind, tree, "Carry new entries over to the purged history", *filter(None, [onto]))
            git.run("update-ref", "HEAD", onto)
    remember(mind, replacing=None, old_objects=True)


def drop_old_history(mind: Mind) -> None:
    git = mind.git
    with mind.lock("write"):
        for ref in _stale_refs(git):
            if ref.startswith("refs/remotes/"):
                git.run("update-ref", "--no-deref", "-d", ref)
        drop_unreachable(mind)
    remember(mind, old_objects=False)
    if kept := _stale_refs(git):
        warn(
            f"These git refs may still hold the history from before the purge. Delete them if you can: {', '.join(kept)}"
        )


def _stale_refs(git: Git) -> list[str]:
    refs = git.run("for-each-ref", "--format=%(refname)").split()
    return [ref for ref in refs if stale_sides(git, "HEAD", ref)[1]]
