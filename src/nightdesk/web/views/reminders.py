"""Setting, moving, snoozing, pausing and cancelling reminders. With `preview`, a time is only read back."""

from nightdesk.agenda import reminders
from nightdesk.agenda.jobfiles import find_job, set_paused
from nightdesk.agenda.reminders import Planned
from nightdesk.agenda.schedules import At
from nightdesk.agenda.when.moving import read_move
from nightdesk.agenda.when.questions import Answers
from nightdesk.agenda.when.replies import as_a_time
from nightdesk.agenda.when.requests import read_said
from nightdesk.agenda.when.sentence import split_request
from nightdesk.errors import UsageError
from nightdesk.privacy.labels import Labelled, Origin
from nightdesk.privacy.secrets import mask
from nightdesk.store.markup import split_marks, tidy
from nightdesk.web.api_request import ApiRequest, Json
from nightdesk.web.asking import asking, phrase, unsaved

_NO_TIME = "I cannot read that as a time. Try “8:15”, “Friday at 7pm”, “an hour later” or “every weekday at 9”."


@asking
def add(request: ApiRequest, chosen: list[int]) -> Json:
    mind, now = request.mind, request.mind.clock.now()
    task, marked = split_marks(mask(tidy(phrase(request, "what"))))
    unread, said = ("", time) if (time := as_a_time(when := phrase(request, "when"))) else split_request(when)
    if unread:
        raise UsageError(f"I cannot read “{unread}” as a time. Try “tomorrow at 9” or “every Friday at 4pm”.")
    reading = read_said(task.strip(), said, now, Answers(chosen))
    planned = reminders.plan_reading(mind, unsaved(mind), reading, Labelled(task, bool(marked), Origin.OWNER), now)
    if request.flag("preview"):
        return _read_back(planned)
    with mind.change(f"Set {planned.job.name}") as change:
        reminders.save(mind, change, planned)
    return {"said": f"Set: {planned}.", "commit": change.commit}


@asking
def move(request: ApiRequest, chosen: list[int]) -> Json:
    mind, job = request.mind, find_job(request.mind, request.text("name"))
    to = read_move(phrase(request, "when"))
    if not to or to.rest.strip() not in ("", "to", "until"):
        raise UsageError(_NO_TIME)
    planned = reminders.plan_move(mind, unsaved(mind), job, to, chosen)
    if request.flag("preview"):
        return _read_back(planned)
    with mind.change(f"Move {job.name}") as change:
        reminders.move(mind, change, job, planned)
    return {"said": f"Moved: {planned}." + " It is still paused." * job.paused, "commit": change.commit}


@asking
def snooze(request: ApiRequest, chosen: list[int]) -> Json:
    mind, when, due = request.mind, phrase(request, "when", ""), request.desk.inbox.get(request.text("key"))
    if not due or not due.reminder:
        raise UsageError("That reminder is not in the inbox, so it cannot be snoozed.")
    if request.flag("preview"):
        return _read_back(reminders.plan_snooze(mind, unsaved(mind), when, chosen, due))
    with mind.change("Snooze a reminder") as change:
        planned = reminders.plan_snooze(mind, change, when, chosen, due)
        reminders.save(mind, change, planned)
    return {"said": f"Snoozed: {planned}."}


def change_job(request: ApiRequest) -> Json:
    mind, action = request.mind, request.choice("action", ("pause", "resume", "cancel"))
    job = find_job(mind, request.text("name"))
    with mind.change(f"{action.title()} {job.name}") as change:
        if action == "cancel":
            reminders.cancel(mind, change, job.name)
        else:
            set_paused(change, job, action == "pause")
    said = {"pause": "Paused.", "resume": "Resumed.", "cancel": "Cancelled."}[action]
    if action == "resume" and isinstance(job.schedule.rule, At) and job.schedule.rule.moment <= mind.clock.now():
        said += " Its time has passed, so it is due now."
    return {"said": said, "commit": change.commit}


def _read_back(planned: Planned) -> Json:
    when = str(planned).removeprefix(f"“{planned.job.text}” ")
    return {"said": f"{when[0].upper()}{when[1:]}."}
