"""The calendar through its command and through chat. The clock is at Monday 2 March 2026, 14:00 in Berlin."""

import re
import threading
from datetime import date, datetime
from http.server import BaseHTTPRequestHandler, HTTPServer
from zoneinfo import ZoneInfo

import icalendar
import pytest
import recurring_ical_events

from nightdesk.privacy.labels import Labelled, Origin
from nightdesk.tools.calendar import CALENDAR, EDIT_CALENDAR
from nightdesk.tools.tool import Context, NothingFits
from standin import Calls

OWN = "workspace/calendar.ics"


def event(title, *lines):
    return "\r\n".join(["BEGIN:VEVENT", f"UID:{title}", f"SUMMARY:{title}", *lines, "END:VEVENT", ""])


def ics(*parts):
    return f"BEGIN:VCALENDAR\r\nVERSION:2.0\r\nX-COLOUR:teal\r\n{''.join(parts)}END:VCALENDAR\r\n".encode()


DENTIST = event("Dentist", "DTSTART:20260304T080000Z", "DURATION:PT45M", "LOCATION:Mill Lane\\, 4", "X-MINE:kept")
CHOIR = event(
    "Choir",
    "DTSTART;TZID=Europe/London:20250107T180000",
    "DTEND;TZID=Europe/London:20250107T193000",
    "RRULE:FREQ=WEEKLY",
    *("BEGIN:VALARM", "TRIGGER:-PT5M", "DURATION:PT1M", "END:VALARM"),
)
FAIR = event("Seed fair", "DTSTART;VALUE=DATE:20260307", "DTEND;VALUE=DATE:20260309")
NAME_DAY = event("Name day", "DTSTART;VALUE=DATE:20260305", "TRANSP:TRANSPARENT")
EXAM = event("Piano exam", "DTSTART:20270421T090000")
BOILER = event("Boiler service", "DTSTART:20251110T100000")


@pytest.fixture
def diary(home):
    (home / OWN).write_bytes(ics(DENTIST, CHOIR, FAIR, NAME_DAY, EXAM, BOILER))
    return home / OWN


@pytest.fixture
def watch(home):
    def watch(*sources):
        (home / "nightdesk.yaml").write_text(f"rhythm:\n  calendars: {[str(source) for source in sources]}\n")

    return watch


@pytest.fixture
def feed(watch):
    class Handler(BaseHTTPRequestHandler):
        def log_message(self, *args):
            pass

        def do_GET(self):
            self.send_response(server.status)
            self.end_headers()
            self.wfile.write(server.content)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.status, server.content = 200, ics(DENTIST, EXAM)
        watch(f"http://127.0.0.1:{server.server_port}/s3cret.ics")
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def call(desk):
    """Runs a tool as a turn would, keeping the topic from call to call."""

    def call(tool, message="", **arguments):
        with desk.mind.change("Turn") as change:
            context = Context(desk, change, Labelled(message, False, Origin.OWNER))
            context.conversation.topic = call.topic
            result = tool.run(context, arguments)
        call.topic = context.conversation.topic
        return result

    call.topic = None
    return call


def as_others_read_it(file, title, first=date(2026, 3, 1), last=date(2026, 4, 1)):
    found = recurring_ical_events.of(icalendar.Calendar.from_ical(file.read_bytes())).between(first, last)
    times = [(each["DTSTART"].dt, each["DTEND"].dt) for each in found if each["SUMMARY"] == title]
    berlin = ZoneInfo("Europe/Berlin")
    return sorted(
        f"{start.astimezone(berlin):%m-%d %H:%M}-{end.astimezone(berlin):%H:%M}"
        if isinstance(start, datetime)
        else f"{start:%m-%d} to {end:%m-%d}"
        for start, end in times
    )


def test_a_period_shows_ends_places_and_reminders(run, diary):
    run("remind", "every day at 8am to stretch")
    shown = run("calendar", "this week").out
    assert "Wednesday 4 March 2026\n- 09:00–09:45 Dentist (Mill Lane, 4)\n" in shown
    assert shown.count("reminder: stretch") == 1
    assert [each["title"] for each in run("calendar", "November 2025", "--json").json["events"]].count("Choir") == 4
    assert run("calendar", "blah").code == 2


