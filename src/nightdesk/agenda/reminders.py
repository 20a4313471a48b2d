"""Setting, moving, snoozing and cancelling reminders and routines. Commands, the chat and a model's tool all come here."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from nightdesk.agenda.inbox import Delivery, Inbox
from nightdesk.agenda.jobfiles import drop_copies, find_job, free_path, header_for, job_file, set_schedule
from nightdesk.agenda.jobs import BUILT_INS, FOLDER, Job, marked_text, read_job
from nightdesk.agenda.runs import Runs
from nightdesk.agenda.schedules import At, Schedule, spell
from nightdesk.agenda.when.moving import Move, moved_schedule
from nightdesk.agenda.when.questions import Answers, Unclear
from nightdesk.agenda.when.requests import ReminderRequest, read_request
from nightdesk.errors import UsageError
from nightdesk.language.words import has_any
from nightdesk.privacy.labels import Labelled
from nightdesk.store.machines import is_shared, this_machine
from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change

USUAL_SNOOZE = "in 10 minutes"
ROUTINE_TOOLS = ("calendar", "show_list", "reminders", "search_memory")


@dataclass(frozen=True)
class Planned:
    """`job` is read back from `content`, so what the owner is told is what the file says."""

    job: Job
    text: Labelled
    content: str
    next: list[datetime]
    asked: datetime

    def to_json(self) -> dict[str, object]:
        return {"job": self.job.name, "path": self.job.path, "next": [moment.isoformat() for moment in self.next]}

    def __str__(self) -> str:
        first, schedule = self.next[0], self.job.schedule
        here = first.astimezone(self.asked.tzinfo)
        when = spell(first) + (f", which is {here:%A %H:%M} here" if here.utcoffset() != first.utcoffset() else "")
        if schedule.once:
            return f"“{self.job.text}” on {when}"
        later = "".join(f", then {moment:%a} {moment.day} {moment:%b %H:%M}" for moment in self.next[1:])
        return f"“{self.job.text}” {schedule.describe()}. First on {when}{later}"


def plan_reminder(mind: Mind, change: Change, request: Labelled, chosen: Sequence[int] = ()) -> Planned:
    """Reads "remind me ..." and writes nothing. Raises Unclear with a question."""
    now = mind.clock.now()
    return plan_reading(mind, change, read_request(request.text, now, chosen), request, now)


def plan_reading(
    mind: Mind, change: Change, reading: ReminderRequest, request: Labelled, read_at: datetime | None = None
) -> Planned:
    """A reminder for a task and a time that are already read. `request` gives it its label."""
    now = read_at or mind.clock.now()  # "in 1 second" may have passed since
    if not reading.task:
        raise Unclear("What should I remind you of? Say it with the time: “tomorrow at 9 to call the bank”.")
    # Something set for later today needs no second warning.
    far_off = reading.schedule.upcoming(now, now, 1)[0].date() != now.date()
    event = far_off and has_any(reading.task, "events_with_a_start")
    return _planned(mind, change, reading.schedule, replace(request, text=reading.task), now, event)


def plan_routine(mind: Mind, change: Change, reading: ReminderRequest, request: Labelled) -> Planned:
    """A job that puts the task to a model, which may read the calendar, the lists, the reminders and the memory."""
    if not reading.task:
        raise Unclear("What should I tell you then? For example: “every morning at 7 give me a summary”.")
    return _planned(mind, change, reading.schedule, replace(request, text=reading.task), mind.clock.now(), routine=True)


def for_group(mind: Mind, change: Change, planned: Planned, conversation: str) -> Planned:
    """The same reminder, to be delivered in a group."""
    return _planned(mind, change, planned.job.schedule, planned.text, planned.asked, conversation=conversation)


def next_time(mind: Mind, job: Job) -> datetime | None:
    """When the job is due, or would be if it were not paused. For a one-off, that may have passed."""
    if isinstance(job.schedule.rule, At):
        return job.schedule.rule.moment
    runs = Runs(mind)
    with runs.edit(job) as progress:
        return next(iter(runs.upcoming(replace(job, paused=False), progress, 1)), None)


def plan_move(mind: Mind, change: Change, job: Job, to: Move, chosen: Sequence[int] = ()) -> Planned:
    """Writes nothing. Raises Unclear."""
    now = mind.clock.now()
    schedule = moved_schedule(job.schedule, next_time(mind, job) or now, to, job.text, now, Answers(chosen))
    content = set_schedule(change.read(job.path), schedule)
    new = read_job(job.path, content, mind.clock.zone)
    if not (coming := new.schedule.upcoming(now, now)):
        raise Unclear("With that change it would never come again. When should it be?")
    return Planned(new, marked_text(mind, job), content, coming, now)


def move(mind: Mind, change: Change, job: Job, planned: Planned) -> None:
    """Rewrites the times in the job's own file, so that there is never a second job."""
    new, now = planned.job, planned.asked
    change.edit(job.path, lambda text: set_schedule(text, new.schedule))
    drop_copies(change, job)
    change.note(f"Move {job.name}")
    if new.terms != job.terms:
        Runs(mind).begin(new, now)


