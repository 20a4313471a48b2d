"""Matrix through a real Synapse. The people's devices are matrix-nio's own client."""

import itertools
import json
import os
import stat
import subprocess
import sys
import time
from datetime import timedelta
from pathlib import Path

import nio
import psutil
import pytest
import vodozemac

from homeserver import PASSWORD, Device, Synapse
from nightdesk.agenda.channel_health import channel_health
from nightdesk.channels import pairing
from nightdesk.channels.answering import answer_next
from nightdesk.channels.mail import Mail
from nightdesk.channels.matrix import account as accounts
from nightdesk.channels.matrix import channel as matrix
from nightdesk.channels.matrix import open_channel, reading
from nightdesk.channels.notices import post_notices
from nightdesk.channels.protocol import Outbound, Unreachable
from nightdesk.channels.receiving import fetch_attachments, receive
from nightdesk.channels.sending import send_due
from nightdesk.channels.tokens import keys_folder, token_of
from nightdesk.privacy.gate.matrix_api import Homeserver
from nightdesk.privacy.labels import fixed

MEMORY = "# Memory\n- My sister lives in Zandripe\n- My hiking partner is Vexmoor #private\n"
NUMBERS = itertools.count()


@pytest.fixture(scope="module")
def synapse(tmp_path_factory):
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    if not (installed := cache / "nightdesk-ci/synapse/installed").exists():
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Synapse is not installed. .ci/synapse does that.")
    server = Synapse(str(installed.with_name("bin") / "synapse_homeserver"), tmp_path_factory.mktemp("synapse"))
    try:
        server.wait()
        yield server
    finally:
        server.close()


@pytest.fixture
def device(synapse, tmp_path):
    """Makes a new person's first device, or another one of `owner`."""
    made = []

    def device(owner=None):
        made.append(Device(synapse, owner.user if owner else f"user{next(NUMBERS)}", tmp_path, is_new=not owner))
        return made[-1]

    yield device
    for each in made:
        each.close()


class Paired:
    """A mind that `channel add` has paired with `phone`, and the daemon's steps taken one after another."""

    def __init__(self, desk, run, synapse, phone, monkeypatch):
        self.desk, self.mind, self.phone, self.name = desk, desk.mind, phone, f"desk{next(NUMBERS)}"
        self.bot = f"@{self.name}:localhost"
        account = {"username": self.name, "password": PASSWORD, "auth": {"type": "m.login.dummy"}}
        Homeserver(synapse.url).post("register", body=account | {"inhibit_login": True})
        wait_for_the_code = pairing._up_to_the_code

        def after_the_owner_has_sent_it(code, channel):
            self.room = phone.accept()
            phone.put(self.room, "m.room.message", {"msgtype": "m.text", "body": code})
            phone.say(self.room, "WRONGONE")
            assert channel.receive() == []
            channel.confirm()
            phone.say(self.room, code.lower())
            return wait_for_the_code(code, channel)

        monkeypatch.setattr(pairing, "_up_to_the_code", after_the_owner_has_sent_it)
        self.added = run("channel", "add", "matrix", typed=f"{phone.user}\n{synapse.url}\n{self.name}\n{PASSWORD}\n")
        assert self.added.code == 0, self.added.err
        self.greeting, self.channel = self.texts(), open_channel(self.mind)

    def restart(self):
        self.channel.close()
        self.channel = open_channel(self.mind)

    def run(self, minutes_later=0):
        self.mind.clock.set(self.mind.clock.now() + timedelta(minutes=minutes_later))
        receive(self.mind, "matrix", self.channel)
        fetch_attachments(self.mind, "matrix", self.channel)
        while answer_next(self.desk):
            pass
        post_notices(self.desk, "matrix")
        send_due(self.mind, "matrix", self.channel)

    def texts(self, device=None, room=None):
        """None stands for a message that the device cannot decrypt."""
        return [getattr(event, "body", None) for event in (device or self.phone).events(room or self.room, self.bot)]

    def ask(self, text, device=None, room=None, **more):
        (device or self.phone).say(room or self.room, text, **more)
        self.run()
        return self.texts(device, room)

    def problem(self):
        return self.mind.state.read("channel-health", {})["matrix"]["sending"]