@pytest.mark.parametrize(
    ("asked", "opening", "also"),
    [
        ("am I free Wednesday at 9:30?", "You are busy: Dentist", "09:45"),
        ("am I free Wednesday at 3", "You are free", "Dentist"),
        ("am I free on Sunday", "You are busy: Seed fair", "all day"),
        ("am I busy on Thursday at 10?", "You are free", "Name day"),
        ("what's on tomorrow?", "Tuesday 3 March 2026", "19:00–20:30 Choir"),
        ("what's on this week?", "From Monday", "Seed fair"),
        ("please add Vet for Rex to my calendar on Friday at 10.30", "Added", "Vet for Rex on Friday 6 March"),
    ],
)
def test_plain_requests_need_no_model(run, diary, local, asked, opening, also):
    reply = run("ask", asked).out
    assert reply.startswith(opening)
    assert also in reply
    assert not local.requests


def test_a_model_reaches_both_tools(run, diary, local):
    local.reply = [Calls("calendar", {"title": "piano"}), "In April."]
    assert "Wednesday 21 April 2027" in run("ask", "when is the piano exam?").out or local.saw("21 April 2027")
    local.reply = [Calls("edit_calendar", {"action": "move", "title": "dentist", "when": "Friday at 2"}), "Done."]
    run("ask", "the dentist appointment needs moving to Friday at 2")
    assert as_others_read_it(diary, "Dentist") == ["03-06 14:00-14:45"]


def test_a_search_gives_the_next_or_else_the_last(call, diary):
    assert call(CALENDAR, title="when's my piano exam?").text == "Piano exam: Wednesday 21 April 2027, 09:00."
    assert "The last was: Boiler service: Monday 10 November 2025" in call(CALENDAR, title="boiler").text
    assert call(CALENDAR, title="choir").text.endswith("More follow after these.")
    assert "Wednesday 4 March" in call(CALENDAR, title="dentst", when="today").text
    with pytest.raises(NothingFits):
        call(CALENDAR, title="zebra")
    assert "Choir" in call(CALENDAR, "anything tomorrow?", when="tomorrow", title="zebra").text


def test_a_list_that_is_cut_short_says_so(call, diary):
    assert "more, from" in call(CALENDAR, when="in 2026").text


@pytest.mark.parametrize(
    ("title", "when", "name", "times"),
    [
        ("lunch, with Zoë; C:\\x", "tomorrow at 1", "Lunch, with Zoë; C:\\x", ["03-03 13:00-14:00"]),
        ("Dinner", "Saturday at 8 for 2 hours", "Dinner", ["03-07 20:00-22:00"]),
        ("put a haircut in my diary for the 12th 2-3:30pm", "", "Haircut", ["03-12 14:00-15:30"]),
        ("Trip", "from 20 to 22 March", "Trip", ["03-20 to 03-23"]),
        ("Call", "2026-03-10T09:00", "Call", ["03-10 09:00-10:00"]),
        ("Swim", "every other Tuesday at 7am", "Swim", [f"03-{day} 07:00-08:00" for day in ("03", 17, 31)]),
        ("Club", "the last Friday of every month at 7pm", "Club", ["03-27 19:00-20:00"]),
        ("Rent", "on the 15th of every month", "Rent", ["03-15 to 03-16"]),
        ("Run", "every Friday at 6pm until 13 March", "Run", ["03-06 18:00-19:00", "03-13 18:00-19:00"]),
        ("Ä" * 90, "Friday", "Ä" * 90, ["03-06 to 03-07"]),
    ],
)
def test_adding(call, home, title, when, name, times):
    receipt = call(EDIT_CALENDAR, action="add", title=title, when=when)
    assert as_others_read_it(home / OWN, name) == times
    assert receipt.private
    assert receipt.origin is not Origin.OUTSIDE
    assert all(line.endswith(b"\r\n") and len(line) <= 77 for line in (home / OWN).read_bytes().splitlines(True))
    assert "already" in call(EDIT_CALENDAR, action="add", title=title, when=when).text


