"""Every job with its next times, and everything in cron/ that will not run."""

from dataclasses import dataclass
from datetime import datetime
from textwrap import shorten

from nightdesk.agenda.jobs import BUILT_INS, Job, load_jobs
from nightdesk.agenda.other_branches import reminders_elsewhere
from nightdesk.agenda.runs import Runs
from nightdesk.store.machines import runs_here
from nightdesk.store.mind import Mind
from nightdesk.store.records import Problem


@dataclass(frozen=True)
class Row:
    job: Job
    next: list[datetime]
    state: str
    failing: bool

    @property
    def about(self) -> str:
        what = "" if self.job.do in BUILT_INS else f": {shorten(self.job.text, 60, placeholder=' …')}"
        return f"{'FAILING; ' * self.failing}{self.job.schedule.describe()}{what}"

    def to_json(self) -> dict[str, object]:
        job, times = self.job, [moment.isoformat() for moment in self.next]
        known = {"name": job.name, "path": job.path, "next": times, "do": job.do, "text": job.text}
        return known | {"paused": job.paused, "machine": job.machine, "failing": self.failing}


def overview(mind: Mind) -> tuple[list[Row], list[Problem]]:
    jobs, problems = load_jobs(mind)
    runs, rows = Runs(mind), []
    seen = runs.see(jobs, problems)
    for job in jobs:
        progress = seen[job.path]
        coming = runs.upcoming(job, progress)
        if job.paused or not runs_here(mind, job.machine):
            state = "paused" if job.paused else f"on {job.machine or 'the main machine'}"
        elif runs.owed(job, progress) and job.do not in BUILT_INS:
            state = "due now"
        elif coming:
            state = f"{coming[0].astimezone(mind.clock.zone):%a %Y-%m-%d %H:%M}"
        else:
            state = "finished" if runs.spent(job, progress) else "to be retried"
        if state == "finished" and progress.settled == progress.first_seen:
            problems.append(
                Problem(job.path, 1, "its time had passed when it was first seen; change it, or delete the file")
            )
        rows.append(Row(job, coming, state, progress.failing))
    for path, (branch, there) in reminders_elsewhere(mind).items():
        what = "set or changed" if there else "cancelled or filed away"
        problems.append(Problem(path, 1, f"it was {what} on the git branch {branch}, which holds here too; merge that"))
    return sorted(rows, key=lambda row: (row.job.do in BUILT_INS, row.next[0].timestamp() if row.next else 0)), problems
