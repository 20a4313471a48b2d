"""One sync: settle what is here, fetch, merge, push."""

from dataclasses import dataclass
from pathlib import Path

from nightdesk.agenda.jobs import load_jobs
from nightdesk.agenda.runs import Runs
from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError
from nightdesk.memory.conflicts import open_conflicts
from nightdesk.notices import warn
from nightdesk.store.frontmatter import with_field
from nightdesk.store.git import Git, is_in_own_repository
from nightdesk.store.layout import MAIN_MACHINE
from nightdesk.store.machines import keep_name, main_machine, runs_here
from nightdesk.store.mind import Mind
from nightdesk.sync.commits import STATE, remember, resolve
from nightdesk.sync.forgotten_entries import drop_old_history, finish_replacing
from nightdesk.sync.manual_pull import clear_committed_markers, finish_manual_pull
from nightdesk.sync.receiving import USE_REMOTE, Ask, take_in
from nightdesk.sync.remote import INCOMING, Remote, choose_remote

_ATTEMPTS = 3
_MOST_NAMED = 5


@dataclass
class SyncReport:
    remote: str
    branch: str
    machine: str
    main_machine: str | None = None
    received: int = 0  # files
    sent: int = 0
    conflicts: int = 0
    was_empty: bool = False
    replaced_remote: bool = False


def sync(desk: Desk, given: str | None, ask: Ask, take_jobs: bool = False) -> SyncReport:
    mind = desk.mind
    with mind.lock("sync"):
        with mind.lock("write"):
            mind.recover_held()
            finish_manual_pull(mind)
            mind.commit_hand_edits()
            clear_committed_markers(mind)
        finish_replacing(desk)
        remote = _confirmed_remote(mind, given, ask)
        result = SyncReport(remote.address, remote.branch, keep_name(mind))
        if not any(_exchange(desk, remote, ask, take_jobs, result) for _ in range(_ATTEMPTS)):
            raise NightdeskError(
                f"{remote.address} kept changing while this machine merged. Nothing is lost: sync again."
            )
    _name_notes_left_behind(mind)
    result.main_machine, result.conflicts = main_machine(mind), len(open_conflicts(mind))
    return result


def _name_notes_left_behind(mind: Mind) -> None:
    """Search and export have them, so the owner would take it that the other machines do too."""
    tracked = set(mind.git.run("ls-files", "-z").split("\0"))
    left = [path for path in mind.markdown_files() if path not in tracked or (mind.root / path).is_symlink()]
    if places := list(dict.fromkeys(_outermost(mind.root, path) for path in left)):
        more = f" and {len(places) - _MOST_NAMED} more" if len(places) > _MOST_NAMED else ""
        warn(
            f"Not synced, being linked, in another repository, ignored or too large: {', '.join(places[:_MOST_NAMED])}"
            f"{more}. Carry these notes to your other machines yourself."
        )


def _outermost(root: Path, path: str) -> str:
    """The linked folder or submodule that holds the file, or else the file."""
    while not is_in_own_repository(root, path):
        path = path.rpartition("/")[0]
    return path


def _confirmed_remote(mind: Mind, given: str | None, ask: Ask) -> Remote:
    """The answer is this machine's, and lapses when the remote's address changes."""
    state = mind.state.read(STATE, {})
    remote = choose_remote(mind.git, given, state.get("remote"))
    if remote.address != state.get("confirmed"):
        question = f"Sync sends the whole mind and its history, unencrypted, to {remote.address}. May it hold your private notes?"
        ask(question, USE_REMOTE)
        remember(mind, shared=None)
    remote.register()
    remember(mind, remote=remote.name, confirmed=remote.address)
    return remote


def _exchange(desk: Desk, remote: Remote, ask: Ask, take_jobs: bool, result: SyncReport) -> bool:
    """False if another machine pushed in the meantime."""
    mind, git = desk.mind, desk.mind.git
    before = resolve(git, "HEAD")
    desk.gate.ledger.record(remote.address, "sync: fetch", (), f"A request for branch {remote.branch}.")
    theirs = remote.fetch()
    try:
        replacing = theirs is not None and take_in(desk, remote, theirs, ask)
        result.received += len(_changed(git, before))
        _assign_jobs(mind, result.machine, take_jobs)
        ours = resolve(git, "HEAD")
        if ours != theirs:
            paths = _changed(git, theirs)
            told = f"Commit {ours} and its history, private entries included. {len(paths)} files differ."
            desk.gate.ledger.record(remote.address, "sync: push", (), told)
            if not remote.push(ours, theirs if replacing else None):
                return False
            result.sent, result.was_empty, result.replaced_remote = len(paths), theirs is None, replacing
        remember(mind, shared=ours)
        return True
    finally:
        state = mind.state.read(STATE, {})
        if not state.get("replacing"):
            git.run("update-ref", "-d", INCOMING)
            if state.get("old_objects"):
                drop_old_history(mind)


def _changed(git: Git, since: str | None) -> list[str]:
    command = ("diff", "--no-renames", since) if since else ("ls-tree", "-r")
    return git.run(*command, "--name-only", "-z", "HEAD").split("\0")[:-1]


def _assign_jobs(mind: Mind, machine: str, take_all: bool) -> None:
    """The first machine to sync becomes the main one, which runs the jobs that name no machine."""
    if not take_all and main_machine(mind):
        return
    with mind.change(f"Run the jobs on {machine}") as change:
        change.write(MAIN_MACHINE, f"{machine}\n")
        for job in load_jobs(mind)[0] if take_all else ():
            if job.machine not in (None, machine):
                change.edit(job.path, lambda text: with_field(text, "machine", machine))
            # Its last time was the other machine's. A one-shot that has run would have been filed away.
            if not (runs_here(mind, job.machine) or job.schedule.once):
                with Runs(mind).edit(job) as progress:
                    progress.settled = mind.clock.now().timestamp()