@pytest.mark.parametrize(
    ("title", "when", "times"),
    [
        ("dentist", "3", "03-04 15:00-15:45"),
        ("dentist", "Friday", "03-06 09:00-09:45"),
        ("dentist", "Friday 2 to 4pm", "03-06 14:00-16:00"),
        ("dentist on Wednesday", "from 9 to 11", "03-04 11:00-11:45"),
        ("move the dentist from Wednesday to Friday at 2",) * 2 + ("03-06 14:00-14:45",),
        ("push the dentist back half an hour", "", "03-04 09:30-10:15"),
        ("my 9am on Wednesday", "next week", "03-11 09:00-09:45"),
    ],
)
def test_moving_keeps_what_was_not_said(call, diary, title, when, times):
    call(EDIT_CALENDAR, action="move", title=title, when=when)
    assert as_others_read_it(diary, "Dentist") == [times]
    assert all(part.encode() in diary.read_bytes() for part in (CHOIR, "X-MINE:kept", "X-COLOUR", "SEQUENCE:1"))


def test_that_is_the_event_just_added_and_a_clash_is_told(call, diary):
    call(EDIT_CALENDAR, action="add", title="Dinner", when="tomorrow at 9pm")
    assert "clashes with Choir" in call(EDIT_CALENDAR, action="move", title="actually make that 8").text
    assert as_others_read_it(diary, "Dinner") == ["03-03 20:00-21:00"]


def test_one_occurrence_of_a_series_changes_alone(run, diary):
    for words in (
        "move choir to 8",
        "move choir to 6",
        "cancel choir on the 17th",
        "move choir on 31 March to the 30th",
    ):
        assert run("calendar", *words.split()).code == 0
    usual = [f"03-{day} 19:00-20:30" for day in (10, 24, 30)]
    assert as_others_read_it(diary, "Choir") == ["03-03 18:00-19:30", *usual]
    run("calendar", "cancel", "choir")
    assert as_others_read_it(diary, "Choir") == usual
    run("calendar", "cancel", "the whole choir series")
    assert diary.read_bytes() == ics(DENTIST, FAIR, NAME_DAY, EXAM, BOILER)


def test_a_doubtful_event_is_asked_about(run, diary):
    run("calendar", "add", "Dentist on 20 March at 10")
    before = diary.read_bytes()
    assert "Which event" in run("calendar", "cancel", "dentist").err
    assert "Do you mean" in run("calendar", "cancel", "driving exam").err
    assert "no event" in run("calendar", "cancel", "dentist on Thursday").err
    assert diary.read_bytes() == before
    run("calendar", "cancel", "dentist", typed="2\n")
    assert as_others_read_it(diary, "Dentist") == ["03-04 09:00-09:45"]


def test_a_feed_is_fetched_is_outside_text_and_is_read_only(run, call, feed):
    found = call(CALENDAR, title="piano")
    assert (found.private, found.origin) == (True, Origin.OUTSIDE)
    refused = run("calendar", "cancel", "dentist").err
    assert "read-only" in refused
    feed.status = 500
    shown = run("calendar", "Wednesday", now="2026-03-02T18:00").out
    assert "Dentist" in shown
    assert "may be incomplete" in shown
    assert "s3cret" not in shown + refused


def test_an_unread_calendar_is_never_silently_free(run, feed):
    feed.status = 500
    assert "cannot be read" in run("ask", "am I free Friday at 3").out
    assert "cannot be read" in run("calendar", "--find", "dentist").err


def test_only_files_in_the_mind_are_edited(run, home, tmp_path, watch):
    (tmp_path / "work.ics").write_bytes(ics(EXAM))
    (home / "workspace/family.ics").write_bytes(ics(DENTIST))
    watch(tmp_path / "work.ics")
    assert "outside the mind" in run("calendar", "cancel", "piano").err
    assert run("calendar", "cancel", "dentist", "--json").json["event"]["calendar"] == "workspace/family.ics"
    assert (home / "workspace/family.ics").read_bytes() == ics()