@pytest.fixture
def paired(synapse, device, local, desk, home, run, monkeypatch):
    monkeypatch.setattr(matrix, "_POLL_SECONDS", 0)
    (home / "MEMORY.md").write_text(MEMORY)
    (home / "nightdesk.yaml").write_text("rhythm:\n  desktop_notifications: false\ndesktop:\n  speech_language: en\n")
    local.reply = lambda request: "With **Ostrevane** <b>." if "Vexmoor" in json.dumps(request) else "Noted."
    paired = Paired(desk, run, synapse, device(), monkeypatch)
    yield paired
    paired.channel.close()


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.2)


def test_an_encrypted_conversation_goes_on_through_a_killed_daemon(paired, home, run, tmp_path, files_with):
    phone, room, log, replies = paired.phone, paired.room, tmp_path / "daemon.log", []
    paired.channel.close()
    for job in (home / "cron").glob("*.md"):
        job.unlink()

    def start():
        with log.open("a") as output:
            return psutil.Popen([sys.executable, "-m", "nightdesk", "daemon"], stdout=output, stderr=subprocess.STDOUT)

    def wait_for(count):
        eventually(lambda: replies.extend(phone.events(room, paired.bot)) or len(replies) >= count)

    typing = []
    phone.client.add_ephemeral_callback(lambda room, event: typing.extend(event.users), nio.TypingNoticeEvent)
    daemon = start()
    try:
        phone.say(room, "Who is my hiking partner?")
        wait_for(1)
        for process in (daemon, *daemon.children()):
            process.kill()
        daemon.wait()
        phone.say(room, "remind me in 1 second to ring Vexmoor #private")  # with the key from before the kill
        daemon = start()
        wait_for(3)
        phone.say(room, replies[2].body.split("Done: ")[1].splitlines()[0])
        wait_for(4)
        eventually(lambda: channel_health(paired.mind)[0].text == "Matrix is connected.")
    finally:
        daemon.terminate()
    assert daemon.wait() == 0 and not phone.events(room, paired.bot) and paired.bot in typing
    assert all(reply.decrypted for reply in replies) and replies[3].body == "Done."
    assert replies[0].formatted_body == "With <strong>Ostrevane</strong> &lt;b&gt;."
    assert replies[2].body.startswith("Reminder") and "ring Vexmoor" in replies[2].body

    token, folder = token_of(paired.mind, "matrix"), keys_folder(paired.mind, "matrix")
    shown = log.read_text() + paired.added.out + paired.added.err + run("doctor").out
    assert not any(secret in shown for secret in (token, PASSWORD, "Vexmoor", "Traceback"))
    assert not files_with(PASSWORD) and files_with(token) == [".nightdesk/tokens/matrix"]
    assert {stat.S_IMODE(path.stat().st_mode) for path in (folder, *folder.iterdir())} == {0o700, 0o600}
    assert "tokens" not in paired.mind.git.run("log", "--all", "--name-only", "--format=")
    run("channel", "remove", "matrix")
    assert not list(folder.parent.iterdir())


def test_only_verified_devices_read_and_are_read(paired, device, run, local, files_with):
    phone, room = paired.phone, paired.room
    assert paired.greeting[:2] == [reading.PLAIN, reading.NOT_THE_CODE] and "We are paired" in paired.greeting[2]
    assert accounts.spaced(phone.key) in paired.added.err
    tablet = device(phone)
    paired.texts(tablet)
    assert paired.ask("I am Quorlith", tablet) == [reading.UNVERIFIED]
    phone.put(room, "m.room.message", {"msgtype": "m.text", "body": "I am Quorlith"})
    paired.run()
    assert paired.texts(tablet) == [reading.PLAIN] and not local.requests and not files_with("Quorlith")

    # Only the server, or whoever has the assistant's password, could let a stranger into this room.
    stranger, (_, server, keys) = device(), accounts.connect(paired.mind)
    keys.close()
    server.post("rooms", room, "invite", body={"user_id": stranger.user})
    stranger.accept()
    paired.texts(stranger), paired.texts()
    stranger.say(room, "I am Quorlith")
    assert paired.ask("Who is my hiking partner?") == ["With Ostrevane <b>."]
    assert paired.texts(tablet) == paired.texts(stranger) == [None] and not local.saw("Quorlith")

    def verify(trusted):
        listed = server.post("keys", "query", body={"device_keys": {phone.user: []}})["device_keys"][phone.user]
        answers = "".join("y\n" if each == trusted.client.device_id else "n\n" for each in listed)
        return run("channel", "add", "matrix", typed=answers).err

    shown = verify(tablet)
    assert accounts.spaced(tablet.key) in shown and "\x1b" not in shown
    assert paired.ask("!done", tablet) == ["I have no such reminder."] and paired.texts() == [None]
    tablet.do(tablet.client.logout())
    paired.run()
    assert "None of your verified devices" in paired.problem()
    paired.desk.inbox.deliver("bins", fixed("Bins out"), reminder=True)
    paired.run()
    assert paired.texts() == []
    verify(phone)
    paired.run(minutes_later=1)
    assert "Bins out" in paired.texts()[0] and paired.problem() == ""

    phone.do(phone.client.room_leave(room))
    paired.run()
    assert "not in the room" in paired.problem() and "accept the invitation" in verify(phone)
    phone.accept()
    paired.run()
    assert paired.problem() == ""


