"""Decides which events are messages. Each must be encrypted, and the owner's must come from a verified device."""

import re
from dataclasses import dataclass, field, replace

from nightdesk.channels.matrix.account import ADD, NAME, Account
from nightdesk.channels.matrix.content import message_of, replied_to
from nightdesk.channels.protocol import Inbound
from nightdesk.privacy.gate.matrix_api import Homeserver, HomeserverError, Json
from nightdesk.privacy.gate.matrix_keys import Decrypted, Keys

PLAIN = "I did not read a message of yours, because it was not encrypted. Turn on encryption in that room or app."
UNVERIFIED = (
    "I did not read a message of yours, because I have not verified the device that sent it. "
    f"Run {ADD} on your computer to verify it, and send the message again."
)
NO_KEY = (
    "I could not decrypt a message of yours, because its key never came. Check that your app sends to my session "
    "though you have not verified it, and send the message again."
)
NOT_THE_CODE = "That is not the code that your terminal shows."
KEY_SECONDS = 300
_MOST_WAITING = 200


@dataclass
class Reading:
    messages: list[Inbound] = field(default_factory=list)
    refusals: dict[str, str] = field(default_factory=dict)  # each cause that the owner is told, with an event's id
    waiting: list[Json] = field(default_factory=list)


@dataclass(frozen=True)
class Arrival:
    room: str
    event: Json
    at: float
    decrypted: Decrypted | None


def decrypted(keys: Keys, account: Account, events: list[tuple[str, Json]], now: float) -> list[Arrival]:
    """Those that have waited for their keys come first."""
    records = [*account.waiting, *({"room": room, "event": event, "at": now} for room, event in events)]
    if records:
        keys.devices({record["event"]["sender"] for record in records})
    return [
        Arrival(each["room"], each["event"], each["at"], keys.decrypt(each["room"], each["event"])) for each in records
    ]


def sender_of_the_code(account: Account, arrivals: list[Arrival]) -> str:
    """The fingerprint of the owner's device that sent the pairing code."""
    for arrival in arrivals:
        plain, is_owners = arrival.decrypted, (arrival.room, arrival.event["sender"]) == (account.room, account.owner)
        if is_owners and plain and plain.key and str(plain.content.get("body")).upper().split()[-1:] == [account.code]:
            return plain.key
    return ""


def read(server: Homeserver, account: Account, arrivals: list[Arrival], now: float) -> Reading:
    reading = Reading()
    for arrival in arrivals:
        event, plain, cause = arrival.event, arrival.decrypted, ""
        is_owners = event["sender"] == account.owner
        if not event.get("content"):  # deleted meanwhile
            continue
        if event["type"] != "m.room.encrypted":
            cause = PLAIN if is_owners and _message(server, account, arrival, event["content"]) else ""
        elif not plain and abs(now - arrival.at) < KEY_SECONDS:
            reading.waiting.append({"room": arrival.room, "event": event, "at": arrival.at})
        elif not plain:
            cause = NO_KEY if arrival.room == account.room else ""
        elif plain.kind == "m.room.message" and (message := _message(server, account, arrival, plain.content)):
            if plain.key in account.verified if is_owners else plain.key:
                reading.messages.append(message)
            elif is_owners:
                cause = NOT_THE_CODE if account.code else UNVERIFIED
        if cause:
            reading.refusals.setdefault(cause, event["event_id"])
    # No crowd in a group pushes out one of the owner's.
    reading.waiting = sorted(reading.waiting, key=lambda each: each["room"] != account.room)[:_MOST_WAITING]
    return reading


def _message(server: Homeserver, account: Account, arrival: Arrival, content: Json) -> Inbound | None:
    """None unless it is meant for the assistant."""
    event = arrival.event
    # The server chooses an event's id, and could give an old message a new one.
    identity = str(event["content"].get("ciphertext", "")).rstrip("=")[-64:]
    envelope = Inbound(NAME, identity, event["sender"], arrival.room, "", direct=arrival.room == account.room)
    if not (message := message_of(content, account.user, envelope)):
        return None
    if message.addressed or (message.sender == account.owner and message.text == "/allow"):
        return message
    if (answered := replied_to(content)) and _sender_of(server, arrival.room, answered) == account.user:
        return replace(message, addressed=True)
    return None


def _sender_of(server: Homeserver, room: str, event_id: str) -> object:
    if not re.fullmatch(r"\$[!-~]{1,254}", event_id):
        return None
    try:
        return server.get("rooms", room, "event", event_id).get("sender")
    except HomeserverError as error:
        if error.status in (400, 403, 404):
            return None
        raise