def test_an_invitation_is_outside_text(call, home):
    (home / OWN).write_bytes(ics(event("Party", "DTSTART:20260303T190000", "ORGANIZER:mailto:a@example.org")))
    assert call(CALENDAR, when="tomorrow").origin is Origin.OUTSIDE


def test_a_broken_file_is_left_alone(run, diary):
    diary.write_bytes(cut := diary.read_bytes()[:-30])
    assert f"{OWN} was left alone" in run("calendar", "add", "Tea tomorrow at 4").err
    assert diary.read_bytes() == cut


def test_the_brief_and_forget_reach_an_added_event(run, home):
    run("calendar", "add", "Tea with Ottoline today at 4")
    assert "16:00 Tea with Ottoline" in run("brief").out
    run("forget", "Ottoline", "--yes")
    assert "Ottoline" not in run("calendar").out + (home / OWN).read_text()


def zone(offset):
    rule = f"BEGIN:STANDARD\r\nDTSTART:19700101T000000\r\nTZOFFSETFROM:{offset}\r\nTZOFFSETTO:{offset}\r\nEND:STANDARD"
    return f"BEGIN:VTIMEZONE\r\nTZID:Custom\r\n{rule}\r\nEND:VTIMEZONE\r\n"


@pytest.mark.parametrize(
    ("lines", "shown"),
    [
        (["DTSTART:20260303T100000", "a stray line"], "10:00 Odd"),
        (["DTSTART;VALUE=DATE:20260101", "DTEND;VALUE=DATE:99991231"], "Odd"),
        (["DTSTART:20260202T100000", "RRULE:FREQ=WEEKLY;BYDAY=MO, TU;", "EXDATE:"], "10:00 Odd"),
        (["DTSTART;TZID=Eastern Standard Time:20260303T100000"], "16:00 Odd"),
        (['DTSTART;TZID="(UTC-05:00) Eastern Time (US & Canada)":20260303T100000'], "16:00 Odd"),
        (["DTSTART;TZID=(UTC+02:00) Helsinki, Kyiv, Riga:20260303T100000"], "09:00 Odd"),
        (["DTSTART;TZID=Nowhere:20260303T100000"], "time zone at line 7 is not defined"),
        (["DTSTART;TZID=eastern daylight time:20260303T100000"], "16:00 Odd"),
        (["DTSTART;TZID=/mozilla.org/20050126_1/America/New_York:20260303T100000"], "16:00 Odd"),
        (["DTSTART:2026-03-03T09:00Z", "DTEND:2026-03-03T09:30:00.000Z"], "10:00–10:30 Odd"),
        (["DTSTART:20260203T100000", "RRULE:FREQ=WEEKLY;COUNT=9;X-VENDOR-END=20260506T160000Z;BYDAY="], "10:00 Odd"),
        (["DTSTART:20260203T100000", "RRULE:FREQ=WEEKLY;UNTIL=99991231T235959Z"], "10:00 Odd"),
        (["DTSTART:20260203T100000", "RRULE:FREQ=WEEKLY;COUNT=0"], "10:00 Odd"),
        (["DTSTART:20260203T100000", "RRULE:FREQ=WEEKLY;UNTIL=20260303"], "10:00 Odd"),
        (["DTSTART;TZID=America/Denver:20260203T100000", "RRULE:FREQ=WEEKLY;UNTIL=20260303"], "18:00 Odd"),
        (["DESCRIPTION:Doors at 9", "Begin: 10 sharp", "DTSTART:20260303T100000"], "10:00 Odd"),
        (["DTSTART:20260203T100000", "RRULE:FREQ=WEEKLY", "EXDATE:never"], "10:00 Odd"),
        (["DTSTART:20260203T100000", "RRULE:FREQ=WEEKLY", "EXDATE:never"], "EXDATE at line 9 cannot be read"),
        (["DTSTART:20260203T100000", "RRULE FREQ=WEEKLY"], "RRULE at line 8 cannot be read"),
        (["DTSTART:20260203T100000", "RRULE:FREQ=DAILY;INTERVAL=0"], "RRULE at line 8 cannot be read"),
        (["DTSTART:20260303T100000", "DTEND:late"], "10:00 Odd"),
        (["DTSTART:20260303T100000", "END:VEVENT", "DTSTART:20260303T110000"], "ends at line 10 is left out"),
        (["DTSTART:20260101T100000", "DTSTART:20260303T110000"], "DTSTART at line 8 cannot be read"),
        (["DTSTART:soon"], "event at line 4 is left out"),
        (["DTSTART:20260303T100000", "RRULE:FREQ=SECONDLY"], "RRULE at line 8 cannot be read"),
        (["DTSTART:20260303T100000", "RRULE:FREQ=OFTEN"], "RRULE at line 8 cannot be read"),
        ([], "event at line 4 is left out"),
    ],
)
def test_an_odd_event_costs_at_most_itself(run, home, lines, shown):
    (home / OWN).write_bytes(ics(event("Odd", *lines), CHOIR))
    out = run("calendar", "tomorrow").out
    assert shown in out
    assert "19:00–20:30 Choir" in out
    assert run("brief").code == 0