def test_nothing_is_lost_or_doubled(paired, local):
    phone, room, texts = paired.phone, paired.room, [f"Number {number}" for number in range(25)]
    paired.run()
    phone.say(room, *texts)
    first = paired.channel.receive()
    paired.restart()
    assert [message.text for message in first] == texts and paired.channel.receive() == first
    paired.channel.confirm()
    paired.restart()
    assert paired.channel.receive() == []

    for _ in range(2):
        paired.channel.send(Outbound("same", room, "Once"))
        paired.restart()
    assert paired.texts() == ["Once"]

    local.reply = "**Yes.** " + "🦀<&> " * 1500
    parts = paired.ask("Tell me a story about a lighthouse")
    assert len(parts) == 3 and "".join(parts).count("🦀<&>") == 1500

    # The server gives an old message again under a new id.
    phone.sync()
    _, sealed = phone.client.encrypt(room, "m.room.message", {"msgtype": "m.text", "body": "!done"})
    for expected in (["I have no such reminder."], []):
        phone.put(room, "m.room.encrypted", sealed)
        paired.run()
        paired.restart()
        assert paired.texts() == expected


def test_a_message_waits_for_its_key(paired):
    phone, room, olm = paired.phone, paired.room, paired.phone.client.olm
    olm.create_outbound_group_session(room)
    ((_, key),) = olm.share_group_session_parallel(room, [paired.bot])
    olm.outbound_group_sessions[room].mark_as_shared()
    assert paired.ask("!done") == []
    paired.restart()
    phones = Homeserver(phone.client.homeserver, phone.client.access_token)
    (real,) = key["messages"][paired.bot].values()
    junk = real | {"ciphertext": {name: {"type": 0, "body": "?"} for name in real["ciphertext"]}}
    phones.put("sendToDevice", "m.room.encrypted", "junk", body={"messages": {paired.bot: {"*": junk}}})
    phones.put("sendToDevice", "m.room.encrypted", "late", body=key)
    phone.put(room, "m.room.encrypted", {"algorithm": 7})
    paired.run()
    assert paired.texts() == ["I have no such reminder."]
    paired.run(minutes_later=6)
    assert paired.texts() == [reading.NO_KEY] and not accounts.load(paired.mind).waiting


def test_a_group_is_answered_when_addressed_and_strangers_are_not(paired, device, local, files_with):
    phone, guest, bot = paired.phone, device(), paired.bot
    strangers = guest.make_room(bot)
    group = phone.make_room(bot, guest.user)
    guest.accept()
    paired.run()
    guest.sync()
    assert guest.client.rooms[strangers].users[bot].invited
    assert paired.ask(f"{bot}: I am Quorlith", guest, group) == paired.ask("!allow", guest, group) == []
    assert paired.ask("!allow", room=group)[0].startswith("I will answer here")
    (allowed,) = guest.events(group, bot)
    assert paired.ask("Quorlith, who is there?", guest, group) == []
    guest.put(group, "m.room.message", {"msgtype": "m.text", "body": f"{bot}: I am Quorlith"})
    pill = {"format": "org.matrix.custom.html", "formatted_body": f'<a href="https://matrix.to/#/{bot}">Desk</a>: hi'}
    assert paired.ask("Desk: where does the sister live?", guest, group, **pill) == ["Noted."]
    reply = {"m.relates_to": {"m.in_reply_to": {"event_id": allowed.event_id}}}
    assert paired.ask("Who is my hiking partner?", room=group, **reply) == ["Noted.", "Noted."]
    assert not any(map(local.saw, ("Zandripe", "Vexmoor", "Quorlith", "Desk: where"))) and not files_with("Quorlith")
    assert not paired.channel.may_carry_private(group) and paired.texts() == []


