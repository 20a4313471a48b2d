"""What the reminder tools do. The patterns in chat call the same functions."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from datetime import datetime, timedelta

from nightdesk.agenda import reminders
from nightdesk.agenda.jobfiles import set_paused, set_schedule, staged_job
from nightdesk.agenda.jobs import Job, marked_text
from nightdesk.agenda.period_days import DAY_FACTS
from nightdesk.agenda.periods import Period, find_period, midnight
from nightdesk.agenda.presence import NO_SCHEDULER, scheduler_is_running
from nightdesk.agenda.runs import Runs
from nightdesk.agenda.schedules import Cron, spell
from nightdesk.agenda.when.moving import read_move
from nightdesk.agenda.when.questions import Answers, Unclear
from nightdesk.agenda.when.replies import as_a_time, read_time
from nightdesk.agenda.when.requests import ReminderRequest, read_said
from nightdesk.agenda.when.sentence import split_request, times_in
from nightdesk.errors import UsageError
from nightdesk.language.text import clip
from nightdesk.privacy.labels import Labelled, derive, fixed, kept_private
from nightdesk.tools.audience import left_behind
from nightdesk.tools.group_reminders import check_pace, for_the_group
from nightdesk.tools.reminder_choice import NO_MATCH, find_reminder, jobs_in_view, judged_text, naming_words
from nightdesk.tools.tool import Context, NothingFits, Topic

ACTIONS = ("move", "pause", "resume", "cancel")
_MOST_LISTED = 40
_ALL = re.compile(r"\b(?:all|both)(?: of)?(?: my| the)? reminders\b", re.I)


def set_reminder(context: Context, when: str, task: str) -> Labelled:
    task = re.sub(r"(?i)^(?:remind me )?to ", "", task.strip())
    with _taking_a_time_next(context, f"remind me {when if as_a_time(when) else ''} to {task}"):
        reading = _reading(context, when, task)
    return save(context, reminders.plan_reading(context.desk.mind, context.change, reading, context.derived(task)))


def set_routine(context: Context, when: str, request: str) -> Labelled:
    if not times_in(when) and not as_a_time(when):
        raise NothingFits("A routine needs a time, such as “every morning at 7”.")
    reading = _reading(context, when, request.strip())
    if re.fullmatch(r"(?i)\w+ me\W*", reading.task):
        raise NothingFits("A routine needs a request, such as “give me a summary”.")
    return save(context, reminders.plan_routine(context.desk.mind, context.change, reading, context.derived(request)))


def await_answer(context: Context, request: Labelled, options: Sequence[str] = ()) -> None:
    """Keeps the request, so that the next message may complete it."""
    asked = {"chosen": list(context.chosen), "options": list(options), "at": context.change.clock.now().timestamp()}
    context.conversation.open_question = [request.to_json() | asked]


@contextmanager
def _taking_a_time_next(context: Context, request: str) -> Iterator[None]:
    """If a tool has to ask "when?", a bare time in the next message answers it."""
    try:
        yield
    except Unclear as question:
        if not question.options and (context.group or (context.by_owner and not context.has_read_outside)):
            await_answer(context, context.derived(" ".join(request.split())))
        raise


def _reading(context: Context, when: str, task: str) -> ReminderRequest:
    """The time comes from `when` alone. If `task` says it again, it is left out there."""
    said = read_time(when)
    with suppress(Unclear):
        rest, again = split_request(task)
        if (rest or not task) and again.main and all(said.main.get(key) == value for key, value in again.main.items()):
            task = rest
    return read_said(task, said, context.change.clock.now(), Answers(context.chosen))


def save(context: Context, planned: reminders.Planned) -> Labelled:
    mind, is_routine = context.desk.mind, planned.job.do == "prompt"
    planned = for_the_group(context, planned) if context.group else planned
    reminders.save(mind, context.change, planned)
    context.change.note(f"Set {planned.job.name}")
    receipt = _did(context, planned.job, f"I will {_verb(planned.job)}: {planned}.", planned.text)
    if not context.by_guest and not scheduler_is_running(mind):
        context.change.after(lambda: context.doings.notes.append(NO_SCHEDULER))
    if is_routine and mind.settings.models.engine == "none":
        context.change.after(lambda: context.doings.notes.append("A routine needs a model. Set `models.local`."))
    return receipt


def edit(context: Context, action: str, which: str, when: str = "", sure: bool = False) -> Labelled:
    """`which` and `when` may each be the owner's whole message. With `sure`, only a match of every word counts."""
    if action not in ACTIONS:
        raise UsageError(f"`action` must be one of {', '.join(ACTIONS)}.")
    mind = context.desk.mind
    topic = context.conversation.topic_name("reminder")
    if action == "move":
        words, when = which, when or which
        with suppress(Unclear):  # asked below, once it is known that a reminder is meant
            inside = read_move(words)
            # A separate `which` such as "tomorrow at 4" describes the reminder, and is no new time.
            if inside and (when == words or re.search(r"\b(?:to|it|that) $", inside.rest.rstrip() + " ")):
                which = inside.rest
    elif _ALL.search(which) and not naming_words(which) and not re.search(r"\d|day|morrow|night|week", which + when):
        return _edit_all(context, action)
    if (
        not topic
        and context.conversation.topic
        and not naming_words(which)
        and not re.search(r"(?i)remind|routine|alarm|timer", which)
    ):
        raise NothingFits(NO_MATCH)  # "that" is an event or an item
    answers, jobs = Answers(context.chosen), jobs_in_view(context)
    try:
        job = find_reminder(mind, jobs, lambda: context.desk.encoder, which, answers, topic, action == "resume", sure)
    except Unclear:
        # The question quotes reminders.
        context.view.seen += [_quoted(context, job) for job in jobs] if context.group else [kept_private(fixed(""))]
        raise
    if action != "move":
        days = None if action == "resume" else _days_to_skip(context, action, job, which, when)
        return _skip(context, job, days) if days else _edit_one(context, action, job)
    context.conversation.topic = Topic("reminder", job.name)  # so that the answer to a question finds it
    with _taking_a_time_next(context, "move it"):
        if not (to := read_move(when)):
            raise Unclear("To when should I move it? For example: “Sunday at 7pm”.")
        planned = reminders.plan_move(mind, context.change, job, to, answers.left)
    if context.group:
        check_pace(planned)
    reminders.move(mind, context.change, job, planned)
    still = " It is still paused." * job.paused
    return _did(context, job, f"Moved. I will {_verb(job)}: {planned}.{still}", _quoted(context, job))


