"""Reminders that were set, moved or cancelled on another git branch. They hold whichever branch is checked out."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

from nightdesk.agenda.jobs import FOLDER, Job, is_job_file, read_job
from nightdesk.store.encoding import NotText, decode
from nightdesk.store.files import read_bytes
from nightdesk.store.frontmatter import HeaderError
from nightdesk.store.git import Git
from nightdesk.store.mind import Mind


def reminders_elsewhere(mind: Mind) -> dict[str, tuple[str, Job | None]]:
    """By path, the branch and the reminder as it is there: None if cancelled. What this branch has changed is left out."""
    found: dict[str, tuple[str, Job | None]] = {}
    for branch, tip in mind.branches.others().items():
        for path, shared, theirs in _changed_only_there(mind.git, mind.git.head() or "HEAD", tip):
            if read_bytes(mind.root / path) != shared:
                continue
            with suppress(HeaderError, NotText):
                text = decode(theirs or shared or b"")
                if (job := read_job(path, text, mind.clock.zone)).do == "remind":
                    is_cancelled = path in found and not found[path][1]
                    found[path] = branch, replace(job, elsewhere=text) if theirs and not is_cancelled else None
    return found


def on_any_branch(mind: Mind, jobs: Sequence[Job]) -> list[Job]:
    """The jobs that are to run, given those that are checked out."""
    elsewhere = reminders_elsewhere(mind)
    return [job for job in jobs if job.path not in elsewhere] + [job for _, job in elsewhere.values() if job]


@lru_cache(maxsize=16)
def _changed_only_there(git: Git, head: str, tip: str) -> list[tuple[str, bytes | None, bytes | None]]:
    """Each job file, as it was where the branches parted and as it is at `tip`."""
    if not (parted := git.call("merge-base", head, tip).stdout.decode().strip()):
        return []
    options = ("--name-only", "--no-renames", "-z")
    there = git.run("diff-tree", "-r", *options, parted, tip, "--", FOLDER).split("\0")
    here = git.run("log", "--format=", *options, f"{parted}..{head}", "--", FOLDER).split("\0")
    paths = sorted(filter(is_job_file, set(there) - set(here)))
    return [(path, git.show(parted, path), git.show(tip, path)) for path in paths]
