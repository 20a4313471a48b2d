"""Runs what is due, once. Code decides what that is, and imports nothing heavy to find out."""

from dataclasses import dataclass, field

from nightdesk.agenda.jobs import FOLDER, Job, load_jobs
from nightdesk.agenda.other_branches import on_any_branch
from nightdesk.agenda.runs import Runs
from nightdesk.desk import Desk
from nightdesk.privacy.labels import fixed
from nightdesk.scheduler import actions, chores, delivery
from nightdesk.scheduler.running_jobs import RunResult, file_away_spent, run_if_due, settle_if_idle
from nightdesk.store.machines import copied_from, runs_here
from nightdesk.store.mind import Mind
from nightdesk.store.records import Problem


@dataclass
class TickResult:
    ran: list[RunResult] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    waiting: list[Job] = field(default_factory=list)  # due, and too slow for the quick part
    may_sleep: bool = False
    next_due: float | None = None


def tick(desk: Desk) -> TickResult:
    ticked = quick_part(desk)
    delivery.send_out(desk)
    ticked.ran += slow_part(desk, ticked)
    return ticked


def quick_part(desk: Desk) -> TickResult:
    """Delivers reminders, and finds out whether anything else has work to do."""
    mind, runs = desk.mind, Runs(desk.mind)
    mind.recover_held(wait=False)
    jobs, problems = load_jobs(mind)
    jobs = on_any_branch(mind, jobs)
    progress = runs.see(jobs, problems)
    _tell_if_copied(desk)
    ours = [job for job in jobs if not job.paused and runs_here(mind, job.machine)]
    owed = {job.path: runs.owed(job, progress[job.path]) for job in ours}
    due = sorted((job for job in ours if owed[job.path]), key=lambda job: (job.do != "prompt", owed[job.path][0]))
    ticked = TickResult(problems=problems, may_sleep=any(job.do == "sleep" for job in ours))
    ticked.ran = [ran for job in due if job.do == "remind" for ran in run_if_due(desk, job)]
    delivery.show_on_desktop(mind, desk.inbox)
    if obstacle := mind.branches.obstacle():  # the other jobs stay owed
        ticked.problems.append(Problem(FOLDER, 0, f"only reminders run, since {obstacle}"))
        due = []
    slow = [job for job in due if job.do != "remind" and not settle_if_idle(mind, desk.inbox, job, owed[job.path][-1])]
    ticked.waiting = [job for job in slow if not actions.waits_for_a_pause(mind, job)]
    coming = {job.path: runs.upcoming(job, progress[job.path], 1) for job in ours}
    if not obstacle and not mind.git.unfinished():
        file_away_spent(mind, [job for job in ours if job.schedule.once and not (coming[job.path] or job.elsewhere)])
    ticked.next_due = min((times[0].timestamp() for times in coming.values() if times), default=None)
    return ticked


def _tell_if_copied(desk: Desk) -> None:
    """The copy may be meant to take the original's place, and then nothing would run its jobs."""
    if (original := copied_from(desk.mind)) and not desk.inbox.get(key := f"copied-from:{original}"):
        advice = f"This mind is a copy of that on {original}, which goes on running its jobs. To run them here instead, use `nightdesk sync --take-jobs`."
        desk.inbox.deliver("health", fixed(advice), key=key)


def has_slow_work(mind: Mind, ticked: TickResult) -> bool:
    return bool(ticked.waiting or chores.due(mind, ticked.may_sleep)) and not mind.branches.obstacle()


def slow_part(desk: Desk, ticked: TickResult) -> list[RunResult]:
    """Runs the jobs that the quick part left waiting, then the chores."""
    if not has_slow_work(desk.mind, ticked):
        return []
    from nightdesk.scheduler.giving_way import giving_way

    ran: list[RunResult] = []
    with giving_way(desk) as job_desk:
        for job in ticked.waiting:
            ran += run_if_due(job_desk, job)
            delivery.announce(desk)
        return ran + chores.run_due(job_desk, ticked.may_sleep)
