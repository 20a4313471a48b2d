"""One Matrix device's end-to-end encryption, by matrix-nio. The caller says, for each message, who may read it."""

import logging
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from uuid import uuid4

import nio
import vodozemac
from nio.crypto import Olm, decrypt_attachment
from nio.store import DefaultStore

from nightdesk.privacy.gate.matrix_api import Homeserver, HomeserverError, Json

# Its warnings quote the events that they are about.
logging.getLogger("nio").setLevel(logging.CRITICAL + 1)

_ONE_TIME_KEY = "signed_curve25519"
# What nio and vodozemac raise over a malformed event, which anybody can send.
_MALFORMED = (ValueError, LookupError, TypeError, AttributeError, AssertionError, RecursionError, nio.EncryptionError)
# nio binds its tables to one database at a time, for the whole process.
_LOCK = threading.RLock()


@dataclass(frozen=True)
class Decrypted:
    kind: str
    content: Json
    key: str  # the fingerprint of the sender's device that wrote it, or empty if none of theirs provably did


class _Machine(Olm):  # type: ignore[misc]
    """Trust is the caller's, so every device counts as verified here: nio then checks each event's keys against it."""

    readers: Collection[tuple[str, str]] = ()

    def is_device_verified(self, device: Any) -> bool:
        return True

    def is_device_blacklisted(self, device: Any) -> bool:
        return (device.user_id, device.id) not in self.readers


