"""Wake patterns and delivery. Feeds and notification services are servers on loopback."""

import json
import os
import re
import sqlite3
import subprocess
import sys
import threading
from contextlib import closing
from datetime import datetime
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

CALENDAR = """BEGIN:VCALENDAR
VERSION:2.0
BEGIN:VEVENT
UID:1
SUMMARY:Choir
DTSTART;TZID=Europe/London:20250106T170000
DURATION:PT1H
RRULE:FREQ=WEEKLY;BYDAY=MO,TU,WE
EXDATE;TZID=Europe/London:20260303T170000
END:VEVENT
BEGIN:VEVENT
UID:2
SUMMARY:Seed fair
DTSTART;VALUE=DATE:20260301
DTEND;VALUE=DATE:20260303
END:VEVENT
BEGIN:VEVENT
UID:3
SUMMARY:Called off
STATUS:CANCELLED
DTSTART:20260302T170000Z
END:VEVENT
END:VCALENDAR
"""
NOTIFIER = "osascript" if sys.platform == "darwin" else "notify-send"


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *args):
            pass

        def do_GET(self):
            self.send_response(500 if self.path in server.failing else 200)
            self.end_headers()
            self.wfile.write(CALENDAR.encode())

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            if self.path not in server.failing:
                server.posts.append((self.path, body["message"]))
            self.do_GET()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posts, server.failing, server.address = [], set(), f"127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


def greeted(run, text, now):
    return "\n".join(run("ask", text, "--json", now=now).json["greetings"])


def test_events_from_a_feed_and_from_jobs_are_announced_once(server, configure, job, tick, run, monkeypatch):
    monkeypatch.setenv("DIARY", f"http://{server.address}/private-0123456789abcdef0123456789abcdef/basic.ics")
    configure(calendars="[$DIARY]")
    job("vet", "at: 2026-03-02 17:15", "The vet")
    run("remind", "at 5pm to stretch")
    assert tick("14:10", "15:00") == []
    assert [message["text"] for message in tick("15:30", "16:00", "16:30")] == [
        "Coming up at 17:15: The vet",
        "Coming up at 18:00: Choir",
    ]
    assert [message for message in tick("2026-03-03T16:30") if message["job"] == "upcoming"] == []
    server.failing = {os.environ["DIARY"].partition(server.address)[2]}
    texts = [message["text"] for message in tick("2026-03-04T16:30")]
    assert texts[0] == "Coming up at 18:00: Choir"
    assert "cannot be read" in texts[1]
    assert "0123456789" not in texts[1]


@pytest.mark.parametrize(
    "content",
    [
        CALENDAR.replace("Choir", "Chœur").encode("utf-16"),
        CALENDAR.replace("Choir", "Chœur").replace("\n", " \r\n").encode("cp1252"),
        CALENDAR.encode().replace(b"Choir", b"Ch\xc5\r\n \x93ur"),
        b"\nBEGIN:VCALENDAR\nVERSION:2.0\nEND:VCALENDAR\n" + CALENDAR.replace("Choir", "Chœur").encode(),
    ],
    ids=["utf-16", "windows", "folded inside a letter", "two calendars"],
)
def test_a_calendar_is_read_as_programs_save_it(run, configure, home, content):
    (home / "diary.ics").write_bytes(content)
    configure(calendars="[diary.ics]")
    assert "18:00 Chœur" in run("brief").out
    (home / "diary.ics").write_bytes(content[:-40])
    assert "diary.ics: it is cut short" in run("brief").err
    (home / "diary.ics").write_text("BEGIN:VCALENDAR\n")
    assert run("brief").out.count("18:00 Chœur") == 1


@pytest.mark.parametrize(
    ("trust", "unread", "filed"),
    [
        ("asked", "", ""),
        ("suggest", "Something", "Something"),
        ("report", "Coming", "Coming"),
        ("silent", "", "Coming"),
    ],
)
def test_trust_levels(configure, job, tick, run, trust, unread, filed):
    configure(upcoming=trust)
    job("vet", "at: 2026-03-02 16:00")
    assert "".join(message["text"].split()[0] for message in tick("14:10", "14:30")) == unread
    assert "".join(message["text"].split()[0] for message in run("inbox", "--all", "--json").json["messages"]) == filed
    assert "16:00 Oil the gate" in run("brief").out


def test_the_brief_comes_with_the_first_words_after_six(run, tick, configure, home, local):
    (home / "diary.ics").write_text(CALENDAR)
    configure(calendars="[diary.ics]")
    tick("2026-03-01T20:00")
    local.reply = "I'll check on the seed order tomorrow."
    run("ask", "My sister Oona keeps bees in Galway", now="2026-03-01T20:05")
    local.reply = "Noted."
    run("remind", "tomorrow at noon to ring Oona")
    tick("04:00")
    assert "Today" not in greeted(run, "Still awake", "2026-03-02T05:30")
    brief = greeted(run, "Morning", "2026-03-02T07:00")
    assert "Today:\n- all day Seed fair\n- 12:00 ring Oona\n- 18:00 Choir\n" in brief
    assert "seed order" in brief
    assert re.search("Learned: .*bees in Galway", brief.partition("Overnight")[2])
    assert greeted(run, "Hello again", "2026-03-02T07:10") == ""
    assert "18:00–19:00 Choir" in run("ask", "What's on today?").out


