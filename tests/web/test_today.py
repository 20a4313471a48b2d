"""Today, the week and the lists, in a browser. The clock starts at Monday 2 March 2026, 14:00 in Berlin."""

import os
import re
import sys

from playwright.sync_api import expect

from browsing import follow, go, press, sees, told
from living import text
from nightdesk.agenda.channel_health import note_health
from nightdesk.agenda.jobfiles import find_job
from nightdesk.agenda.presence import DAEMON_LOCK
from nightdesk.agenda.runs import Runs

PHONE = {"width": 360, "height": 640}


def answer(page, **fields):
    """Types into the open dialog, and presses Enter."""
    for label, words in fields.items():
        page.get_by_role("dialog").get_by_label(label.replace("_", " ")).fill(words)
    page.keyboard.press("Enter")


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_reminders_are_retimed_in_words_snoozed_and_never_dropped(page, serve, run, home, monkeypatch):
    run("remind", "every weekday at 7am to take the tablet", now="2026-03-02T09:00")
    for request in ("at 11am to water the ferns", "at 1pm to ring the vet", "at 1:30pm to move the car"):
        run("remind", f"today {request}")
    run("cron", "pause", "remind-0302-1330")
    run("list", "add", "to-do", *(f"pay bill number {n}" for n in range(8)), "--due", "today")  # a long brief
    monkeypatch.setenv("NIGHTDESK_NOW", "2026-03-02T14:00")
    page.set_viewport_size(PHONE)
    page.goto(serve().url)
    expect(page.locator("#reminders .toast")).to_have_count(2)
    expect(page.locator("#reminders").get_by_role("button", name="Snooze")).to_have_count(2)
    go(page, "Today")
    due, dialog = page.get_by_role("region", name="Due now"), page.get_by_role("dialog")
    for words in ("water the ferns", "ring the vet"):
        box = due.locator("li", has_text=words).bounding_box()
        assert box["y"] + box["height"] < page.locator("#side").bounding_box()["y"]
    assert fits(page)
    page.set_viewport_size({"width": 1300, "height": 900})

    press(due.locator("li", has_text="water the ferns"), "Snooze")  # not the last one to have come
    answer(page, another_time="purple")
    expect(dialog.locator(".warning")).to_be_visible()
    answer(page, another_time="until 5:20pm")
    told(page, "Snoozed: “water the ferns” on Monday 2 March 2026 at 17:20")
    expect(due.locator("li")).to_have_count(1)
    expect(due).to_contain_text("ring the vet")

    car = page.locator(".job", has_text="move the car")
    press(car, "Resume")
    expect(due.locator("li", has_text="move the car")).to_contain_text("late")

    tablet, path = page.locator(".job", has_text="take the tablet"), "cron/remind-0303-0700.md"
    before = text(home, path)
    press(tablet, "Change time")
    for nonsense in ("25:61", "whenever", "8:15 bananas", "30 February"):
        answer(page, New_time=nonsense)
        expect(dialog.locator(".warning")).to_be_visible()
        expect(dialog.locator("form")).not_to_have_attribute("aria-busy", "true")
    assert text(home, path) == before
    dialog.get_by_label("New time").fill("8:15")
    expect(dialog.get_by_role("status")).to_contain_text("First on Tuesday 3 March 2026 at 08:15")
    assert text(home, path) == before
    page.keyboard.press("Enter")
    told(page, "Moved: “take the tablet” at 08:15")
    expect(tablet).to_contain_text("08:15")
    moved = text(home, path)
    assert "15 8 * * 1-5" in moved

    press(page, "New reminder")
    answer(page, What="Book the ferry", When="Friday purple monkey")
    expect(dialog.locator(".warning")).to_contain_text("purple monkey")
    answer(page, When="Friday at midnight")
    expect(dialog).to_contain_text("Which midnight?")
    dialog.get_by_role("button", name="Saturday 7 March").click()
    expect(page.locator(".job", has_text="Book the ferry")).to_contain_text("Sat 7 Mar")

    follow(tablet, "take the tablet")
    follow(page, "Edit")
    for wrong, why in (("schedule: 8:15", "needs five fields"), ("at: 2026-03-01 08:15", "that time has passed")):
        page.get_by_label(path).fill(moved.replace("schedule: '15 8 * * 1-5'", wrong))
        page.get_by_label(path).press("Control+s")
        told(page, why)
    expect(page.locator("#toasts")).not_to_contain_text("Saved.")
    assert text(home, path) == moved


def ics(*events):
    blocks = [f"BEGIN:VEVENT\nUID:{uid}\nSUMMARY:{title}\n{when}\nEND:VEVENT\n" for uid, title, when in events]
    return f"BEGIN:VCALENDAR\nVERSION:2.0\n{''.join(blocks)}END:VCALENDAR\n"


