"""Whether each channel is really working, from what the daemon has noted in run state."""

from dataclasses import dataclass
from typing import Any

from nightdesk.agenda.presence import daemon_is_running
from nightdesk.store.mind import Mind

MAIL = "channel-mail"
_STATE = "channel-health"
# A poll returns within a minute, and is noted about as often.
_SILENT_SECONDS = 180
_STUCK_SECONDS = 15 * 60


@dataclass(frozen=True)
class ChannelHealth:
    name: str
    ok: bool
    text: str  # where it is not ok, it says what to do
    unanswered: int
    unsent: int


def note_health(mind: Mind, channel: str, **facts: str | float) -> None:
    """`heard` is when a poll last returned. `receiving` and `sending` are each a problem, or empty."""
    with mind.state.edit(_STATE, {}) as noted:
        noted.setdefault(channel, {}).update(facts)


def channel_health(mind: Mind) -> list[ChannelHealth]:
    """One for each channel that is set up. It reaches no server."""
    noted, mail, found = mind.state.read(_STATE, {}), mind.state.read(MAIL, {}), []
    for name, section in mind.settings.channels.sections.items():
        if section.owner or section.groups:
            waiting = [
                [each for each in mail.get(box, []) if each["channel"] == name] for box in ("received", "outbox")
            ]
            problem = _problem(mind, name, noted.get(name, {}), [each["at"] for box in waiting for each in box])
            text = f"{name.title()} {'is not working. ' + problem if problem else 'is connected.'}"
            if any(waiting):
                text += f" Messages to answer: {len(waiting[0])}. To send: {len(waiting[1])}."
            found.append(ChannelHealth(name, not problem, text, *map(len, waiting)))
    return found


def _problem(mind: Mind, name: str, noted: dict[str, Any], waiting_since: list[float]) -> str:
    now = mind.clock.now().timestamp()
    if not mind.settings.channels.sections[name].owner:
        return f"It has no owner, so nobody is let in. Run `nightdesk channel add {name}`."
    if not daemon_is_running(mind):
        return "No daemon is running. `nightdesk service install` keeps one running."
    if problem := noted.get("receiving") or noted.get("sending"):
        return str(problem)
    if not noted.get("heard"):
        return "The daemon has not reached it yet. Look again in a minute."
    if abs(now - noted["heard"]) > _SILENT_SECONDS:
        return f"It has been silent for {abs(now - noted['heard']) // 60:.0f} minutes. Restart the daemon."
    if now - min(waiting_since, default=now) > _STUCK_SECONDS:
        return f"A message has waited for {(now - min(waiting_since)) // 60:.0f} minutes. Restart the daemon."
    return ""