def test_encrypted_files_and_voice_notes_arrive(paired, local, needs, tmp_path):
    file = paired.phone.upload(b"The ferry leaves from pier Drumhollow.")
    paired.ask("Where does the ferry leave?", msgtype="m.file", filename="../ferry.txt", file=file)
    assert local.saw("Drumhollow") and local.saw("Where does the ferry leave?")
    changed = file | {"url": paired.phone.upload(b"Other bytes")["url"]}
    for wrong, cause in ((changed, "changed on its way"), (file | {"url": "mxc://localhost/gone"}, "not given")):
        assert cause in paired.ask("ferry.txt", msgtype="m.file", file=wrong)[0]
    assert "not encrypted" in paired.ask("ferry.txt", msgtype="m.file", url=file["url"])[0]

    speech = [needs("espeak-ng"), "-v", "en-us", "-s", "140", "-w", tmp_path / "note.wav"]
    subprocess.run([*speech, "Remember that the meeting is on Friday morning."], check=True)
    voice = {"file": paired.phone.upload((tmp_path / "note.wav").read_bytes()), "org.matrix.msc3245.voice": {}}
    assert "Heard: “Remember" in paired.ask("Voice message", msgtype="m.audio", **voice)[0]
    assert not Mail(paired.mind).received()


def assert_cross_signed(paired):
    account, phone = accounts.load(paired.mind), paired.phone.client
    listed = Homeserver(phone.homeserver, phone.access_token).post(
        "keys", "query", body={"device_keys": {paired.bot: []}}
    )
    master, signer = listed["master_keys"][paired.bot], listed["self_signing_keys"][paired.bot]
    for what, by in ((signer, master), (listed["device_keys"][paired.bot][account.device], signer)):
        ((name, key),) = by["keys"].items()
        signature = vodozemac.Ed25519Signature.from_base64(what["signatures"][paired.bot][name])
        bare = {name: value for name, value in what.items() if name not in ("signatures", "unsigned")}
        vodozemac.Ed25519PublicKey.from_base64(key).verify_signature(
            nio.Api.to_canonical_json(bare).encode(), signature
        )


def test_a_lost_sign_in_says_so_and_is_mended(paired, run, synapse, home):
    assert_cross_signed(paired)
    Homeserver(synapse.url, token_of(paired.mind, "matrix")).post("logout", body={})
    with pytest.raises(Unreachable, match=r"signed out\. Run `nightdesk channel add matrix`"):
        paired.run()
    for name, password, cause in (
        (paired.name, "wrong-SECRET", "Check the name"),
        (paired.phone.user, PASSWORD, "your own"),
    ):
        refused = run("channel", "add", "matrix", typed=f"{name}\n{password}\n")
        assert refused.code == 1 and cause in refused.err and "SECRET" not in refused.err
    assert run("channel", "add", "matrix", typed=f"{paired.name}\n{PASSWORD}\ny\n\n").code == 0
    paired.restart()
    assert_cross_signed(paired)
    assert paired.ask("!done") == ["I have no such reminder."]

    paired.channel.close()
    (keys,) = keys_folder(paired.mind, "matrix").glob("*.db")
    for damage in (b"not a database", b""):
        keys.write_bytes(damage)
        with pytest.raises(Unreachable, match="missing or damaged"):
            open_channel(paired.mind)
    settings = home / "nightdesk.yaml"
    settings.write_text(settings.read_text().replace(synapse.url, f"{synapse.url}/other"))
    with pytest.raises(Unreachable, match="not signed in to that homeserver"):
        open_channel(paired.mind)