def _days_to_skip(context: Context, action: str, job: Job, which: str, when: str) -> Period | None:
    """The days that a pause or a cancelling is limited to. None if it is for good."""
    now, words = context.change.clock.now(), when or which
    if not (period := find_period(words, now, "ahead")):
        if when and action == "pause" and times_in(when):
            raise UsageError("Nothing was changed. Give the day on which it should come again: “until Friday”.")
        return None
    is_until = bool(re.search(r"(?i)\b(?:until|till)\b", words))
    if job.schedule.once:
        if is_until and action == "pause":
            raise UsageError("That reminder comes only once, so I cannot pause it until a set time. Move it instead.")
        return None
    days, own = period.facts.keys() & DAY_FACTS, find_period(job.text, now, "ahead")
    # "My Thursday reminder" and "the one to plan tomorrow" only say which is meant.
    describes = (days == {"weekdays"} and "which" not in period.facts) or (own and own.facts == period.facts)
    if not is_until and (not days or (describes and not when)):
        return None
    if (due := reminders.next_time(context.desk.mind, job)) and due < period.start:
        raise UsageError(
            f"Nothing was changed: I can skip only the next times, and it comes before that, on {spell(due)}."
        )
    if not is_until and re.search(r"(?i)\b(?:from|after|starting) (?!.*\b(?:to|through)\b)", words):
        return None
    if is_until and period.is_whole_days:  # it comes again on the day that is named
        period = replace(period, end=midnight(period.last_day, now))
    if due and due >= period.end:
        raise UsageError(f"Nothing was changed: it does not come until {spell(due)} anyway.")
    return period


