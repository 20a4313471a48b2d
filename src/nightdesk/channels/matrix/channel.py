"""The open channel. The keys of the owner's room go to the owner's verified devices alone, whoever else is in it."""

import json
from contextlib import suppress
from dataclasses import replace

from nightdesk.agenda.channel_health import note_health
from nightdesk.channels.mail import key_of
from nightdesk.channels.matrix import account as accounts
from nightdesk.channels.matrix.account import ADD, NAME, Account, in_words, members, spaced
from nightdesk.channels.matrix.content import content_of
from nightdesk.channels.matrix.reading import Arrival, decrypted, read, sender_of_the_code
from nightdesk.channels.matrix.syncing import events_of, invitations_from, sync
from nightdesk.channels.protocol import Attachment, Inbound, Outbound, Refused, Unreachable
from nightdesk.notices import warn
from nightdesk.privacy.gate.chats import clear_for_chat
from nightdesk.privacy.gate.ledger import Ledger
from nightdesk.privacy.gate.matrix_api import HomeserverError, Json
from nightdesk.privacy.gate.matrix_keys import fetch_file
from nightdesk.privacy.labels import fixed
from nightdesk.store.mind import Mind

_POLL_SECONDS = 30
_ABSENT = f"You are not in the room that it made for you. Accept its invitation, or run {ADD} for a new one."
_NO_DEVICE = f"None of your verified devices is signed in and can be written to. Run {ADD} to verify one."


class Matrix:
    limit = 4000

    def __init__(self, mind: Mind) -> None:
        account, self._server, self._keys = accounts.connect(mind)
        if not account.room or mind.settings.channels.matrix.owner not in ("", account.owner):
            self._keys.close()
            raise Unreachable(f"No room has been made for this owner. Run {ADD}.")
        self._mind, self._device, self._room = mind, account.device, account.room
        self._unconfirmed: Json = {}
        self._connected = False
        self._noted: str | None = None

    def receive(self) -> list[Inbound]:
        # The first poll returns at once, so that the channel's health is known.
        wait, self._connected = _POLL_SECONDS * self._connected, False
        with in_words():
            answer = sync(self._server, self._account().since, wait)
            self._keys.take(answer)
            account, now = self._account(), self._mind.clock.now().timestamp()
            self._accept_invitations(account, answer)
            arrivals = decrypted(self._keys, account, self._events(account, answer), now)
            reading = read(self._server, self._pair(account, arrivals), arrivals, now)
            for cause, event_id in reading.refusals.items():
                self._explain(cause, event_id)
            if not (reading.messages or account.code):
                self._note_whether_heard(account)
        self._unconfirmed, self._connected = {"since": answer["next_batch"], "waiting": reading.waiting}, True
        return reading.messages

    def confirm(self) -> None:
        accounts.update(self._mind, self._device, **self._unconfirmed)

    def send(self, message: Outbound) -> None:
        account, room, content = self._account(), message.chat, content_of(message)
        with in_words(refused=(400, 403, 404, 413)):
            present = members(self._server, room)
            if room == self._room:
                if account.owner not in present:
                    raise Unreachable(_ABSENT)
                if not (sealed := self._keys.encrypt(room, content, [account.owner], account.verified.__contains__)):
                    raise Unreachable(_NO_DEVICE)
            else:
                others = [user for user in present if user != account.user]
                if not (sealed := self._keys.encrypt(room, content, others, lambda fingerprint: True)):
                    raise Refused("Nobody there has a device that reads encrypted messages.")
            # The server takes an id once, so a second try makes no second message.
            self._server.put("rooms", room, "send", "m.room.encrypted", message.id, body=sealed)

    def typing(self, chat: str) -> None:
        with in_words():
            self._server.put("rooms", chat, "typing", self._account().user, body={"typing": True, "timeout": 5000})

    def download(self, attachment: Attachment) -> bytes:
        with in_words(refused=(400, 404, 413, 500, 502)):  # or one file on a dead server would hold up its chat
            return fetch_file(self._server, json.loads(attachment.handle))

    def owners_chat(self) -> str | None:
        return self._room

    def may_carry_private(self, chat: str) -> bool:
        return chat == self._room

    def close(self) -> None:
        self._keys.close()

    def _account(self) -> Account:
        """Read each time, since `channel add` may have verified a device. A code is void once there is an owner."""
        account = accounts.current(self._mind, self._device)
        if account.room != self._room:
            raise Unreachable("The owner's room has changed. Restart the daemon.")
        return replace(account, code="") if self._mind.settings.channels.matrix.owner else account

    def _events(self, account: Account, answer: Json) -> list[tuple[str, Json]]:
        """What strangers write is not even decrypted."""
        groups = set(self._mind.settings.channels.matrix.groups) - {self._room}
        return [
            (room, event)
            for room, event in events_of(self._server, answer, account.since, {self._room, *groups})
            if event["sender"] == account.owner or (room in groups and event["sender"] != account.user)
        ]

    def _accept_invitations(self, account: Account, answer: Json) -> None:
        for room in invitations_from(account.owner, answer, account.user):
            try:
                self._server.post("join", room, body={})
            except HomeserverError as error:
                if error.status in (0, 401, 429):
                    raise
                warn(f"{NAME}: a room could not be joined. {error}. Invite it again.")

    def _pair(self, account: Account, arrivals: list[Arrival]) -> Account:
        if not (account.code and (fingerprint := sender_of_the_code(account, arrivals))):
            return account
        warn(f"The device that sent the code is verified. Its session key should read:\n  {spaced(fingerprint)}")
        return accounts.update(self._mind, self._device, verified=[fingerprint], code="")

    def _explain(self, cause: str, event_id: str) -> None:
        """Unencrypted, for the device that was refused could not read it otherwise. The words are fixed."""
        warn(f"{NAME}: {cause}")
        clear_for_chat(Ledger(self._mind), NAME, "why a message was refused", fixed(cause), may_carry_private=False)
        notice = {"msgtype": "m.notice", "body": cause}
        with suppress(HomeserverError):  # it must not hold up the messages that were let in
            self._server.put("rooms", self._room, "send", "m.room.message", key_of(NAME, event_id), body=notice)

    def _note_whether_heard(self, account: Account) -> None:
        """So that the health is bad before a reminder fails, and not only after."""
        problem = ""
        if account.owner not in members(self._server, self._room):
            problem = _ABSENT
        elif not any(device.ed25519 in account.verified for device in self._keys.devices([account.owner])):
            problem = _NO_DEVICE
        if problem != self._noted:
            note_health(self._mind, NAME, sending=problem)
            self._noted = problem
