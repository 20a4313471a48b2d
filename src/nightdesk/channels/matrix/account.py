"""What this machine keeps of its Matrix account, beside the token and readable only by the owner."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from nightdesk.channels.protocol import Refused, Unreachable
from nightdesk.channels.tokens import keys_folder, token_of
from nightdesk.privacy.gate.matrix_api import Homeserver, HomeserverError, Json
from nightdesk.privacy.gate.matrix_keys import Keys
from nightdesk.store.files import read_bytes, write_atomically
from nightdesk.store.json_shapes import fits, seconds
from nightdesk.store.mind import Mind

NAME = "matrix"
ADD = "`nightdesk channel add matrix`"
_SHAPE = dict.fromkeys(("homeserver", "user", "device", "fingerprint", "since", "owner", "room", "code"), str)
_WAITING = {"room": str, "event": {"sender": str, "event_id": str}, "at": seconds}


class SignedOut(Unreachable):
    """Only a new sign-in helps."""


@dataclass(frozen=True)
class Account:
    homeserver: str
    user: str
    device: str
    fingerprint: str
    since: str  # everything before this place in the sync is stored
    owner: str = ""
    room: str = ""  # the one that was made for the owner
    code: str = ""  # while pairing: the device that sends it is verified
    verified: list[str] = field(default_factory=list)  # the fingerprints of the owner's devices
    waiting: list[Json] = field(default_factory=list)  # encrypted events whose keys have not come


def load(mind: Mind) -> Account | None:
    try:
        saved = json.loads(read_bytes(_file(mind)) or b"")
        return Account(**saved) if fits(saved, _SHAPE | {"verified": [str], "waiting": [_WAITING]}) else None
    except (ValueError, TypeError):
        return None


def save(mind: Mind, account: Account) -> None:
    with mind.lock(NAME):
        _file(mind).touch(mode=0o600)
        write_atomically(_file(mind), json.dumps(asdict(account)).encode())


def current(mind: Mind, device: str) -> Account:
    if not (account := load(mind)) or account.device != device:
        raise SignedOut(f"This machine's sign-in was removed or damaged. Run {ADD}.")
    return account


def update(mind: Mind, device: str, **fields: Any) -> Account:
    """The daemon and `channel add` each change their own fields."""
    with mind.lock(NAME):
        before = current(mind, device)
        if (account := replace(before, **fields)) != before:
            save(mind, account)
    return account


def keys_file(mind: Mind, device: str) -> Path:
    return keys_folder(mind, NAME) / f"keys-{device.encode().hex()[:64]}.db"


def connect(mind: Mind) -> tuple[Account, Homeserver, Keys]:
    """It reaches no server."""
    account, token = load(mind), token_of(mind, NAME)
    # A token goes only to the server that gave it.
    if not (account and token and account.homeserver == mind.settings.channels.matrix.homeserver):
        raise SignedOut(f"This machine is not signed in to that homeserver. Run {ADD}.")
    server, file = Homeserver(account.homeserver, token), keys_file(mind, account.device)
    lost = SignedOut(f"The keys in {file.parent} are missing or damaged. Run {ADD} for new ones.")
    try:
        keys = Keys(server, file, account.user, account.device)
    except Exception:  # of SQLite, peewee or vodozemac
        raise lost from None
    if keys.fingerprint != account.fingerprint:
        keys.close()
        raise lost
    return account, server, keys


def members(server: Homeserver, room: str) -> list[str]:
    return list(server.get("rooms", room, "joined_members")["joined"])


def spaced(fingerprint: str) -> str:
    """In fours, as Matrix apps show it."""
    return " ".join(fingerprint[at : at + 4] for at in range(0, len(fingerprint), 4))


@contextmanager
def in_words(refused: tuple[int, ...] = ()) -> Iterator[None]:
    """`refused` are the statuses after which another try is of no use."""
    try:
        yield
    except HomeserverError as error:
        if error.status == 401:
            raise SignedOut(f"{error}: this machine was signed out. Run {ADD}.") from None
        if error.status in refused:
            raise Refused(f"{error}.") from None
        remedy = "Check the homeserver." if error.status else "Check the network and the homeserver's address."
        raise Unreachable(f"{error}. {remedy}", error.retry_after) from None


def _file(mind: Mind) -> Path:
    return keys_folder(mind, NAME) / "account.json"