def plan_snooze(
    mind: Mind,
    change: Change,
    how_long: str,
    chosen: Sequence[int] = (),
    which: Delivery | None = None,
    group: str = "",
) -> Planned:
    """That reminder, or the owner's or group's last, once more. `how_long` is "20 minutes", "until 3pm" and the like."""
    last = which or next(
        (each for each in reversed(Inbox(mind).all()) if each.reminder and each.conversation == group), None
    )
    if not last:
        raise UsageError("No reminder has come yet, so there is nothing to snooze.")
    words = re.sub(r"^(?:it|that|this)\b ?", "", how_long.strip(" .!").lower())
    words = re.sub(
        r"^(?:until|till?|to) (?=\d\d?(?:[:.]\d\d)?$)", "at ", re.sub(r"^(?:for )?(\d+)$", r"\1 minutes", words)
    )
    words = re.sub(r"^(?:until|till?|to) ", "", re.sub(r"^(?:for |by |(?=\d+ ?[mhdw]|an? |half an))", "in ", words))
    now = mind.clock.now()
    try:
        reading = read_request(words or USUAL_SNOOZE, now, chosen)
    except Unclear as question:
        if question.options or not re.search(r"(?:minute|hour|day|week)s?$", words):
            raise
        reading = read_request(f"in {words}", now, chosen)
    if reading.task or not reading.schedule.once:
        raise Unclear("Until when? For example: “snooze 20 minutes”, “snooze until tomorrow at 9”.")
    change.after(lambda: Inbox(mind).mark_read([last]))
    return _planned(mind, change, reading.schedule, last.text, now, event=False, conversation=last.conversation)


def save(mind: Mind, change: Change, planned: Planned) -> None:
    def create(existing: str) -> str:
        if existing and existing != planned.content:
            raise UsageError(f"{planned.job.path} was written by something else just now. Please ask again.")
        return planned.content

    change.edit(planned.job.path, create)
    # Noted before the file exists, so that no kill can leave a reminder that was never seen.
    Runs(mind).begin(planned.job, planned.asked)


def cancel(mind: Mind, change: Change, name: str) -> Job:
    """Deletes the reminder or routine of this name."""
    if (job := find_job(mind, name)).do in BUILT_INS:
        raise UsageError(f"{job.name} is built in. `nightdesk cron pause {job.name}` stops it.")
    change.delete(job.path)
    drop_copies(change, job)
    return job


def _planned(
    mind: Mind,
    change: Change,
    schedule: Schedule,
    text: Labelled,
    now: datetime,
    event: bool = False,
    routine: bool = False,
    conversation: str = "",
) -> Planned:
    header = header_for(schedule) | {"do": "prompt" if routine else "remind"}
    if routine:
        header["tools"] = list(ROUTINE_TOOLS)
    elif conversation:
        header["conversation"] = conversation
    elif event != schedule.once:
        header["event"] = event
    # Named by its time, because a name stays in git's history and in run state after its words are forgotten.
    stem = f"{'routine' if routine else 'remind'}-{schedule.upcoming(now, now, 1)[0]:%m%d-%H%M}"
    stem += f"-{conversation}" * bool(conversation)  # or a number at its end would tell of the owner's reminders
    if is_shared(mind):
        header["machine"] = this_machine(mind)
        stem += f"-{this_machine(mind)[-4:]}"  # or two machines could each make a file of that name
    path, content = free_path(change, FOLDER, stem), job_file(header, text)
    job = read_job(path, content, mind.clock.zone)
    return Planned(job, text, content, job.schedule.upcoming(now, now), now)
