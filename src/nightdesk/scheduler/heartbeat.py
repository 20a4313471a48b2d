"""The heartbeat. Code works out what is due, only that goes to a model, and silence is the default."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any

from nightdesk.agenda import calendars
from nightdesk.desk import Desk
from nightdesk.privacy.labels import Labelled, derive
from nightdesk.scheduler import alerts
from nightdesk.scheduler.items import Item, read_items
from nightdesk.store.layout import HEARTBEAT
from nightdesk.store.mind import Mind

TOOLS = ("search_memory", "read_file", "list_files", "note", "calendar", "show_list", "reminders")
_STATE = "heartbeat"
_SERVER = "model server"
_SERVER_ASKED_EVERY = 2 * 3600
_MOST_CHARACTERS = 4000
_SAME_WORDS = 0.7


@dataclass
class Memo:
    at: float = 0
    mark: str = ""
    alert: str | None = None  # the inbox key of what was last said of this item, until it is fine again


def has_work(desk: Desk) -> bool:
    mind, items = desk.mind, read_items(desk.mind)
    checks = _checks(mind, items)
    if "events" in checks and (calendars.stale(mind) or alerts.untold(desk, "upcoming", alerts.upcoming(mind))):
        return True
    if "health" in checks and (_server_is_due(mind) or alerts.untold(desk, "health", _health_alerts(mind))):
        return True
    return has_model(mind) and bool(_due(mind, items))


def has_model(mind: Mind) -> bool:
    return mind.settings.models.engine != "none" or mind.settings.cloud.mode != "off"


def beat(desk: Desk, tools: Sequence[str]) -> str:
    mind, items = desk.mind, read_items(desk.mind)
    checks, told = _checks(mind, items), 0
    if "events" in checks:
        if calendars.stale(mind):
            calendars.refresh(mind, desk.gate)
        told += sum(alerts.tell(desk, "upcoming", alert) for alert in alerts.upcoming(mind))
    if "health" in checks:
        told += sum(alerts.tell(desk, "health", alert) for alert in _health_alerts(mind) + _ask_server(desk))
    if has_model(mind) and (due := _due(mind, items)):
        told += _consult(desk, due, (*TOOLS, *tools))
    return f"Alerts delivered: {told}." if told else "Nothing to report."


def _checks(mind: Mind, items: Sequence[Item]) -> set[str | None]:
    """A file that cannot be read has lost its health item too, and must still be reported."""
    return {item.check for item in items} | ({"health"} if mind.document(HEARTBEAT).problems else set())


def _due(mind: Mind, items: Sequence[Item]) -> list[Item]:
    """A new item is due at once, unless it waits for a file to change. What does not fit waits for the next beat."""
    due, size = [], 0
    with mind.state.edit(_STATE, {}) as memos:
        for ref in memos.keys() - {item.entry.ref for item in items} - {_SERVER}:
            del memos[ref]
        for item in sorted(items, key=lambda item: memos.get(item.entry.ref, {}).get("at", 0)):
            if item.watched:
                memos.setdefault(item.entry.ref, asdict(Memo(mark=item.mark(mind))))
            memo = memos.get(item.entry.ref)
            if not item.check and size < _MOST_CHARACTERS and (not memo or item.is_due(mind, memo["at"], memo["mark"])):
                due.append(item)
                size += len(item.text)
    return sorted(due, key=lambda item: item.entry.line)


def _consult(desk: Desk, due: Sequence[Item], tools: Sequence[str]) -> bool:
    from nightdesk.models.prompts import prompt
    from nightdesk.scheduler.unattended import consult

    mind, began = desk.mind, desk.mind.clock.now().timestamp()
    marks = {item: item.mark(mind) for item in due}
    listed = "\n".join(f"- {item.text}{' (It has just changed.)' if item.watched else ''}" for item in due)
    request = derive(
        f"{prompt(__file__, 'heartbeat')}\n{listed}", *(desk.classifier.label_entry(item.entry) for item in due)
    )
    reply = consult(desk, "heartbeat", "heartbeat", request, tools)
    key = _said_before(desk, due, reply) if reply else None
    is_new = bool(reply and not key)
    if reply and is_new:
        desk.inbox.deliver("heartbeat", reply, key=(key := f"heartbeat@{began}"))
        desk.bulletin.post("heartbeat", reply)
    for item in due:
        _keep(mind, item.entry.ref, Memo(began, marks[item], key))
    return is_new


def _said_before(desk: Desk, due: Sequence[Item], reply: Labelled) -> str | None:
    """Nearly the same words with the very same numbers: "3 failed" and then "4 failed" is news."""
    standing = {_memo(desk.mind, item.entry.ref).alert for item in due}
    now = set(re.findall(r"\w+", reply.text.lower()))
    for message in desk.inbox.all():
        recent = message.job == "heartbeat" and message.delivered.date() == desk.mind.clock.now().date()
        then = set(re.findall(r"\w+", message.text.text.lower()))
        alike = len(now & then) >= _SAME_WORDS * len(now | then) and not any(map(str.isdigit, now ^ then))
        if alike and (recent or message.key in standing):
            return message.key
    return None


def _health_alerts(mind: Mind) -> list[alerts.Alert]:
    return [alerts.health_alert(mind, ailment) for ailment in alerts.ailments(mind)]


def _server_is_due(mind: Mind) -> bool:
    relied_on = mind.settings.models.engine in ("ollama", "server") and mind.settings.rhythm.health != "asked"
    return relied_on and abs(mind.clock.now().timestamp() - _memo(mind, _SERVER).at) >= _SERVER_ASKED_EVERY


def _ask_server(desk: Desk) -> list[alerts.Alert]:
    if not _server_is_due(desk.mind):
        return []
    _keep(desk.mind, _SERVER, Memo(desk.mind.clock.now().timestamp()))
    return [alerts.health_alert(desk.mind, ailment)] if (ailment := alerts.model_ailment(desk)) else []


def _memo(mind: Mind, ref: str) -> Memo:
    memos: dict[str, dict[str, Any]] = mind.state.read(_STATE, {})
    return Memo(**memos.get(ref, {}))


def _keep(mind: Mind, ref: str, memo: Memo) -> None:
    with mind.state.edit(_STATE, {}) as memos:
        memos[ref] = asdict(memo)
