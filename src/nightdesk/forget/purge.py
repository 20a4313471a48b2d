"""Moves git's refs to the rewritten history, and removes every copy of the old one."""

import shutil
from pathlib import Path

from nightdesk.errors import NightdeskError
from nightdesk.forget.history import Rewriter, commits, rewritable
from nightdesk.forget.objects import open_objects
from nightdesk.forget.target import Target
from nightdesk.store.mind import Mind

_OLD_HEADS = ("ORIG_HEAD", "REBASE_HEAD", "AUTO_MERGE")
# git's own leftovers, which quote old messages and conflicts or name old commits.
_LEFTOVERS = (
    "*_EDITMSG",
    "*_MSG",
    "FETCH_HEAD",
    *_OLD_HEADS,
    "rr-cache",
    "lost-found",
    "logs",
    "objects/pack/*.keep",
    "objects/pack/multi-pack-index*",
    "objects/info/commit-graph*",
)


def check_forgettable(mind: Mind) -> None:
    """Nothing can be committed in the middle of the owner's git command, so its abort would bring the text back."""
    mind.branches.check_writable()
    if command := mind.git.unfinished():
        raise NightdeskError(
            f"Nothing was erased: a git {command} is unfinished in {mind.root}, and aborting it would bring the text "
            "back. Finish or abort it, then try again."
        )


def check_purgeable(mind: Mind) -> None:
    """Refuses before anything is erased, where a rewrite would lose work or leave a copy."""
    git = mind.git
    if command := git.unfinished():
        obstacle = f"a git {command} is unfinished. Finish or abort it"
    elif git.run("for-each-ref", "refs/stash"):
        obstacle = "git has stashed changes, which a purge would lose. Apply or drop them (`git stash list`)"
    elif git.run("worktree", "list", "--porcelain").count("\nHEAD ") > 1:
        obstacle = "another working tree shares the history. Remove it (`git worktree list`)"
    elif (git.folder / "objects/info/alternates").exists():
        obstacle = "the history is borrowed from another repository. Run `git repack -a` and delete .git/objects/info/alternates"
    elif git.run("rev-parse", "--is-shallow-repository").strip() == "true":
        obstacle = "this is a shallow clone, so the older history is out of reach. Run `git fetch --unshallow`"
    elif any(git.folder.glob("objects/pack/*.promisor")):
        obstacle = "this is a partial clone, so old versions are out of reach. Clone it without --filter"
    else:
        return
    raise NightdeskError(f"Cannot purge {mind.root}: {obstacle}, then try again.")


def purge_history(mind: Mind, target: Target) -> int:
    """Returns how many commits changed. Expects the write lock. Safe to stop at any point and run again."""
    refs = [
        row.split() for row in mind.git.run("for-each-ref", "--format=%(objectname) %(refname) %(symref)").splitlines()
    ]
    if mind.git.call("symbolic-ref", "-q", "HEAD").returncode and (head := mind.git.head()):
        refs.append([head, "HEAD"])
    moves = []
    with open_objects(mind) as objects:
        rewriter = Rewriter(objects, target, rewritable(mind))
        changed = rewriter.rewrite(commits(mind))
        for old, name, *stands_for in refs:
            if (new := rewriter.successor(old)) == old:
                continue
            # What a remote has is not ours to rewrite, and our record of it would keep the old objects alive.
            if name.startswith("refs/remotes/"):
                moves.append(f"delete {name}\n")
            elif not stands_for:
                moves.append(f"update {name} {new} {old}\n")
    mind.git.run("update-ref", "--no-deref", "--stdin", input="".join(moves).encode(errors="surrogateescape"))
    drop_unreachable(mind)
    return changed


def leftovers(git_folder: Path) -> list[Path]:
    return [found for pattern in _LEFTOVERS for found in git_folder.glob(pattern)]


def drop_unreachable(mind: Mind) -> None:
    """Removes reflogs and every object that no ref leads to, packed or loose. Expects the write lock."""
    git = mind.git
    if (git.folder / "reftable").is_dir():  # its reflogs are rows in tables, which stay until those are compacted
        git.run("update-ref", "--no-deref", "--stdin", input="".join(f"delete {n}\n" for n in _OLD_HEADS).encode())
        git.run("reflog", "expire", "--expire=all", "--expire-unreachable=all", "--all")
        git.run("pack-refs", "--all")
    for leftover in leftovers(git.folder):
        if leftover.is_dir():
            shutil.rmtree(leftover)
        else:
            leftover.unlink()
    # The index remembers both sides of past conflicts, and trees that are no longer committed.
    staged = git.run("ls-files", "--stage", "-z").encode(errors="surrogateescape")
    fresh = mind.state_dir / "tmp" / "purged-index"
    fresh.unlink(missing_ok=True)
    git.run("update-index", "-z", "--index-info", input=staged, env={"GIT_INDEX_FILE": str(fresh)})
    if fresh.exists():
        shutil.move(fresh, git.folder / "index")
    git.call("update-index", "-q", "--refresh")
    git.run("repack", "-a", "-d", "-q")
    git.run("prune", "--expire=now")
