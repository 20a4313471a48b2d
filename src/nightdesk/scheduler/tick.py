"""Runs what is due, once. Code decides what that is, and imports nothing heavy to find out."""

from dataclasses import dataclass, field

from nightdesk.agenda.jobs import Job, load_jobs
from nightdesk.agenda.runs import Runs
from nightdesk.desk import Desk
from nightdesk.scheduler import chores, delivery
from nightdesk.scheduler.claims import Ran, claim, file_away_spent, needs_running
from nightdesk.store.machines import runs_here
from nightdesk.store.records import Problem


@dataclass
class Ticked:
    ran: list[Ran] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    waiting: list[Job] = field(default_factory=list)  # due, and too slow for the quick part
    may_sleep: bool = False
    next_due: float | None = None


def tick(desk: Desk) -> Ticked:
    ticked = quick_part(desk)
    delivery.send_out(desk)
    ticked.ran += slow_part(desk, ticked)
    return ticked


def quick_part(desk: Desk) -> Ticked:
    """Delivers reminders, and finds out whether anything else has work to do."""
    mind, runs = desk.mind, Runs(desk.mind)
    jobs, problems = load_jobs(mind)
    progress = runs.see(jobs, problems)
    ours = [job for job in jobs if not job.paused and runs_here(mind, job.machine)]
    owed = {job.path: runs.owed(job, progress[job.path]) for job in ours}
    due = sorted((job for job in ours if owed[job.path]), key=lambda job: (job.do != "prompt", owed[job.path][0]))
    ticked = Ticked(problems=problems, may_sleep=any(job.do == "sleep" for job in ours))
    ticked.ran = [ran for job in due if job.do == "remind" for ran in claim(desk, job)]
    delivery.show_on_desktop(desk)
    ticked.waiting = [job for job in due if job.do != "remind" and needs_running(desk, job, owed[job.path][-1])]
    coming = {job.path: runs.upcoming(job, progress[job.path], 1) for job in ours}
    file_away_spent(desk, [job for job in ours if job.schedule.once and not coming[job.path]])
    ticked.next_due = min((times[0].timestamp() for times in coming.values() if times), default=None)
    return ticked


def has_slow_work(desk: Desk, ticked: Ticked) -> bool:
    return bool(ticked.waiting or chores.due(desk.mind, ticked.may_sleep))


def slow_part(desk: Desk, ticked: Ticked) -> list[Ran]:
    if not has_slow_work(desk, ticked):
        return []
    from nightdesk.scheduler.giving_way import giving_way

    ran: list[Ran] = []
    with giving_way(desk):
        for job in ticked.waiting:
            ran += claim(desk, job)
            delivery.announce(desk)
        return ran + chores.run_due(desk, ticked.may_sleep)
