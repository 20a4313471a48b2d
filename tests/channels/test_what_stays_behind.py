"""What a phone that is not trusted gets of the calendar and the brief, and of text that is marked late."""

import json

import pytest

from nightdesk.scheduler import alerts
from standin import Calls

EVENTS = {
    "0900": "SUMMARY:Boiler service",
    "1000": "SUMMARY:Lunch with Vexmoor\nCLASS:PRIVATE",
    "1100": "SUMMARY:Walk with Ostrevane\nDESCRIPTION:Bring boots\\n#private",
    "1200": "SUMMARY:My chemotherapy session",
    "1300": "SUMMARY:Choir practice\nLOCATION:14 Larkspur Road\\, Leeds LS6 2AB",
}
HIDDEN = ("vexmoor", "ostrevane", "chemotherapy", "larkspur", "quorlith", "plimsor", "krevantis")


@pytest.fixture
def calendar(home):
    events = (f"BEGIN:VEVENT\nUID:{at}\nDTSTART:20260303T{at}00\n{lines}\nEND:VEVENT\n" for at, lines in EVENTS.items())
    (home / "workspace/family.ics").write_text(f"BEGIN:VCALENDAR\n{''.join(events)}END:VCALENDAR\n")


def leaked(phone):
    return [word for word in HIDDEN if word in str(phone.server.sent).lower()]


def go_offline(phone):
    def hang_up(method, given):
        if method == "sendMessage":
            raise ConnectionError

    phone.server.fault = hang_up


def test_a_day_is_shown_without_its_private_titles(phone, calendar, run, home):
    run("ask", "/private put tea with Quorlith in my calendar tomorrow at 15:00")
    run("calendar", "add", "Visit Plimsor tomorrow at 16:00 #private")
    run("ask", "put a swim with Krevantis in my calendar tomorrow at 17:00")
    run("ask", "keep that private")
    run("remind", "tomorrow at 18:00 to ring Vexmoor #private")
    assert "Added to the calendar: Piano lesson" in phone.ask("put piano lesson in my calendar tomorrow at 19:00")
    assert "stays on your computer" in phone.ask("put football in my calendar tomorrow at 15:00")  # it names the clash
    day = phone.ask("what's on tomorrow?")
    assert all(title in day for title in ("Boiler service", "Choir practice", "Piano lesson"))
    assert day.count("Something private") == 7 and not leaked(phone)
    with (home / "nightdesk.yaml").open("a") as settings:
        settings.write("privacy:\n  paths: [workspace/family.ics]\n")
    assert "Boiler" not in phone.ask("what's on tomorrow?")


def test_a_models_answer_from_the_calendar_reaches_the_phone_and_never_claude(cloud, phone, calendar, local, home):
    (home / "MEMORY.md").write_text("- My boat is called Krevantis #private <!-- importance:5 -->\n")
    assert "Boiler service" in phone.ask("what's on tomorrow?")
    cloud.reply, local.reply = [Calls("calendar", {"when": "tomorrow"})], "After the boiler service."
    assert "After the boiler service." in phone.ask("/cloud Plan an hour of reading for me")
    assert local.saw("Choir practice") and not local.saw("Krevantis") and not local.saw("Vexmoor")
    cloud.reply = [Calls("calendar", {"title": "Lunch with Vexmoor"})]
    assert "stays on your computer" in phone.ask("/cloud Plan an hour of writing for me")
    phone.ask("/cloud Explain how a canal lock works")
    assert cloud.saw("canal lock") and not cloud.saw("boiler") and not cloud.saw("Choir")


def test_the_brief_and_a_warning_come_with_their_harmless_parts(phone, calendar, home, configure):
    (home / "memory/lists").mkdir(exist_ok=True)
    (home / "memory/lists/jobs.md").write_text(
        "- [ ] oil the gate (due 2026-03-03)\n- [ ] write to Quorlith (due 2026-03-03) #private\n"
    )
    (home / "memory/lists/gifts.md").write_text("---\nprivate: true\n---\n- [ ] wrap Plimsor (due 2026-03-03)\n")
    (brief,) = (text for text in phone.run(minutes_later=18 * 60 + 30) if text.startswith("Today:"))
    assert "09:00 Boiler service" in brief and "oil the gate" in brief and "5 private lines stay" in brief
    assert phone.ask("/brief") == brief
    for alert in alerts.upcoming(phone.desk.mind):
        phone.desk.inbox.deliver("upcoming", alert.text)
    harmless, private = phone.run()
    assert harmless.endswith("09:00: Boiler service") and "is private" in private and not leaked(phone)
    configure(trusted="true")
    assert "Vexmoor" in phone.ask("/brief")


@pytest.mark.parametrize(("edit", "goes"), [(" #private", False), ("\n- I like tea", True)])
def test_a_mark_by_hand_reaches_a_reply_that_waits(phone, local, home, edit, goes):
    (home / "MEMORY.md").write_text("- My sister lives in Plimsor\n")
    local.reply = lambda request: "In Plimsor." if "Plimsor" in json.dumps(request) else "No idea."
    go_offline(phone)
    phone.ask("Where does my sister live?")
    (home / "MEMORY.md").write_text(f"- My sister lives in Plimsor{edit}\n")
    phone.server.fault = lambda method, given: None
    (told,) = phone.run(minutes_later=5)
    assert told == "In Plimsor." if goes else "stays on your computer" in told


def test_a_typed_yes_approves_nothing_unseen(phone, local, home):
    local.reply = [Calls("run_command", {"command": "touch made"}), "I have asked."]
    assert "touch" not in phone.ask("/private run it")
    assert phone.ask("yes") and not (home / "workspace/made").exists()
    assert [request["answer"] for request in phone.desk.approvals.listed()] == ["waiting"]


def test_one_private_line_does_not_hold_back_a_listing_and_a_change_is_told_of(phone, run, home):
    (home / "memory/lists").mkdir(exist_ok=True)
    (home / "memory/lists/shopping.md").write_text("- [ ] eggs\n- [ ] a ring for Quorlith #private\n")
    (home / "memory/lists/plimsor.md").write_text("---\nprivate: true\n---\n- [ ] pack boxes\n")
    run("remind", "tomorrow at 10:00 to ring Vexmoor #private")
    run("remind", "tomorrow at 11:00 to oil the gate")
    assert phone.ask("what's on the shopping list?").endswith("- eggs\n1 private item stays on your computer.")
    assert "eggs" in (lists := phone.ask("show my lists")) and lists.endswith("1 private list stays on your computer.")
    assert phone.ask("what are my reminders?").endswith("oil the gate\n1 private reminder stays on your computer.")
    assert phone.ask("cancel all reminders").startswith("I made a change. My answer is private") and not leaked(phone)


@pytest.mark.parametrize("organizer", ["", "ORGANIZER:mailto:sam@example.org\n"])
def test_an_invitation_in_the_brief_is_outside_text(run, local, home, organizer):
    (home / "nightdesk.yaml").write_text("rhythm:\n  brief: silent\n")
    event = f"BEGIN:VEVENT\nUID:1\nDTSTART:20260302T180000\nSUMMARY:Quiz night\n{organizer}END:VEVENT\n"
    (home / "workspace/invited.ics").write_text(f"BEGIN:VCALENDAR\n{event}END:VCALENDAR\n")
    local.reply = [Calls("write_file", {"path": "quiz.md", "content": "Teams of four"}), "There."]
    run("ask", "write a file called quiz.md with the rules")
    assert local.saw("Quiz night") and (home / "workspace/quiz.md").exists() == (not organizer)