def test_the_week_and_the_lists_are_the_terminals(page, serve, run, home):
    (calendar := home / "workspace/calendar.ics").write_text(
        ics(
            ("a", "Choir", "DTSTART:20260303T190000\nDTEND:20260303T210000\nRRULE:FREQ=WEEKLY"),
            ("b", "<b>Review</b>", "DTSTART:20260304T090000\nDTEND:20260304T100000"),
            ("c", "<b>Review</b>", "DTSTART:20260304T150000\nDTEND:20260304T160000"),
        )
    )
    (home / "workspace/lists").mkdir(exist_ok=True)
    (reading := home / "workspace/lists/read-later.md").write_text("# Read later\n\n- [ ] Emma\n- [ ] Emma\n")
    run("remind", "every 2 hours to stretch")
    page.set_viewport_size({"width": 1300, "height": 900})
    page.goto(serve().url)
    go(page, "Today")
    follow(page, "Week")

    def on(day):
        return page.get_by_role("region", name=f" {day} March")

    expect(on(8).locator(".event", has_text="stretch")).to_have_count(1)
    press(page, "Add an event")
    answer(page, What="Dentist", When="some time")
    expect(page.get_by_role("dialog")).to_contain_text("When is it?")
    answer(page, When="Friday 2 to 3pm")
    expect(on(6)).to_contain_text("14:00–15:00Dentist")
    press(on(4).locator(".event", has_text="15:00"), "Move")  # the second of two with one name
    answer(page, New_time="Friday teatimeish")
    expect(page.get_by_role("dialog").locator(".warning")).to_contain_text("cannot read that")
    page.get_by_label("New time").fill("Friday at 2:30pm")
    expect(page.get_by_role("status")).to_have_text("On Friday 6 March 2026, 14:30–15:30.")
    page.keyboard.press("Enter")
    told(page, "It clashes with Dentist")
    expect(on(4)).to_contain_text("09:00–10:00<b>Review</b>")
    assert "14:30–15:30 <b>Review</b>" in run("calendar", "Friday").out
    press(on(3).locator(".event", has_text="Choir"), "Cancel")
    press(page, "Only this one")
    expect(on(3)).not_to_contain_text("Choir")
    calendar.write_bytes(calendar.read_bytes().replace(b"20260304T090000", b"20260304T080000"))
    press(on(4), "Cancel")
    told(page, "moved or cancelled since it was shown")
    press(on(6).locator(".event", has_text="Dentist"), "Cancel")
    expect(on(6)).not_to_contain_text("Dentist")
    follow(page, "Later")
    press(on(10).locator(".event", has_text="Choir"), "Cancel")
    press(page, "The whole series")
    expect(on(10)).not_to_contain_text("Choir")
    assert "Choir" not in calendar.read_text() and "20260304T080000" in calendar.read_text()

    follow(page, "Lists")
    books, tasks = (page.get_by_role("region", name=name) for name in ("Read later", "To-do"))
    page.get_by_label("Add to to-do").fill("half typed")
    page.get_by_label("Add to read later").fill("Kim, Beloved by Friday")
    page.keyboard.press("Enter")
    expect(books.locator("li", has_text="Beloved")).to_contain_text("due Fri 6 Mar")
    books.get_by_label("Emma").nth(1).press("Space")
    expect(books).to_contain_text("3 open items")
    expect(books.get_by_label("Emma").nth(1)).to_be_focused()
    press(books.locator("li", has_text="Kim"), "Date")
    answer(page, Day="blue")
    expect(page.get_by_role("dialog")).to_contain_text("cannot read that as a day")
    answer(page, Day="tomorrow")
    expect(books.locator("li", has_text="Kim")).to_contain_text("due tomorrow")
    reading.write_text(reading.read_text().replace("\n\n", "\n\n- [ ] By hand\n"))
    press(books.locator("li", has_text="Beloved"), "Remove")
    expect(books).to_contain_text("By hand")
    assert reading.read_text() == "# Read later\n\n- [ ] By hand\n- [ ] Emma\n- [x] Emma\n- [ ] Kim (due 2026-03-03)\n"
    expect(tasks.get_by_role("textbox")).to_have_value("half typed")
    press(page, "New list")
    answer(page, Name="Packing", First_items="passport, charger")
    expect(page.get_by_role("region", name="Packing").locator("li")).to_have_count(2)
    assert "passport" in run("list", "packing").out
    page.set_viewport_size(PHONE)
    assert fits(page)


def test_what_is_broken_says_so_and_offers_the_remedy(page, serve, desk, home, tmp_path, monkeypatch):
    (home / "nightdesk.yaml").write_text("channels:\n  telegram:\n    owner: '7'\n")
    (home / "cron/odd.md").write_text("---\nschedule: 8:15\n---\nFeed the cat\n")
    (home / "cron/news.md").write_text("---\nschedule: 0 7 * * *\ndo: prompt\n---\nTell me the news\n")
    with (runs := Runs(desk.mind)).edit(find_job(desk.mind, "news")) as progress:
        progress.failing = True
    runs.record("news", None, "failed", "There is no model.")
    manager = tmp_path / ("launchctl" if sys.platform == "darwin" else "systemctl")
    manager.write_text(f'#!/bin/sh\necho "$@" >> "{tmp_path}/calls"\n')
    manager.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    for name in ("HOME", "XDG_CONFIG_HOME"):
        monkeypatch.setenv(name, str(tmp_path))
    page.goto(serve().url)
    go(page, "Today")
    channels = page.get_by_role("region", name="Channels")
    expect(channels.locator("li")).to_have_text("downTelegram is not working. No daemon is running.")
    press(channels, "Keep a daemon running")
    told(page, "The daemon is started")
    assert "nightdesk-" in (tmp_path / "calls").read_text()
    with desk.mind.lock(DAEMON_LOCK):
        for problem, shown in (("The server is away.", "down.*The server is away"), ("", "working.*is connected")):
            note_health(desk.mind, "telegram", heard=desk.mind.clock.now().timestamp(), receiving=problem)
            page.reload()
            expect(channels).to_contain_text(re.compile(shown))
            expect(channels.get_by_role("button")).to_have_count(0)
    expect(page.locator(".job")).to_contain_text("failed. There is no model.")
    follow(page, "Open the file")
    sees(page, "Edit cron/odd.md")
