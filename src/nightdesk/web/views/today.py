"""Today: the brief, the inbox, requests for approval and the coming jobs."""

import re
from collections.abc import Sequence

from nightdesk.agenda import calendars, reminders
from nightdesk.agenda.inbox import Delivery
from nightdesk.agenda.jobfiles import find_job, set_paused
from nightdesk.agenda.jobs import BUILT_INS
from nightdesk.agenda.overview import Row, overview
from nightdesk.errors import UsageError
from nightdesk.language.text import clip
from nightdesk.prompting.brief import morning_brief
from nightdesk.web.api_request import ApiRequest, Json
from nightdesk.web.prose import prose
from nightdesk.web.shared_json import question_json
from nightdesk.web.views.chat import ANSWERS

_MESSAGES_A_PAGE = 8
_MOST_POPPED_UP = 3
# Markdown would take the title of a digest's next section for more of the bullet above it.
_TITLE_AFTER_A_LIST = re.compile(r"^(- .*\n)(?=[^\s-])", re.M)


def today(request: ApiRequest) -> Json:
    mind, brief = request.mind, morning_brief(request.desk)
    rows, problems = overview(mind)
    return {
        "brief": _sections(brief.text if brief else ""),
        "approvals": [
            question_json(row["id"], row["kind"], row["detail"]) | {"answer": row["answer"]}
            for row in request.desk.approvals.listed()
        ],
        "jobs": [_job_json(request, row) for row in rows],
        "problems": [*map(str, problems), *calendars.problems(mind)],
    }


def inbox(request: ApiRequest) -> Json:
    unread_first = sorted(request.desk.inbox.all(), key=lambda message: (message.read, -message.delivered.timestamp()))
    messages, following = request.page(unread_first, _MESSAGES_A_PAGE)
    return {"items": _messages_json(request, messages), "next": following}


def pulse(request: ApiRequest) -> Json:
    """Asked every few seconds. A message stays unread until the owner dismisses it: a tab may be open and unseen."""
    unread = request.desk.inbox.unread()
    due = [message for message in unread if message.reminder]
    return {
        "now": request.mind.clock.now(),
        "unread": len(unread),
        "reminders": _messages_json(request, due[-_MOST_POPPED_UP:]),
    }


def mark_read(request: ApiRequest) -> None:
    if message := request.desk.inbox.get(request.text("key")):
        request.desk.inbox.mark_read([message])


def snooze(request: ApiRequest) -> Json:
    if request.text("key") != _last_reminder(request):
        raise UsageError("Another reminder has come since, and only the last one can be snoozed.")
    with request.mind.change("Snooze a reminder") as change:
        planned = reminders.plan_snooze(request.mind, change, "")
        reminders.save(request.mind, change, planned)
    return {"said": f"Snoozed: {planned}."}


def approve(request: ApiRequest) -> None:
    request.desk.approvals.answer(request.text("key"), request.choice("answer", ANSWERS))


def change_job(request: ApiRequest) -> Json:
    mind, action = request.mind, request.choice("action", ("pause", "resume", "cancel"))
    job = find_job(mind, request.text("name"))
    with mind.change(f"{action.title()} {job.name}") as change:
        if action == "cancel":
            reminders.cancel(mind, change, job.name)
        else:
            set_paused(change, job, action == "pause")
    return {"commit": change.commit}


def _sections(brief: str) -> list[Json]:
    sections: list[Json] = []
    for line in brief.splitlines():
        if line.startswith("- ") and sections:
            sections[-1]["lines"].append(line[2:])
        else:
            sections.append({"title": line.partition(" (")[0].rstrip(":"), "lines": []})
    return sections


def _last_reminder(request: ApiRequest) -> str | None:
    return next((message.key for message in reversed(request.desk.inbox.all()) if message.reminder), None)


def _messages_json(request: ApiRequest, messages: Sequence[Delivery]) -> list[Json]:
    last = _last_reminder(request) if messages else None
    return [
        message.to_json()
        | {"key": message.key, "reminder": message.reminder, "can_snooze": message.key == last}
        | {"prose": prose(_TITLE_AFTER_A_LIST.sub(r"\1\n", message.text.text))}
        for message in messages
    ]


def _job_json(request: ApiRequest, row: Row) -> Json:
    job = row.job
    return row.to_json() | {
        "text": clip(job.text, 200),
        "next": row.next[0].astimezone(request.mind.clock.zone) if row.next else None,
        "state": row.state,
        "repeats": None if job.schedule.once else job.schedule.describe(),
        "built_in": job.do in BUILT_INS,
    }