def _skip(context: Context, job: Job, days: Period) -> Labelled:
    """The job starts again after these days."""
    mind, text = context.desk.mind, _quoted(context, job)
    with Runs(mind).edit(job) as progress:
        seen = datetime.fromtimestamp(progress.first_seen, days.end.tzinfo)
    if not (coming := job.schedule.upcoming(days.end - timedelta(seconds=1), seen, 1)):
        raise UsageError("Nothing was changed: it would never come again after that. Cancel it instead.")
    # An interval counts from its start, so that has to be one of its times.
    start = days.end.astimezone(job.schedule.zone) if isinstance(job.schedule.rule, Cron) else coming[0]
    context.change.edit(job.path, lambda old: set_schedule(old, replace(job.schedule, start=start)))
    set_paused(context.change, job, False)
    Runs(mind).begin(staged_job(mind, context.change, job.path), mind.clock.now())
    context.change.note(f"Skip {job.name}")
    return _did(context, job, f"Skipping “{job.text}” for now. It comes again on {spell(coming[0])}.", text)


def _edit_all(context: Context, action: str) -> Labelled:
    if not (jobs := [job for job in jobs_in_view(context) if job.do == "remind"]):
        raise NothingFits("No reminders are set.")
    receipts = [_edit_one(context, action, job) for job in jobs]
    context.conversation.topic = None
    return derive("\n".join(receipt.text for receipt in receipts), *receipts)


def _edit_one(context: Context, action: str, job: Job) -> Labelled:
    mind, text = context.desk.mind, _quoted(context, job)
    context.change.note(f"{action.title()} {job.name}")
    if action == "cancel":
        reminders.cancel(mind, context.change, job.name)
        return _did(context, job, f"Cancelled: “{job.text}”", text)
    start = job.schedule.start
    if action == "resume" and isinstance(job.schedule.rule, Cron) and start and start > mind.clock.now():
        job = replace(job, paused=True, schedule=replace(job.schedule, start=None))
        schedule = job.schedule
        context.change.edit(job.path, lambda old: set_schedule(old, schedule))
    if job.paused == (action == "pause"):
        return _did(context, job, f"“{job.text}” is {'already' if job.paused else 'not'} paused.", text)
    set_paused(context.change, job, action == "pause")
    if action == "pause":
        return _did(context, job, f"Paused until you resume it: “{job.text}”", text)
    if not job.schedule.once:
        job = staged_job(mind, context.change, job.path)
        Runs(mind).begin(job, mind.clock.now())
    return _did(context, job, f"Resumed: “{job.text}”, {_when(context, job)}.", text)


def listing(context: Context) -> Labelled:
    if not (jobs := jobs_in_view(context)):
        return fixed("No reminders are set.")
    count = len(jobs)
    if context.view.discreet and not context.group:
        jobs = [job for job in jobs if not _quoted(context, job).private]
    shown = jobs[:_MOST_LISTED]
    lines = [
        f"- {_when(context, job)}: {clip(job.text, 200)}{' (routine)' * (job.do == 'prompt')}{' (paused)' * job.paused}"
        for job in shown
    ]
    if len(jobs) > len(shown):
        lines.append(f"And {len(jobs) - len(shown)} later ones, which `nightdesk cron list` shows.")
    lines += left_behind(count - len(jobs), "reminder")
    if len(jobs) == 1:
        context.conversation.topic = Topic("reminder", jobs[0].name)
    return derive("\n".join(lines), *(_quoted(context, job) for job in shown))


def _when(context: Context, job: Job) -> str:
    if not (due := reminders.next_time(context.desk.mind, job)):
        return "finished"
    if job.schedule.once:
        return spell(due) + " (overdue)" * (due <= context.change.clock.now())
    return f"{job.schedule.describe()}, next on {spell(due)}"


def _verb(job: Job) -> str:
    return "answer" if job.do == "prompt" else "remind this group" if job.conversation else "remind you"


def _quoted(context: Context, job: Job) -> Labelled:
    """A reminder's text may have been written by hand, and judged by nobody, so it counts as private.

    Where that would keep the answer from the owner, it is judged instead.
    """
    desk = context.desk
    if not (desk.mind.root / job.path).exists():  # this turn has set it
        return context.derived(job.text)
    if (context.view.discreet or context.group) and desk.mind.document(job.path).entries:
        return judged_text(desk, job)
    return kept_private(marked_text(desk.mind, job))


def _did(context: Context, job: Job, words: str, text: Labelled) -> Labelled:
    receipt = derive(words, text)
    context.view.seen.append(text)
    context.conversation.topic = Topic("reminder", job.name)
    if not context.group:  # the bulletin joins the owner's prompts
        context.change.after(lambda: context.desk.bulletin.post("chat", receipt))
    context.conversation.open_question = []
    return context.did(receipt)
