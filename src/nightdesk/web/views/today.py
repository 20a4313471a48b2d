"""Today: the brief, the inbox, requests for approval, the coming jobs and the channels."""

import re
from collections.abc import Sequence
from dataclasses import asdict

from nightdesk.agenda import calendars
from nightdesk.agenda.channel_health import channel_health
from nightdesk.agenda.inbox import Delivery
from nightdesk.agenda.jobs import BUILT_INS
from nightdesk.agenda.overview import Row, overview
from nightdesk.agenda.presence import daemon_is_running
from nightdesk.agenda.runs import Runs
from nightdesk.agenda.schedules import At
from nightdesk.language.text import clip
from nightdesk.prompting.brief import morning_brief
from nightdesk.web.api_request import ApiRequest, Json
from nightdesk.web.prose import prose
from nightdesk.web.shared_json import question_json
from nightdesk.web.views.chat import ANSWERS

_MESSAGES_A_PAGE = 8
_MOST_POPPED_UP = 3
_RUNS_SHOWN = 3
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
        "channels": list(map(asdict, channel_health(mind))),
        "daemon": daemon_is_running(mind),
    }


def inbox(request: ApiRequest) -> Json:
    """With `due`, only the reminders that wait to be dismissed, or only all the rest."""
    wanted = request.desk.inbox.all()
    if "due" in request.arguments:
        wanted = [message for message in wanted if (message.reminder and not message.read) == request.flag("due")]
    unread_first = sorted(wanted, key=lambda message: (message.read, -message.delivered.timestamp()))
    messages, following = request.page(unread_first, _MESSAGES_A_PAGE)
    return {"items": _messages_json(messages), "next": following}


def pulse(request: ApiRequest) -> Json:
    """Asked every few seconds. A message stays unread until the owner dismisses it: a tab may be open and unseen."""
    unread = request.desk.inbox.unread()
    due = [message for message in unread if message.reminder]
    return {
        "now": request.mind.clock.now(),
        "unread": len(unread),
        "reminders": _messages_json(due[-_MOST_POPPED_UP:]),
    }


def mark_read(request: ApiRequest) -> None:
    if message := request.desk.inbox.get(request.text("key")):
        request.desk.inbox.mark_read([message])


def approve(request: ApiRequest) -> None:
    request.desk.approvals.answer(request.text("key"), request.choice("answer", ANSWERS))


def _sections(brief: str) -> list[Json]:
    sections: list[Json] = []
    for line in brief.splitlines():
        if line.startswith("- ") and sections:
            sections[-1]["lines"].append(line[2:])
        else:
            sections.append({"title": line.partition(" (")[0].rstrip(":"), "lines": []})
    return sections


def _messages_json(messages: Sequence[Delivery]) -> list[Json]:
    return [
        message.to_json()
        | {"key": message.key, "reminder": message.reminder, "can_snooze": message.reminder}
        | {"prose": prose(_TITLE_AFTER_A_LIST.sub(r"\1\n", message.text.text))}
        for message in messages
    ]


def _job_json(request: ApiRequest, row: Row) -> Json:
    job, zone = row.job, request.mind.clock.zone
    runs = [run for run in Runs(request.mind).history() if run["job"] == job.name] if row.failing else []
    return row.to_json() | {
        "runs": runs[::-1][:_RUNS_SHOWN],
        "text": clip(job.text, 200),
        "next": row.next[0].astimezone(zone) if row.next else None,
        "state": row.state,
        "repeats": None if job.schedule.once else job.schedule.describe(),
        "built_in": job.do in BUILT_INS,
        "at": job.schedule.rule.moment.astimezone(zone) if isinstance(job.schedule.rule, At) else None,
    }
