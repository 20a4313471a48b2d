"""A real Synapse on loopback, with federation off, and people's devices that talk to it through matrix-nio's own client."""

import asyncio
import io
import json
import socket
import subprocess
import time
from contextlib import suppress
from pathlib import Path
from urllib.request import urlopen

import nio

PASSWORD = "pass-SECRET"
_UNLIMITED = {"per_second": 1000, "burst_count": 1000}


class Synapse:
    def __init__(self, program: str, folder: Path):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.url, self.folder = f"http://127.0.0.1:{port}", folder
        listener = {"port": port, "bind_addresses": ["127.0.0.1"], "type": "http", "resources": [{"names": ["client"]}]}
        settings = {
            "server_name": "localhost",
            "listeners": [listener],
            "database": {"name": "sqlite3", "args": {"database": ":memory:"}},
            "media_store_path": "media",
            "signing_key": f"ed25519 test {'A' * 43}",
            "macaroon_secret_key": "test-only",
            "report_stats": False,
            "trusted_key_servers": [],
            "federation_domain_whitelist": [],
            "send_federation": False,
            "url_preview_enabled": False,
            "push": {"enabled": False},
            "presence": {"enabled": False},
            "enable_registration": True,
            "enable_registration_without_verification": True,
            "bcrypt_rounds": 4,
            "caches": {"sync_response_cache_duration": 0},  # or one poll would not be enough to see the latest
            **dict.fromkeys(("rc_message", "rc_registration", "rc_room_creation"), _UNLIMITED),
            "rc_login": dict.fromkeys(("address", "account", "failed_attempts"), _UNLIMITED),
        }
        (folder / "settings.yaml").write_text(json.dumps(settings))
        with (folder / "log").open("w") as log:
            self._process = subprocess.Popen(
                [program, "-c", "settings.yaml"], cwd=folder, env={}, stdout=log, stderr=log
            )

    def wait(self):
        while self._process.poll() is None:
            with suppress(OSError), urlopen(f"{self.url}/_matrix/client/versions"):
                return
            time.sleep(0.2)
        raise RuntimeError((self.folder / "log").read_text()[-2000:])

    def close(self):
        self._process.kill()
        self._process.wait()


class Device:
    """It encrypts to every device in a room, as an app does unless it is told otherwise."""

    def __init__(self, synapse, name, folder, is_new=True):
        self._loop, self.seen = asyncio.new_event_loop(), []
        self.client = nio.AsyncClient(synapse.url, name, store_path=str(folder))
        self.client.add_event_callback(lambda room, event: self.seen.append((room.room_id, event)), nio.Event)
        self.do(self.client.register(name, PASSWORD) if is_new else self.client.login(PASSWORD, "Tablet\x1b[2J"))
        self.user, self.key = self.client.user_id, self.client.olm.account.identity_keys["ed25519"]
        self.do(self.client.keys_upload())

    def do(self, call):
        answer = self._loop.run_until_complete(call)
        assert not isinstance(answer, nio.ErrorResponse), answer
        return answer

    def sync(self):
        self.do(self.client.sync(sync_filter={"room": {"timeline": {"limit": 200}}}))
        if self.client.should_query_keys:
            self.do(self.client.keys_query())

    def accept(self):
        self.sync()
        (room,) = self.client.invited_rooms
        self.do(self.client.join(room))
        return room

    def make_room(self, *invited):
        encryption = nio.EnableEncryptionBuilder().as_dict()
        return self.do(self.client.room_create(invite=invited, initial_state=[encryption])).room_id

    def say(self, room, *texts, **more):
        self.sync()
        for text in texts:
            content = {"msgtype": "m.text", "body": text} | more
            sent = self.do(self.client.room_send(room, "m.room.message", content, ignore_unverified_devices=True))
        return sent.event_id

    def put(self, room, kind, content):
        """Sends an event as it is."""
        method, path, body = nio.Api.room_send(self.client.access_token, room, kind, content, time.monotonic_ns())
        assert self.do(self.client.send(method, path, body)).status == 200

    def upload(self, content):
        upload = self.client.upload(io.BytesIO(content), encrypt=True, filesize=len(content))
        answer, secrets = self.do(upload)
        return secrets | {"url": answer.content_uri}

    def events(self, room, sender):
        """The sender's messages since this was last asked, decrypted where this device can."""
        self.sync()
        found = [event for where, event in self.seen if where == room and event.sender == sender]
        self.seen = [(where, event) for where, event in self.seen if where != room]
        return [event for event in found if isinstance(event, nio.RoomMessage | nio.MegolmEvent)]

    def close(self):
        self.do(self.client.close())
        self._loop.close()
