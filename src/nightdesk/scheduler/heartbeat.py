"""The heartbeat. Code works out what is due, only that goes to a model, and silence is the default."""

import re
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from nightdesk.agenda import calendars
from nightdesk.agenda.inbox import Inbox
from nightdesk.desk import Desk
from nightdesk.privacy.labels import Labelled, derive
from nightdesk.scheduler import alerts
from nightdesk.scheduler.heartbeat_items import Item, read_items
from nightdesk.store.layout import HEARTBEAT
from nightdesk.store.mind import Mind

if TYPE_CHECKING:
    from nightdesk.privacy.gate.gate import Gate

TOOLS = ("search_memory", "read_file", "list_files", "note", "calendar", "show_list", "reminders")
_STATE = "heartbeat"
_SERVER = "model server"
_SERVER_ASKED_EVERY = 2 * 3600
_MOST_CHARACTERS = 4000
_SAME_WORDS = 0.7


@dataclass
class ItemState:
    at: float = 0
    mark: str = ""
    alert: str | None = None  # the inbox key of what was last said of this item, until it is fine again


def has_work(mind: Mind, inbox: Inbox) -> bool:
    items = read_items(mind)
    checks = _checks(mind, items)
    if "events" in checks and (calendars.stale(mind) or alerts.untold(mind, inbox, "upcoming", alerts.upcoming(mind))):
        return True
    if "health" in checks and (_server_is_due(mind) or alerts.untold(mind, inbox, "health", _health_alerts(mind))):
        return True
    return has_model(mind) and bool(_due(mind, items))


def has_model(mind: Mind) -> bool:
    return mind.settings.models.engine != "none" or mind.settings.cloud.mode != "off"


def beat(desk: Desk, tools: Sequence[str]) -> str:
    mind, items = desk.mind, read_items(desk.mind)
    register_items(mind)
    checks, told = _checks(mind, items), 0
    if "events" in checks:
        if calendars.stale(mind):
            calendars.refresh(mind, desk.gate)
        told += sum(alerts.tell(desk, "upcoming", alert) for alert in alerts.upcoming(mind))
    if "health" in checks:
        found = _health_alerts(mind) + (_ask_server(mind, desk.gate) if _server_is_due(mind) else [])
        told += sum(alerts.tell(desk, "health", alert) for alert in found)
    if has_model(mind) and (due := _due(mind, items)):
        told += _consult(desk, due, (*TOOLS, *tools))
    return f"Alerts delivered: {told}." if told else "Nothing to report."


def _checks(mind: Mind, items: Sequence[Item]) -> set[str | None]:
    """A file that cannot be read has lost its health item too, and must still be reported."""
    return {item.check for item in items} | ({"health"} if mind.document(HEARTBEAT).problems else set())


def register_items(mind: Mind) -> None:
    """Drops the state of removed items, and notes how a newly watched file looks now."""
    items = read_items(mind)
    with mind.state.edit(_STATE, {}) as states:
        for ref in states.keys() - {item.entry.ref for item in items} - {_SERVER}:
            del states[ref]
        for item in items:
            if item.watched and item.entry.ref not in states:
                states[item.entry.ref] = asdict(ItemState(mark=item.mark(mind)))


def _due(mind: Mind, items: Sequence[Item]) -> list[Item]:
    """A new item is due at once, unless it waits for a file to change. What does not fit waits for the next beat."""
    due, size = [], 0
    states: dict[str, dict[str, Any]] = mind.state.read(_STATE, {})
    for item in sorted(items, key=lambda item: states.get(item.entry.ref, {}).get("at", 0)):
        if item.check or size >= _MOST_CHARACTERS:
            continue
        state = states.get(item.entry.ref)
        if item.is_due(mind, state["at"], state["mark"]) if state else not item.watched:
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
    key = _said_before(mind, desk.inbox, due, reply) if reply else None
    is_new = bool(reply and not key)
    if reply and is_new:
        desk.inbox.deliver("heartbeat", reply, key=(key := f"heartbeat@{began}"))
        desk.bulletin.post("heartbeat", reply)
    for item in due:
        _keep(mind, item.entry.ref, ItemState(began, marks[item], key))
    return is_new


def _said_before(mind: Mind, inbox: Inbox, due: Sequence[Item], reply: Labelled) -> str | None:
    """Nearly the same words with the very same numbers: "3 failed" and then "4 failed" is news."""
    standing = {_state_of(mind, item.entry.ref).alert for item in due}
    now = set(re.findall(r"\w+", reply.text.lower()))
    for message in inbox.all():
        recent = message.job == "heartbeat" and message.delivered.date() == mind.clock.now().date()
        then = set(re.findall(r"\w+", message.text.text.lower()))
        alike = len(now & then) >= _SAME_WORDS * len(now | then) and not any(map(str.isdigit, now ^ then))
        if alike and (recent or message.key in standing):
            return message.key
    return None


def _health_alerts(mind: Mind) -> list[alerts.Alert]:
    return [alerts.health_alert(mind, problem) for problem in alerts.problems(mind)]


def _server_is_due(mind: Mind) -> bool:
    relied_on = mind.settings.models.engine in ("ollama", "server") and mind.settings.rhythm.health != "asked"
    return relied_on and abs(mind.clock.now().timestamp() - _state_of(mind, _SERVER).at) >= _SERVER_ASKED_EVERY


def _ask_server(mind: Mind, gate: "Gate") -> list[alerts.Alert]:
    _keep(mind, _SERVER, ItemState(mind.clock.now().timestamp()))
    return [alerts.health_alert(mind, problem)] if (problem := alerts.model_problem(gate)) else []


def _state_of(mind: Mind, ref: str) -> ItemState:
    states: dict[str, dict[str, Any]] = mind.state.read(_STATE, {})
    return ItemState(**states.get(ref, {}))


def _keep(mind: Mind, ref: str, state: ItemState) -> None:
    with mind.state.edit(_STATE, {}) as states:
        states[ref] = asdict(state)
