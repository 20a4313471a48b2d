"""Runs each occurrence of a job once, whoever else is ticking and wherever a kill lands.

A job is run under a lock that dies with its holder. Its delivery carries a key made of the job and the due time,
so a second delivery changes nothing. Only then is the occurrence marked as settled.
"""

import traceback
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from nightdesk.agenda.inbox import Inbox
from nightdesk.agenda.jobfiles import file_away
from nightdesk.agenda.jobs import Job
from nightdesk.agenda.runs import GRACE, Runs
from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError
from nightdesk.notices import warn
from nightdesk.scheduler import actions
from nightdesk.scheduler.alerts import tell_failure
from nightdesk.store.lock import Busy
from nightdesk.store.mind import Mind

BACKOFF_SECONDS = (60, 300, 1500)


@dataclass(frozen=True)
class RunResult:
    job: str
    outcome: str  # done, failed or skipped
    detail: str = ""

    def __str__(self) -> str:
        return f"{self.job}: {self.outcome}" + (f". {self.detail}" if self.detail else "")


def settle_if_idle(mind: Mind, inbox: Inbox, job: Job, due: datetime) -> bool:
    """Marks a built-in job with nothing new as run, at no import, model call or commit. False if it has work."""
    if job.do == "heartbeat":
        from nightdesk.scheduler.heartbeat import register_items

        register_items(mind)
    if actions.has_work(mind, inbox, job):
        return False
    _settle(Runs(mind), job, due)
    return True


def run_if_due(desk: Desk, job: Job) -> list[RunResult]:
    """Runs each occurrence of the job that is due, unless another process is doing so."""
    runs, ran = Runs(desk.mind), []
    with suppress(Busy), desk.mind.lock(actions.lock_name(job), wait=False):
        with runs.edit(job) as progress:
            owed = runs.owed(job, progress) if progress.terms == job.terms else []
        for due in owed:
            if actions.waits_for_a_pause(desk.mind, job) or not (job.elsewhere or (desk.mind.root / job.path).exists()):
                break
            ran.append(result := _occur(desk, runs, job, due))
            runs.record(job.name, due, result.outcome, result.detail if result.outcome != "done" else "")
            if result.outcome == "failed":
                break
    return ran


def run_by_hand(desk: Desk, job: Job) -> str:
    """Runs the job now, and leaves its schedule as it is."""
    with desk.mind.lock(actions.lock_name(job)):
        summary = actions.perform(desk, job, actions.Occurrence(desk.mind.clock.now(), by_hand=True))
    Runs(desk.mind).record(job.name, None, "done")
    return summary


def file_away_spent(mind: Mind, jobs: Sequence[Job]) -> None:
    """Only a one-shot that has run is moved: one whose time was never seen stays, and is reported."""
    runs = Runs(mind)
    for job in jobs:
        try:
            # Waiting for a long write would hold up the next reminder.
            with mind.lock(actions.lock_name(job), wait=False), mind.lock("write", wait=False):
                with runs.edit(job) as progress:
                    has_run = progress.settled > progress.first_seen and runs.spent(job, progress)
                if has_run and progress.terms == job.terms and (mind.root / job.path).exists():
                    with mind.change(f"File away {job.name}, which has run") as change:
                        file_away(change, job)
        except Busy:
            continue
        except NightdeskError as error:
            warn(f"{job.path} has run, but could not be moved to cron/done/: {error}")


def cause_of(error: Exception) -> str:
    """Of an unforeseen error only the kind and place are kept, because its message may quote the mind."""
    if isinstance(error, NightdeskError | OSError):
        return str(error)
    frame = traceback.extract_tb(error.__traceback__)[-1]
    return f"A fault in Nightdesk: {type(error).__name__} in {Path(frame.filename).name}, line {frame.lineno}."


def _occur(desk: Desk, runs: Runs, job: Job, due: datetime) -> RunResult:
    late = desk.mind.clock.now() - due > GRACE
    with runs.edit(job) as progress:
        earlier_attempts = progress.attempts
        # Counted beforehand, so that a job which kills its process is given up too. A reminder never is.
        progress.attempts += job.do != "remind"
    if late and job.catch_up == "skip" and not earlier_attempts:
        _settle(runs, job, due)
        return RunResult(job.name, "skipped", "Its time had passed.")
    if earlier_attempts > len(BACKOFF_SECONDS):
        return _give_up(desk, runs, job, due, "It was cut short each time.")
    try:
        summary = actions.perform(desk, job, actions.Occurrence(due, late))
    except Exception as error:  # whatever went wrong, the other jobs must still run
        if earlier_attempts == len(BACKOFF_SECONDS):
            return _give_up(desk, runs, job, due, cause_of(error))
        with runs.edit(job) as progress:
            progress.retry_at = desk.mind.clock.now().timestamp() + BACKOFF_SECONDS[earlier_attempts]
        return RunResult(job.name, "failed", cause_of(error))
    _settle(runs, job, due, failing=False)
    return RunResult(job.name, "done", summary)


def _give_up(desk: Desk, runs: Runs, job: Job, due: datetime, cause: str) -> RunResult:
    with runs.edit(job) as progress:
        told_before = progress.failing
    if not told_before:
        tell_failure(desk, job.name, cause, f"{job.name}@{due.isoformat()}")
    _settle(runs, job, due, failing=True)
    return RunResult(job.name, "failed", f"{cause} Given up until its next time.")


def _settle(runs: Runs, job: Job, due: datetime, failing: bool | None = None) -> None:
    with runs.edit(job) as progress:
        progress.settled = max(progress.settled, due.timestamp())
        progress.attempts, progress.retry_at = 0, 0
        progress.failing = progress.failing if failing is None else failing
