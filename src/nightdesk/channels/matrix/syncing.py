"""Gets the rooms' new events from the homeserver, with those that a sync leaves out after downtime."""

import json
from collections.abc import Collection, Iterator

from nightdesk.privacy.gate.matrix_api import Homeserver, HomeserverError, Json

_MESSAGES = {"types": ["m.room.encrypted", "m.room.message"]}
_NOTHING = {"not_types": ["*"]}
_AT_ONCE = 20
_FILTER = {
    "presence": _NOTHING,
    "account_data": _NOTHING,
    "room": {
        "timeline": _MESSAGES | {"limit": _AT_ONCE},
        "state": _NOTHING | {"lazy_load_members": True},
        "ephemeral": _NOTHING,
        "account_data": _NOTHING,
    },
}


def sync(server: Homeserver, since: str = "", seconds: int = 0) -> Json:
    place = {"since": since} if since else {}
    return server.get("sync", filter=json.dumps(_FILTER), timeout=seconds * 1000, set_presence="offline", **place)


def events_of(server: Homeserver, answer: Json, since: str, heard: Collection[str]) -> Iterator[tuple[str, Json]]:
    """Each with its room, the oldest first. Gaps are filled in the rooms that are `heard`."""
    for room, news in answer.get("rooms", {}).get("join", {}).items():
        timeline = news.get("timeline", {})
        has_gap = timeline.get("limited") and "prev_batch" in timeline and room in heard
        missed = list(_back_to(server, room, timeline["prev_batch"], since)) if has_gap else []
        yield from ((room, event) for event in (*reversed(missed), *timeline.get("events", [])))


def invitations_from(user: str, answer: Json, me: str) -> list[str]:
    return [
        room
        for room, news in answer.get("rooms", {}).get("invite", {}).items()
        for event in news.get("invite_state", {}).get("events", [])[-1:]  # what comes before is the inviter's own say
        if (event.get("type"), event.get("state_key"), event.get("sender")) == ("m.room.member", me, user)
    ]


def _back_to(server: Homeserver, room: str, start: str, since: str) -> Iterator[Json]:
    while start:
        query = {"from": start, "to": since, "dir": "b", "filter": json.dumps(_MESSAGES)}
        try:
            page = server.get("rooms", room, "messages", limit=5 * _AT_ONCE, **query)
        except HomeserverError as error:
            if error.status == 403:  # no longer a member
                return
            raise
        yield from page.get("chunk", [])
        start = page.get("end", "") if page.get("end") != start else ""
