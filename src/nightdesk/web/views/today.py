"""Today: the brief, the inbox, requests for approval and the coming jobs."""

import re
from collections.abc import Sequence

from nightdesk.agenda import calendars, reminders
from nightdesk.agenda.inbox import Delivery
from nightdesk.agenda.jobfiles import find_job, set_paused
from nightdesk.agenda.jobs import BUILT_INS
from nightdesk.agenda.overview import Row, overview
from nightdesk.errors import UsageError
from nightdesk.memory.words import clip
from nightdesk.prompting.brief import morning_brief
from nightdesk.web.prose import prose
from nightdesk.web.shapes import question_json
from nightdesk.web.views.chat import ANSWERS
from nightdesk.web.visit import Json, Visit

_MESSAGES_A_PAGE = 8
_MOST_POPPED_UP = 3
# Markdown would take the title of a digest's next section for more of the bullet above it.
_TITLE_AFTER_A_LIST = re.compile(r"^(- .*\n)(?=[^\s-])", re.M)


def today(visit: Visit) -> Json:
    mind, brief = visit.mind, morning_brief(visit.desk)
    rows, problems = overview(mind)
    return {
        "brief": _sections(brief.text if brief else ""),
        "approvals": [
            question_json(row["id"], row["kind"], row["detail"]) | {"answer": row["answer"]}
            for row in visit.desk.approvals.listed()
        ],
        "jobs": [_job_json(visit, row) for row in rows],
        "problems": [*map(str, problems), *calendars.problems(mind)],
    }


def inbox(visit: Visit) -> Json:
    unread_first = sorted(visit.desk.inbox.all(), key=lambda message: (message.read, -message.delivered.timestamp()))
    messages, following = visit.page(unread_first, _MESSAGES_A_PAGE)
    return {"items": _messages_json(visit, messages), "next": following}


def pulse(visit: Visit) -> Json:
    """Asked every few seconds. A message stays unread until the owner dismisses it: a tab may be open and unseen."""
    unread = visit.desk.inbox.unread()
    due = [message for message in unread if message.reminder]
    return {
        "now": visit.mind.clock.now(),
        "unread": len(unread),
        "reminders": _messages_json(visit, due[-_MOST_POPPED_UP:]),
    }


def mark_read(visit: Visit) -> None:
    if message := visit.desk.inbox.get(visit.text("key")):
        visit.desk.inbox.mark_read([message])


def snooze(visit: Visit) -> Json:
    if visit.text("key") != _last_reminder(visit):
        raise UsageError("Another reminder has come since, and only the last one can be snoozed.")
    with visit.mind.change("Snooze a reminder") as change:
        planned = reminders.plan_snooze(visit.mind, change, "")
        reminders.save(visit.mind, change, planned)
    return {"said": f"Snoozed: {planned}."}


def approve(visit: Visit) -> None:
    visit.desk.approvals.answer(visit.text("key"), visit.choice("answer", ANSWERS))


def change_job(visit: Visit) -> Json:
    mind, action = visit.mind, visit.choice("action", ("pause", "resume", "cancel"))
    job = find_job(mind, visit.text("name"))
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


def _last_reminder(visit: Visit) -> str | None:
    return next((message.key for message in reversed(visit.desk.inbox.all()) if message.reminder), None)


def _messages_json(visit: Visit, messages: Sequence[Delivery]) -> list[Json]:
    last = _last_reminder(visit) if messages else None
    return [
        message.to_json()
        | {"key": message.key, "reminder": message.reminder, "can_snooze": message.key == last}
        | {"prose": prose(_TITLE_AFTER_A_LIST.sub(r"\1\n", message.text.text))}
        for message in messages
    ]


def _job_json(visit: Visit, row: Row) -> Json:
    job = row.job
    return row.to_json() | {
        "text": clip(job.text, 200),
        "next": row.next[0].astimezone(visit.mind.clock.zone) if row.next else None,
        "state": row.state,
        "repeats": None if job.schedule.once else job.schedule.describe(),
        "built_in": job.do in BUILT_INS,
    }
