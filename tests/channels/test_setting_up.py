"""Pairing, the token, and a real daemon."""

import os
import re
import stat
import subprocess
import sys
import threading
import time

import psutil
import pytest

from nightdesk.agenda.channel_health import channel_health, note_health
from nightdesk.channels import pairing
from nightdesk.errors import NightdeskError
from nightdesk.store.settings.editing import with_setting
from telegram_standin import OWNER, STRANGER, TOKEN, Refusal


def eventually(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.05)


def test_whoever_sends_the_code_is_the_owner(phone, run, configure, monkeypatch, files_with, local):
    configure(owner='""')
    monkeypatch.delenv("TELEGRAM_BOT_TOKEN")
    monkeypatch.setattr(pairing, "_CODE_LETTERS", "K")
    assert "nobody is let in" in run("channel").out
    for wrong in ("7:wrong-SECRET", "not a SECRET"):
        refused = run("channel", "add", "telegram", typed=f"{wrong}\n")
        assert refused.code == 1 and "@BotFather" in refused.err and "SECRET" not in refused.err
    phone.server.say(STRANGER, "/start AAAAAAAA")
    phone.server.say(STRANGER, "KKKKKKKK", chat=-600)
    phone.server.say(OWNER, "/start KKKKKKKK")
    phone.server.say(STRANGER, "/start KKKKKKKK")
    paired = run("channel", "add", "telegram", typed=f"{TOKEN}\n")
    assert "https://t.me/desk_bot?start=KKKKKKKK" in paired.err and "Paired with user 1001" in paired.out
    phone.restart()
    assert phone.ask("Hello there") == "Noted." and len(phone.server.sent) == 2 and len(local.requests) == 1
    (kept,) = files_with("SECRET")
    assert kept.startswith(".nightdesk/") and stat.S_IMODE((phone.desk.mind.root / kept).stat().st_mode) == 0o600
    assert "token works" in run("channel", "add", "telegram").out
    run("channel", "remove", "telegram")
    assert not files_with("SECRET") and "No channel" in run("channel").out


@pytest.mark.parametrize(
    "text",
    [
        "",
        "# mine\nchannels:\n  telegram:\n    #groups: []\n\nsleep:\n",
        "channels:\n    telegram:\n        groups:\n          - -1\n          - -2\n        owner: 5 # mine\n",
        "channels:\nformat: 1\nchannels:\n  telegram:\n    groups: [-1] # mine",
        "channels:\n  telegram:\n    groups: # mine\nformat: 1\n",
    ],
)
def test_a_setting_is_written_among_the_owners_comments(text, desk, home):
    (home / "nightdesk.yaml").write_text(revised := with_setting(text, "channels.telegram.groups", ["-5"]))
    assert desk.mind.settings.channels.telegram.groups == ("-5",) and revised.count("mine") == text.count("mine")


def test_settings_that_cannot_be_used_say_so(run, home, configure, telegram):
    with pytest.raises(NightdeskError, match="by hand"):
        with_setting("channels: {telegram: {trusted: true}}\n", "channels.telegram.owner", "5")
    configure(owner="'@ada'")
    assert re.search(r"nightdesk.yaml:\d+: `owner` is your numeric", run("channel").err)


def test_the_service_is_left_the_token_but_its_unit_is_not(telegram, run, tmp_path, monkeypatch, files_with):
    (tmp_path / "systemctl").write_text("#!/bin/sh\n")
    (tmp_path / "systemctl").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    monkeypatch.setattr(sys, "platform", "linux")
    run("service", "install")
    (unit,) = tmp_path.glob("config/systemd/user/*")
    assert "SECRET" not in unit.read_text() and files_with("SECRET") == [".nightdesk/tokens/telegram"]


def test_a_poll_that_has_gone_silent_is_not_healthy(telegram, desk, run):
    assert "Telegram is not working. No daemon" in run("doctor").out
    held, release = threading.Event(), threading.Event()

    def be_the_daemon():
        with desk.mind.lock("daemon"):
            held.set()
            release.wait()

    threading.Thread(target=be_the_daemon, daemon=True).start()
    held.wait()
    for ago, expected in ((30, "is connected"), (630, "silent for 10 minutes")):
        note_health(desk.mind, "telegram", heard=desk.mind.clock.now().timestamp() - ago)
        assert expected in channel_health(desk.mind)[0].text
    release.set()


def test_a_real_daemon_answers_once_across_a_kill_and_tells_its_health(telegram, local, desk, home, run, tmp_path):
    for job in (home / "cron").glob("*.md"):
        job.unlink()
    telegram.longest_poll, log = 0.3, tmp_path / "daemon.log"
    thinking, released = threading.Event(), threading.Event()
    local.reply = lambda request: (thinking.set(), released.wait(120), "At last.")[-1]

    def start():
        with log.open("a") as output:
            return psutil.Popen([sys.executable, "-m", "nightdesk", "daemon"], stdout=output, stderr=subprocess.STDOUT)

    def conflict(method, given):
        raise Refusal(409, f"Conflict at /bot{TOKEN}/{method}")

    daemon = start()
    try:
        telegram.say(OWNER, "Tell me a story about a lighthouse")
        eventually(lambda: thinking.is_set() and "sendChatAction" in telegram.calls and not telegram.updates)
        for process in (*daemon.children(), daemon):
            process.kill()
        daemon.wait()
        thinking.clear()
        daemon = start()
        eventually(thinking.is_set)
        run("remind", "in 3 seconds to oil the gate")
        eventually(telegram.texts)  # though the turn is still under way
        released.set()
        eventually(lambda: len(telegram.texts()) == 2 and not channel_health(desk.mind)[0].unsent)
        assert "oil the gate" in telegram.texts()[0] and telegram.texts()[1] == "At last."
        assert daemon.memory_info().rss < 60 * 2**20 and channel_health(desk.mind)[0].ok
        telegram.fault = conflict
        eventually(lambda: "Another program" in channel_health(desk.mind)[0].text)
    finally:
        released.set()
        daemon.terminate()
    assert daemon.wait() == 0 and "SECRET" not in log.read_text() + run("doctor").out