def test_the_digest_comes_on_sunday_if_anything_happened(run, tick):
    tick("14:00")
    run("remember", "The fig tree is a Brown Turkey")
    run("ask", "Hello there")
    (digest,) = [message for message in tick("2026-03-08T17:00") if message["job"] == "digest"]
    assert "Brown Turkey" in digest["text"]
    assert "1 message from you" in run("digest").out
    assert tick("2026-03-15T17:00") == []


def test_a_return_after_four_hours_is_met_as_far_as_trusted(run, configure):
    run("ask", "The loft hatch needs a new hinge", now="2026-03-02T07:00")
    assert greeted(run, "Hello", "2026-03-02T10:00") == ""
    assert "/where" in greeted(run, "Hello", "2026-03-02T14:30")
    configure(resume="report")
    assert "loft hatch" in greeted(run, "Hello", "2026-03-02T19:00")


def test_where_was_i_reads_only_what_is_allowed_and_stores_none_of_it(
    run, configure, home, tmp_path, monkeypatch, cloud
):
    then = int(datetime.fromisoformat("2026-03-02T09:00+01:00").timestamp())
    owner, project = tmp_path / "owner", tmp_path / "code/kiln"
    (browser := owner / ".config/chromium/Default").mkdir(parents=True)
    project.mkdir(parents=True)
    (project / "thermostat.py").touch()
    os.utime(project / "thermostat.py", (then, then))
    git = ["git", "-C", project, "-c", "user.name=O", "-c", "user.email=o@example.org"]
    subprocess.run([*git, "init", "-q"], check=True)
    subprocess.run(
        [*git, "commit", "-q", "--allow-empty", "-m", "Damp the overshoot", f"--date={then + 60}"], check=True
    )
    (owner / ".zsh_history").write_text(f": {then + 120}:0;flashkiln --password=Tr0ub4dor3x\n")
    with closing(sqlite3.connect(browser / "History")) as history, history:
        history.execute(
            "CREATE TABLE urls AS SELECT ? AS last_visit_time, 'Tuning a controller' AS title",
            [(then + 11644473600) * 10**6],
        )
    (home / "nightdesk.yaml").write_text(f"rhythm:\n  work_folders: ['{project.parent}']\n")
    with monkeypatch.context() as patch:
        patch.setattr("pathlib.Path.home", lambda: owner)
        assert [step["kind"] for step in run("where", "--json").json["timeline"]] == ["file", "commit"]
        assert "shell_history` is off" in run("where").out
        configure(work_folders=f"['{project.parent}']", shell_history=True, browser_history=True)
        shown = greeted(run, "Where was I?", "2026-03-02T14:00")
    traces = ("thermostat.py", "Damp the overshoot", "flashkiln", "Tuning a controller")
    assert all(words in shown for words in (*traces, "Confidence: high"))
    assert "Tr0ub4dor3x" not in shown
    stored = b"".join(file.read_bytes() for file in home.rglob("*") if file.is_file())
    assert not any(words.encode() in stored or cloud.saw(words) for words in traces)


def test_a_private_reminder_leaves_as_a_hint_only(server, configure, run, tick):
    configure(notify=f"['json://{server.address}/phone']")
    run("remind", "at 3pm to buy compost")
    run("remind", "at 4pm to collect my HIV test results from the clinic")
    run("remind", "at 5pm to buy string #private")
    tick("15:00", "16:00", "17:00", "17:01")
    hint = "Something is waiting for you in Nightdesk."
    assert [text for _, text in server.posts] == ["Reminder (Mon 2 Mar 15:00): buy compost", hint, hint]


def test_a_failing_address_is_retried_and_the_other_is_not_told_twice(server, configure, run, tick):
    configure(notify=f"['json://{server.address}/phone', 'json://{server.address}/mail']")
    server.failing = {"/phone"}
    run("remind", "at 3pm to buy compost")
    tick("15:00")
    server.failing = set()
    tick("15:00:30")
    assert [path for path, _ in server.posts] == ["/mail"]
    tick("15:02", "15:10")
    assert [path for path, _ in server.posts] == ["/mail", "/phone"]


def test_a_message_that_waits_for_a_retry_holds_back_no_reminder(server, configure, run, tick):
    configure(notify=f"['json://{server.address}/phone']")
    run("remind", "at 3pm to buy compost")
    run("remind", "at 3:02pm to buy string")
    server.failing = {"/phone"}
    tick("15:00", "15:01:10")
    server.failing = set()
    tick("15:02")
    assert [text.split()[-1] for _, text in server.posts] == ["string"]
    tick("15:07", "15:40")
    assert [text.split()[-1] for _, text in server.posts] == ["string", "compost"]


def test_quiet_hours_hold_back_all_but_reminders(run, program):
    shown = program(NOTIFIER)
    run("remind", "at 11pm to lock up")
    run("event", "the backup finished", now="2026-03-02T22:30")
    run("tick", now="2026-03-02T23:00")
    assert ["lock up" in line for line in shown()] == [True]
    run("tick", now="2026-03-03T07:00")
    assert ["backup finished" in line for line in shown()] == [False, True]
