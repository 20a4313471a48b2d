"""Brings another machine's commits into this mind."""

from collections.abc import Callable

from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError
from nightdesk.forget import tombstones
from nightdesk.forget.purge import check_purgeable
from nightdesk.store.git import Git, GitError
from nightdesk.store.layout import MARKER
from nightdesk.store.mind import Mind
from nightdesk.sync.commits import STATE, commit_tree, is_ancestor, remember, resolve
from nightdesk.sync.duplicate_facts import drop_outlived_duplicates
from nightdesk.sync.file_merge import FileMerge
from nightdesk.sync.forgotten_entries import Tombstones, clean_history, finish_forgetting, finish_replacing, stale_sides
from nightdesk.sync.remote import Remote
from nightdesk.sync.tree_merge import Tree, common_start, merged_tree, read_tree

USE_REMOTE, REPLACE_HISTORY = "--yes", "--replace-history"

Ask = Callable[[str, str], None]  # a question and the option that answers it; raises unless the owner agrees


def take_in(desk: Desk, remote: Remote, theirs: str, ask: Ask) -> bool:
    """Makes the mind hold all that `theirs` does. True if the remote's history must now be replaced."""
    mind, git = desk.mind, desk.mind.git
    ours = resolve(git, "HEAD")
    stale_ours, stale_theirs = stale_sides(git, ours, theirs)
    if is_new := not is_ancestor(git, theirs, ours):
        if git.is_shallow() and git.call("merge-base", ours, theirs).returncode:
            raise NightdeskError(
                f"Nothing was merged: {git.root} is a shallow clone, and lacks the commit at which the two sides "
                "parted. Run `git fetch --unshallow` there, then sync again."
            )
        _ask_before_joining(git, remote, theirs, ask)
    if stale_ours or stale_theirs:
        check_purgeable(mind)
        if stale_theirs:
            remember(mind, old_objects=True)  # fetching has brought them back, whatever the owner answers
        ask(_replacement_question(remote, stale_ours, stale_theirs, clean_history(git, ours, theirs)), REPLACE_HISTORY)
        _carry_over(mind, remote, theirs)
        finish_replacing(desk)
    else:
        if is_new:
            _merge(mind, theirs)
        finish_forgetting(desk, ours, theirs)
        drop_outlived_duplicates(mind, theirs)
    remember(mind, shared=theirs)
    if not stale_theirs:
        git.run("update-ref", remote.tracking_ref, theirs)
    return stale_theirs


def _ask_before_joining(git: Git, remote: Remote, theirs: str, ask: Ask) -> None:
    marker = git.show(theirs, MARKER)
    if marker is None and git.call("merge-base", "HEAD", theirs).returncode:
        raise NightdeskError(f"{remote.address} holds something other than a mind. Use an empty repository.")
    if marker and marker != git.show("HEAD", MARKER):
        ask(
            f"{remote.address} holds a different mind. Join the two into one, keeping everything from both?", USE_REMOTE
        )


def _replacement_question(remote: Remote, stale_ours: bool, stale_theirs: bool, clean: str | None) -> str:
    places = " and ".join(["on this machine"] * stale_ours + [f"at {remote.address}"] * stale_theirs)
    if clean:
        return f"The history {places} is from before a purge. Replace it with the purged one? New entries from both sides are kept."
    return f"Two machines have each purged, so each history holds what the other erased. Drop ALL history {places}, and keep the present files?"


def _merge(mind: Mind, theirs: str) -> None:
    git = mind.git
    with mind.lock("write"):
        mind.commit_hand_edits()
        if is_ancestor(git, "HEAD", theirs):
            _check_out(git, theirs)
        elif any(stale_sides(git, "HEAD", theirs)):
            raise NightdeskError("A purge ran during this sync, so nothing was merged. Run `sync` again.")
        else:
            tree = _tree(mind, theirs, _base(git, theirs))
            _check_out(git, commit_tree(mind, tree, "Merge the other machines' changes", "HEAD", theirs))


def _carry_over(mind: Mind, remote: Remote, theirs: str) -> None:
    """Merges the files but not the histories, since one of them holds purged text. `finish_replacing` drops it."""
    git = mind.git
    with mind.lock("write"):
        mind.commit_hand_edits()
        ours = resolve(git, "HEAD")
        # The rewritten history no longer shows where the two sides parted.
        last = mind.state.read(STATE, {}).get("shared")
        if last and (is_ancestor(git, last, ours) or is_ancestor(git, last, theirs)):
            shared = last
        else:
            shared = git.call("merge-base", ours, remote.tracking_ref).stdout.decode().strip()
        tree = _tree(mind, theirs, read_tree(git, shared) if shared else _base(git, theirs))
        merged = commit_tree(mind, tree, "Take in the other machines' changes", ours)
        remember(mind, replacing={"merged": merged, "onto": clean_history(git, ours, theirs), "sides": [ours, theirs]})
        _check_out(git, merged)


def _base(git: Git, theirs: str) -> Tree:
    base = git.call("merge-base", "HEAD", theirs).stdout.decode().strip()
    return read_tree(git, base) if base else common_start(git, "HEAD", theirs)


def _tree(mind: Mind, theirs: str, base: Tree) -> str:
    git = mind.git
    listing = git.run("cat-file", "blob", base[tombstones.PATH].id) if tombstones.PATH in base else ""
    sides = (Tombstones.at(git, side).refs for side in ("HEAD", theirs))
    files = FileMerge(mind, tombstones.after_merge(tombstones.forgotten(listing), *sides))
    return merged_tree(git, files, base, read_tree(git, "HEAD"), read_tree(git, theirs))


def _check_out(git: Git, commit: str) -> None:
    try:
        whatever_the_settings = ("--no-autostash", "--no-squash", "--no-verify-signatures", "--no-overwrite-ignore")
        git.run("merge", "-q", "--ff-only", *whatever_the_settings, commit)
    except GitError as error:
        raise NightdeskError(
            f"Nothing was merged. Commit or move the files that git names, then sync again.\n{error}"
        ) from None