class Keys:
    def __init__(self, server: Homeserver, file: Path, user: str, device: str) -> None:
        self._server, self._user, self._device, self._closed = server, user, device, False
        self._readers: dict[str, set[tuple[str, str]]] = {}  # of each room's present key
        file.touch(mode=0o600)
        with _LOCK:
            self._olm = _Machine(user, device, DefaultStore(user, device, str(file.parent), "", file.name))
        self.fingerprint: str = self._olm.account.identity_keys["ed25519"]

    def close(self) -> None:
        with _LOCK:
            self._closed = True
            self._olm.store.database.close()

    def publish(self, left: int = 0) -> None:
        """Tops up the one-time keys, of which the server has `left`, with which others begin to write to us."""
        with self._open() as olm:
            if left < olm.account.max_one_time_keys // 2:
                olm.uploaded_key_count = left
                keys = olm.share_keys()
                olm.save_account()  # before anybody can use them
                self._server.post("keys", "upload", body=keys)
                olm.handle_response(nio.KeysUploadResponse(0, olm.account.max_one_time_keys))

    def take(self, sync: Json) -> None:
        """Saves the room keys that a sync brought."""
        with self._open() as olm:
            for raw in sync.get("to_device", {}).get("events", []):
                # One transaction, since a message cannot be decrypted a second time.
                with olm.store.database.atomic(), suppress(*_MALFORMED):
                    if isinstance(event := nio.ToDeviceEvent.parse_event(raw), nio.OlmEvent):
                        olm.decrypt_event(event)
            self.publish(sync.get("device_one_time_keys_count", {}).get(_ONE_TIME_KEY, 0))
            self._mend_sessions()

    def devices(self, users: Collection[str]) -> list[Any]:
        """Asked anew each time, so that a device that was signed out gets no further key."""
        answer = self._server.post("keys", "query", body={"device_keys": {user: [] for user in users}, "timeout": 8000})
        with self._open() as olm:
            for user in users:
                if (listed := answer.get("device_keys", {}).get(user)) is not None:
                    with suppress(*_MALFORMED):
                        olm.handle_response(nio.KeysQueryResponse({user: listed}, {}))
                    for device in olm.device_store[user].values():
                        device.deleted = device.id not in listed
            return [device for user in users for device in olm.device_store.active_user_devices(user)]

    def decrypt(self, room: str, raw: Json) -> Decrypted | None:
        """None while its key is missing. The sender's `devices` must have been asked for."""
        with self._open() as olm, suppress(*_MALFORMED):
            event = olm.decrypt_megolm_event(nio.MegolmEvent.from_dict(raw), room)
            is_proven = getattr(event, "verified", False)
            key = olm.device_store[raw["sender"]][raw["content"]["device_id"]].ed25519 if is_proven else ""
            return Decrypted(event.source["type"], dict(event.source["content"]), key)
        return None

    def encrypt(self, room: str, content: Json, users: Collection[str], may_read: Callable[[str], bool]) -> Json | None:
        """For those devices of `users` whose fingerprint `may_read`. None if there is none that can be written to."""
        wanted = [device for device in self.devices(users) if may_read(device.ed25519)]
        with self._open() as olm:
            self._begin_sessions([device for device in wanted if not olm.session_store.get(device.curve25519)])
            readers = {(device.user_id, device.id) for device in wanted if olm.session_store.get(device.curve25519)}
            if not readers:
                return None
            if readers != self._readers.get(room) or olm.should_share_group_session(room):
                olm.create_outbound_group_session(room)
                olm.readers = readers
                for _, body in olm.share_group_session_parallel(room, list(users)):
                    self._to_devices(body)
                olm.outbound_group_sessions[room].mark_as_shared()
                self._readers[room] = readers
            return dict(olm.group_encrypt(room, {"type": "m.room.message", "content": content}))

    def cross_sign(self, password: str) -> None:
        """Gives the account a new identity that vouches for this device. The identity's secret keys are not kept."""
        master, signer = vodozemac.Account(), vodozemac.Account()
        identity = {
            "master_key": self._public(master, "master"),
            "self_signing_key": self._signed(self._public(signer, "self_signing"), master),
        }
        try:
            self._server.post("keys", "device_signing", "upload", body=identity)
        except HomeserverError as error:  # to replace an identity takes the password
            if "session" not in error.answer:
                raise
            proof = password_proof(self._user, password) | {"session": error.answer["session"]}
            self._server.post("keys", "device_signing", "upload", body=identity | {"auth": proof})
        listed = self._server.post("keys", "query", body={"device_keys": {self._user: [self._device]}})
        own = listed["device_keys"][self._user][self._device]
        if own["keys"] != {f"{kind}:{self._device}": key for kind, key in self._olm.account.identity_keys.items()}:
            raise HomeserverError("The server lists other keys for this device than its own")
        signed = {self._user: {self._device: self._signed(own, signer)}}
        if self._server.post("keys", "signatures", "upload", body=signed).get("failures"):
            raise HomeserverError("The server did not take the device's signature")

    @contextmanager
    def _open(self) -> Iterator[Any]:
        """A poll may outlast `close`, and by then another has the file."""
        with _LOCK:
            if self._closed:
                raise HomeserverError("The channel is closed")
            yield self._olm

    def _begin_sessions(self, devices: list[Any]) -> None:
        wanted: dict[str, dict[str, str]] = {}
        for device in devices:
            wanted.setdefault(device.user_id, {})[device.id] = _ONE_TIME_KEY
        if wanted:
            answer = self._server.post("keys", "claim", body={"one_time_keys": wanted, "timeout": 8000})
            for user, keys in answer.get("one_time_keys", {}).items():
                with suppress(*_MALFORMED, StopIteration):
                    self._olm.handle_response(nio.KeysClaimResponse({user: keys}, {}))

    def _mend_sessions(self) -> None:
        """A device whose message could not be decrypted is offered a fresh session. nio's other requests are dropped."""
        olm = self._olm
        self._begin_sessions(list(olm.wedged_devices))
        olm.wedged_devices.clear()
        olm.key_re_requests_events.clear()
        while olm.outgoing_to_device_messages:
            if (message := olm.outgoing_to_device_messages.pop()).type == "m.room.encrypted":
                self._to_devices(message.as_dict())

    def _to_devices(self, body: Json) -> None:
        self._server.put("sendToDevice", "m.room.encrypted", uuid4().hex, body=body)

    def _public(self, pair: Any, usage: str) -> Json:
        key = pair.ed25519_key.to_base64()
        return {"user_id": self._user, "usage": [usage], "keys": {f"ed25519:{key}": key}}

    def _signed(self, what: Json, pair: Any) -> Json:
        bare = {name: value for name, value in what.items() if name not in ("signatures", "unsigned")}
        signature = pair.sign(nio.Api.to_canonical_json(bare).encode()).to_base64()
        return bare | {"signatures": {self._user: {f"ed25519:{pair.ed25519_key.to_base64()}": signature}}}


def password_proof(user: str, password: str) -> Json:
    return {"type": "m.login.password", "identifier": {"type": "m.id.user", "user": user}, "password": password}


def fetch_file(server: Homeserver, file: Json) -> bytes:
    """`file` is an encrypted attachment's description."""
    try:
        secrets = file["key"]["k"], file["hashes"]["sha256"], file["iv"]
        return bytes(decrypt_attachment(server.download(file["url"]), *secrets))
    except _MALFORMED:
        raise HomeserverError("The file is not encrypted, or was changed on its way", 400) from None
