"""Reminders, jobs and the inbox."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from nightdesk.cli.call import Call, Commands
from nightdesk.errors import Finding, UsageError
from nightdesk.notices import warn

if TYPE_CHECKING:
    from nightdesk.agenda.jobs import Job
    from nightdesk.agenda.reminders import Planned
    from nightdesk.desk import Desk
    from nightdesk.store.writing import Change

T = TypeVar("T")
_HISTORY_SHOWN = 30


def register(commands: Commands) -> None:
    parser = commands.add("remind", "Set a reminder from plain words", remind)
    parser.add_argument("text", metavar="TEXT", nargs="+", help='such as "on Thursday at 9 to call the bank"')
    parser.add_argument("--dry-run", action="store_true", help="show the times, and write nothing")
    parser = commands.add("snooze", "Have the last reminder again later", snooze)
    parser.add_argument("text", metavar="WHEN", nargs="*", help='such as "20m" or "until 3pm"; by default 10 minutes')
    parser = commands.add("cancel", "Delete a reminder or prompt job", cancel)
    parser.add_argument("text", metavar="TEXT", nargs="+", help="its name, or some of its words")
    parser = commands.add("inbox", "Show what jobs have delivered", inbox)
    parser.add_argument("--all", action="store_true", help="read messages too; marks nothing as read")
    parser = commands.add("cron", "List, run, move, pause or resume jobs, or show their history", cron)
    parser.add_argument(
        "action", nargs="?", choices=("list", "run", "move", "pause", "resume", "history"), default="list"
    )
    parser.add_argument("name", metavar="NAME", nargs="?", help="the job file's stem, or some of a reminder's words")
    parser.add_argument("when", metavar="WHEN", nargs="*", help='for move: such as "Sunday 7pm" or "an hour later"')


def remind(call: Call) -> int:
    from nightdesk.agenda.reminders import plan_reminder
    from nightdesk.privacy.labels import Labelled, Origin
    from nightdesk.store.markup import split_marks, tidy

    status = 0
    for line in call.texts(call.args.text):
        text, marked = split_marks(tidy(line))
        request = Labelled(text, bool(marked), Origin.OWNER)
        try:
            with call.mind.change("Set a reminder") as change:
                planned = _asking(call, lambda chosen: plan_reminder(call.mind, change, request, chosen))  # noqa: B023
                if not call.args.dry_run:
                    _save(call, change, planned)
        except UsageError as question:
            if call.args.text != ["-"]:
                raise
            call.emit(
                {"job": None, "path": None, "next": [], "question": str(question)}, " ".join(str(question).split())
            )
            status = question.exit_status
            continue
        call.emit(
            planned.to_json(), f"{'Would be set' if call.args.dry_run else 'Set'}: {planned}. ({planned.job.path})"
        )
    return status


def snooze(call: Call) -> None:
    from nightdesk.agenda.reminders import plan_snooze

    with call.mind.change("Snooze a reminder") as change:
        planned = _asking(call, lambda chosen: plan_snooze(call.mind, change, " ".join(call.args.text), chosen))
        _save(call, change, planned)
    call.emit(planned.to_json(), f"Snoozed: {planned}.")


def cancel(call: Call) -> None:
    from nightdesk.agenda import reminders

    with call.mind.change("Cancel a job") as change:
        job = reminders.cancel(call.mind, change, _named_job(call, " ".join(call.args.text), built_in=False).name)
        change.subject = f"Cancel {job.name}"
    call.emit({"job": job.name, "path": job.path}, f"Cancelled: “{job.text}”. `nightdesk undo` brings it back.")


def inbox(call: Call) -> None:
    messages = call.desk.inbox.all() if call.args.all else call.desk.inbox.unread()
    call.emit(
        {"messages": [message.to_json() for message in messages]},
        "\n".join(map(str, messages)) or "Nothing is waiting.",
    )
    if not call.args.all:
        call.desk.inbox.mark_read(messages)


def cron(call: Call) -> None:
    from nightdesk.agenda.jobfiles import set_paused

    action, name = call.args.action, call.args.name
    if action in ("list", "history"):
        return _list(call) if action == "list" else _history(call)
    if not name:
        raise UsageError(f"Name the job to {action}. `nightdesk cron list` shows their names.")
    if action == "move":
        return _move(call, _named_job(call, name), " ".join(call.args.when))
    job = _named_job(call, " ".join([name, *call.args.when]))
    if action == "run":
        from nightdesk.scheduler.delivery import announce
        from nightdesk.scheduler.running_jobs import run_by_hand

        summary = run_by_hand(call.desk, job)
        announce(call.desk)
        return call.emit({"job": job.name, "summary": summary}, f"{job.name}: {summary}")
    with call.mind.change(f"{action.title()} {job.name}") as change:
        set_paused(change, job, action == "pause")
    from nightdesk.agenda.overview import overview

    overview(call.mind)  # a resumed job counts from this moment
    return call.emit({"job": job.name, "paused": action == "pause"}, f"{action.title()}d {job.name}.")


def findings(desk: Desk) -> list[Finding]:
    from nightdesk.agenda import calendars
    from nightdesk.agenda.overview import overview
    from nightdesk.agenda.presence import NO_SCHEDULER, scheduler_is_running
    from nightdesk.scheduler import alerts
    from nightdesk.scheduler.heartbeat import has_model
    from nightdesk.scheduler.heartbeat_items import read_items

    rows, problems = overview(desk.mind)
    calendars.refresh(desk.mind, None)
    faults = [str(problem) for problem in problems] + calendars.problems(desk.mind) + alerts.disk_problems(desk.mind)
    faults += [f"The job {row.job.name} keeps failing. See `nightdesk cron history`." for row in rows if row.failing]
    if not has_model(desk.mind) and any(not item.check for item in read_items(desk.mind)):
        faults.append("HEARTBEAT.md has items that need a model, and there is none. Set `models.local`.")
    scheduler = "A scheduler is running." if scheduler_is_running(desk.mind) else NO_SCHEDULER
    return [Finding(True, f"Jobs: {len(rows)}. {scheduler}"), *(Finding(False, fault) for fault in faults)]


def _named_job(call: Call, words: str, built_in: bool = True) -> Job:
    from nightdesk.agenda.jobfiles import find_job
    from nightdesk.agenda.jobs import BUILT_INS, FOLDER
    from nightdesk.agenda.when.questions import Answers
    from nightdesk.tools.reminder_choice import find_reminder, set_jobs
    from nightdesk.tools.tool import NothingFits

    try:
        job = find_job(call.mind, words)
        if built_in or job.do not in BUILT_INS:
            return job
    except UsageError as error:
        if str(error).startswith(FOLDER):  # the file is there, but broken
            raise
    mind, jobs = call.mind, set_jobs(call.mind)
    try:
        return _asking(
            call, lambda chosen: find_reminder(mind, jobs, lambda: call.desk.encoder, words, Answers(chosen))
        )
    except NothingFits:
        raise UsageError(
            f"There is no job called {words!r}. No reminder matches that. `nightdesk cron list` shows them all."
        ) from None


def _move(call: Call, job: Job, when: str) -> None:
    from nightdesk.agenda import reminders
    from nightdesk.agenda.when.moving import read_move

    to = read_move(when)
    if not to or to.rest.strip() not in ("", "to", "until"):
        raise UsageError(f"Say when to move it to, such as: nightdesk cron move {job.name} Sunday 7pm")
    with call.mind.change(f"Move {job.name}") as change:
        planned = _asking(call, lambda chosen: reminders.plan_move(call.mind, change, job, to, chosen))
        reminders.move(call.mind, change, job, planned)
    call.emit(planned.to_json(), f"Moved: {planned}." + " It is still paused." * job.paused)


def _list(call: Call) -> None:
    from nightdesk.agenda.overview import overview

    rows, problems = overview(call.mind)
    data = {
        "jobs": [row.to_json() for row in rows],
        "problems": [{"path": each.path, "line": each.line, "message": each.message} for each in problems],
    }
    width = max((len(row.job.name) for row in rows), default=0)
    lines = [f"{row.job.name:<{width}}  {row.state:<21}  {row.about}" for row in rows]
    call.emit(data, "\n".join([*lines, *(f"Problem: {problem}" for problem in problems)]) or "cron/ holds no jobs.")


def _history(call: Call) -> None:
    from nightdesk.agenda.runs import Runs

    runs = [run for run in Runs(call.mind).history() if call.args.name in (None, run["job"])]
    lines = [
        f"{run['at'][:16].replace('T', ' ')}  {run['job']}: {run['outcome']}. {run['detail']}".strip() for run in runs
    ]
    call.emit({"runs": runs}, "\n".join(lines[-_HISTORY_SHOWN:]) or "No runs are recorded.")


def _save(call: Call, change: Change, planned: Planned) -> None:
    from nightdesk.agenda.presence import NO_SCHEDULER, scheduler_is_running
    from nightdesk.agenda.reminders import save

    save(call.mind, change, planned)
    change.note(f"Set {planned.job.name}")
    if not scheduler_is_running(call.mind):
        change.after(lambda: warn(NO_SCHEDULER))


def _asking(call: Call, attempt: Callable[[list[int]], T]) -> T:
    """At a terminal, a question with options is put to the owner. Elsewhere it ends the command."""
    from nightdesk.agenda.when.questions import Unclear

    chosen: list[int] = []
    while True:
        try:
            return attempt(chosen)
        except Unclear as question:
            if not question.options or not call.interactive:
                raise
            numbers = [str(number + 1) for number in range(len(question.options))]
            if (typed := call.read_line(f"{question}\nIts number: ")) not in numbers:
                raise UsageError("That is none of them, so nothing was changed.") from None
            chosen.append(numbers.index(typed))
