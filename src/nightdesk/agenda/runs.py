"""How far each job has got on this machine, and the history of its runs."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from datetime import datetime, timedelta
from typing import Any

from nightdesk.agenda.jobs import Job, load_jobs
from nightdesk.agenda.other_branches import on_any_branch
from nightdesk.agenda.schedules import At, instant
from nightdesk.store.mind import Mind
from nightdesk.store.records import Problem

GRACE = timedelta(minutes=5)
MOST_CAUGHT_UP = 100
_STATE, _HISTORY = "jobs", "job-history"
_HISTORY_KEPT = 1000
# Editors and git take a file away for a moment. It keeps what it is owed.
_ABSENCE_BORNE = 600
_CLOCK_SET_BACK = 86400
# A new job's file is written when its turn ends, which a closed lid can put off. A stash can hide it for as long.
_FILE_AWAITED = 30 * 86400


@dataclass
class Progress:
    """Times are seconds since the epoch. Everything up to `settled` has been run, skipped or given up."""

    terms: str
    first_seen: float
    settled: float
    attempts: int = 0
    retry_at: float = 0
    failing: bool = False
    missing_since: float = 0
    set_back_from: list[float] | None = None  # `first_seen` and `settled`, as they were before the clock went back


class Runs:
    def __init__(self, mind: Mind) -> None:
        self._mind = mind

    def see(self, jobs: Sequence[Job], problems: Sequence[Problem]) -> dict[str, Progress]:
        """Takes note of everything in cron/. A new or rescheduled job owes nothing from before now."""
        now = self._mind.clock.now().timestamp()
        wanted = {job.path: job for job in (*jobs, *on_any_branch(self._mind, jobs))}
        present = wanted.keys() | {problem.path for problem in problems}
        with self._known() as known:
            for path, record in list(known.items()):
                gone, has_run = record["missing_since"], record["settled"] > record["first_seen"]
                if gone and path not in present and now - gone > (_ABSENCE_BORNE if has_run else _FILE_AWAITED):
                    del known[path]
                else:
                    record["missing_since"] = 0 if path in present else gone or now
            for job in wanted.values():
                old = known.get(job.path)
                if old and job.schedule.once and old["terms"].split(" paused")[0] == job.terms.split(" paused")[0]:
                    old["terms"] = job.terms  # a one-off that is resumed after its time is still owed
                progress = Progress(**old) if old and old["terms"] == job.terms else Progress(job.terms, now, now)
                known[job.path] = asdict(_by_this_clock(progress, now))
            return {job.path: Progress(**known[job.path]) for job in jobs}

    def begin(self, job: Job, moment: datetime) -> None:
        """A job that we wrote was first seen when it was asked for."""
        asked = moment.timestamp()
        with self._known() as known:
            known[job.path] = asdict(Progress(job.terms, asked, asked, missing_since=asked + _FILE_AWAITED))

    @contextmanager
    def edit(self, job: Job) -> Iterator[Progress]:
        now = self._mind.clock.now().timestamp()
        with self._known() as known:
            progress = Progress(**known[job.path]) if job.path in known else Progress(job.terms, now, now)
            yield progress
            known[job.path] = asdict(progress)

    def owed(self, job: Job, progress: Progress) -> list[datetime]:
        """The occurrences to run now. Those that the job's policy passes over are settled with them."""
        now = instant(self._mind.clock.now())
        if job.paused or now.timestamp() < progress.retry_at:
            return []
        count = MOST_CAUGHT_UP if job.catch_up == "all" else 1
        return job.schedule.latest(self._time(progress.settled), now, self._time(progress.first_seen), count)

    def upcoming(self, job: Job, progress: Progress, count: int = 3) -> list[datetime]:
        after = max(self._mind.clock.now().timestamp(), progress.settled)
        return [] if job.paused else job.schedule.upcoming(self._time(after), self._time(progress.first_seen), count)

    def spent(self, job: Job, progress: Progress) -> bool:
        """Nothing is owed and nothing is to come."""
        remaining = job.schedule.upcoming(self._time(progress.settled), self._time(progress.first_seen), 1)
        return not remaining and not job.paused

    def record(self, job: str, due: datetime | None, outcome: str, detail: str = "") -> None:
        """`detail` is our own wording, never the mind's text. `due` is None for a run by hand."""
        at, state = self._mind.clock.now().isoformat(timespec="seconds"), self._mind.state
        when = due and due.astimezone(self._mind.clock.zone).isoformat(timespec="seconds")
        state.append(_HISTORY, {"job": job, "at": at, "due": when, "outcome": outcome, "detail": detail})
        if (self._mind.state_dir / f"{_HISTORY}.jsonl").stat().st_size > _HISTORY_KEPT * 500:
            state.rewrite(_HISTORY, lambda records: records[-_HISTORY_KEPT:])

    def history(self) -> list[dict[str, Any]]:
        return self._mind.state.records(_HISTORY)

    @contextmanager
    def _known(self) -> Iterator[dict[str, Any]]:
        state = self._mind.state
        with state.edit(_STATE, {}) as known:
            if _STATE in state.damaged:
                state.damaged.remove(_STATE)
                # A one-off that had come would have been filed away, and the inbox takes none twice.
                for job in load_jobs(self._mind)[0]:
                    if job.do == "remind" and isinstance(job.schedule.rule, At):
                        since = min(job.schedule.rule.moment.timestamp() - 1, self._mind.clock.now().timestamp())
                        known.setdefault(job.path, asdict(Progress(job.terms, since, since)))
            yield known

    def _time(self, seconds: float) -> datetime:
        return datetime.fromtimestamp(seconds, self._mind.clock.zone)


def _by_this_clock(progress: Progress, now: float) -> Progress:
    """A clock that has gone back may be the right one, so the job starts afresh. If it returns, so does the progress."""
    if progress.settled > now + _CLOCK_SET_BACK:
        before = progress.set_back_from or [progress.first_seen, progress.settled]
        return Progress(progress.terms, now, now, set_back_from=before)
    if progress.set_back_from and progress.set_back_from[1] <= now:
        first_seen, settled = progress.set_back_from
        return replace(progress, first_seen=first_seen, settled=max(settled, progress.settled), set_back_from=None)
    return progress