def sharing(uid, *events):
    return ics(*(re.sub("UID:.*", f"UID:{uid}\r", each) for each in events))


@pytest.mark.parametrize("uid", ["", "1"])
def test_events_that_share_a_uid_are_all_shown_and_change_alone(run, home, uid):
    bins = [event("Bins", f"DTSTART:202603{day}T080000") for day in ("03", "04")]
    (home / OWN).write_bytes(sharing(uid, *bins, CHOIR, DENTIST))
    assert run("calendar", "move", "bins on Tuesday to 9").code == 0
    assert run("calendar", "move", "choir", "to", "8").code == 0
    assert run("calendar", "cancel", "dentist").code == 0
    shown = [(each["title"], each["start"][8:16]) for each in run("calendar", "this week", "--json").json["events"]]
    assert shown == [("Bins", "03T09:00"), ("Choir", "03T20:00"), ("Bins", "04T08:00")]


def test_of_an_events_versions_only_the_latest_is_shown(run, home):
    versions = [event("Tea", f"DTSTART:20260303T1{number}0000", f"SEQUENCE:{number}") for number in (1, 0)]
    (home / OWN).write_bytes(ics(*versions))
    assert [each["start"][11:16] for each in run("calendar", "tomorrow", "--json").json["events"]] == ["11:00"]


@pytest.mark.parametrize(("name", "shown"), [("Eastern Standard Time", "16:00 Tea"), ("Mars", "zone at line 4")])
def test_the_zone_of_a_whole_calendar(run, home, name, shown):
    (home / OWN).write_bytes(ics(f"X-WR-TIMEZONE:{name}\r\n", event("Tea", "DTSTART:20260303T100000")))
    assert shown in run("calendar", "tomorrow").out


def test_a_file_that_is_cut_short_gives_its_whole_events(run, diary):
    diary.write_bytes(ics(DENTIST, CHOIR)[:-40])
    shown = run("calendar", "this week").out
    assert ("Dentist" in shown, "Choir" in shown, "cut short" in shown) == (True, False, True)


def test_a_feed_that_comes_cut_short_leaves_its_last_copy(run, feed):
    run("calendar")
    feed.content = feed.content[:-40]
    shown = run("calendar", "April 2027", now="2026-03-02T18:00").out
    assert "Piano exam" in shown
    assert "cut short" in shown


def test_two_calendars_may_define_one_zone_name_differently(run, home):
    for name, offset in (("East", "+0300"), ("West", "-0300")):
        (home / f"workspace/{name}.ics").write_bytes(
            ics(zone(offset), event(name, "DTSTART;TZID=Custom:20260303T120000"))
        )
    assert "- 10:00 East\n- 16:00 West" in run("calendar", "tomorrow").out
