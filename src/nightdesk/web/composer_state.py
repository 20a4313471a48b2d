"""What the message box holds for each conversation: the unsent draft and the choice of route.

It is kept in run state and not in the browser, where a new port would lose it and `forget` could not reach it.
"""

from datetime import datetime
from typing import Literal

from nightdesk.store.mind import Mind
from nightdesk.store.state import Record

Route = Literal["auto", "here", "cloud"]
ROUTES: tuple[Route, ...] = ("auto", "here", "cloud")
# Two files, since `forget` drops a whole record, and must not take "Keep on this machine" with a draft.
_DRAFTS, _OPENED = "page-drafts", "page-conversations"


def drafts(mind: Mind) -> dict[str, str]:
    """By conversation, oldest first."""
    return {draft["conversation"]: draft["text"] for draft in mind.state.read(_DRAFTS, [])}


def save_draft(mind: Mind, conversation: str, text: str) -> None:
    with mind.state.edit(_DRAFTS, []) as saved:
        saved[:] = [draft for draft in saved if draft["conversation"] != conversation]
        if text.strip():
            saved.append({"conversation": conversation, "text": text})


def last_opened(mind: Mind) -> tuple[str, datetime] | None:
    opened = mind.state.read(_OPENED, [])
    return (opened[-1]["conversation"], datetime.fromisoformat(opened[-1]["at"])) if opened else None


def route_of(mind: Mind, conversation: str) -> tuple[Route, bool]:
    """The lasting choice, and whether the next message alone is to go to the cloud."""
    record = _record(mind.state.read(_OPENED, []), conversation)
    return record["route"], record["cloud_once"]


def note_opened(mind: Mind, conversation: str, route: Route | None = None, sent: bool = False) -> None:
    """Makes it the last one opened. The choice "cloud" lasts until one message is `sent`."""
    with mind.state.edit(_OPENED, []) as opened:
        record = _record(opened, conversation) | {"at": mind.clock.now().isoformat()}
        if route or sent:
            record["cloud_once"] = route == "cloud"
        if route in ("auto", "here"):
            record["route"] = route
        opened[:] = [*(other for other in opened if other["conversation"] != conversation), record]


def _record(opened: list[Record], conversation: str) -> Record:
    """A conversation that the page has not shown yet takes the route of the last one that it has."""
    inherited = {"conversation": conversation, "route": opened[-1]["route"] if opened else "auto", "cloud_once": False}
    return next((record for record in opened if record["conversation"] == conversation), inherited)
