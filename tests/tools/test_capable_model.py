"""Requests of several steps, as a capable model makes them. The clock is at Monday 2 March 2026, 14:00 in Berlin."""

import pytest

from standin import Calls
from tools.results import last_result


@pytest.fixture
def does(run, local):
    """One turn in which the model makes these calls. Gives the last one's result."""

    def does(*calls, asked="Please sort that out as we agreed", now=None):
        local.reply = [*calls, "There."]
        assert run("ask", asked, now=now).code == 0
        return last_result(local)

    return does


@pytest.fixture
def starts(run):
    run("calendar", "add", "Choir every Tuesday at 7pm")
    return lambda: [event["start"][5:13] for event in run("calendar", "from 2 to 31 March", "--json").json["events"]]


def calendar(action, title="Choir", **more):
    return Calls("edit_calendar", {"action": action, "title": title, **more})


def reminder(action, **more):
    return Calls("edit_reminder", {"action": action, "which": "water the figs", **more})


def move(items, **more):
    return Calls("edit_list", {"action": "move", "items": items, **more})


def test_a_later_occurrence_is_moved_by_its_day_and_never_guessed(does, starts):
    before = starts()
    assert "Which one" in does(calendar("move", when="Wednesday 11 March at 20:00")) and starts() == before
    does(calendar("move", when="Wednesday 11 March at 20:00", on="2026-03-10"))
    does(calendar("move", when="Thursday", on="17 March"))
    does(calendar("move", when="4 March"))
    assert starts() == ["03-04T19", "03-11T20", "03-19T19", "03-24T19", "03-31T19"]


@pytest.mark.parametrize(
    "arguments",
    [
        {"when": "every Thursday at 19:00 starting 19 March"},
        {"when": "20:00", "on": "all"},
        {"when": "Thursday", "on": "from 17 March"},
        {"when": "until 21:00"},
        {"when": "Friday", "on": "the usual one"},
    ],
)
def test_a_move_that_cannot_be_made_is_not_half_made(does, starts, arguments):
    before = starts()
    assert does(calendar("move", **arguments)).startswith("Failed: Nothing was") and starts() == before


@pytest.mark.parametrize(
    ("arguments", "left"),
    [
        ({"on": "10 March"}, [3, 17, 24, 31]),
        ({"on": "all"}, []),
        ({"on": "the usual one"}, [3, 10, 17, 24, 31]),
        ({"on": "all from 2026-03-17"}, [3, 10]),
        ({"on": "all from today"}, []),
        ({"when": "after 17 March"}, [3, 10, 17]),
        ({"when": "every Tuesday from 11 March onwards"}, [3, 10]),
        ({"when": "from next week on"}, [3]),
        ({"when": "from 9 to 20 March"}, [3, 24, 31]),
        ({"title": "take choir from my calendar on Tuesday"}, [10, 17, 24, 31]),
    ],
)
def test_a_series_is_cancelled_for_just_the_days_meant(does, starts, arguments, left):
    does(calendar("cancel", **arguments))
    assert starts() == [f"03-{day:02}T19" for day in left]


def test_a_series_ends_by_where_its_moved_occurrences_now_are(does, starts):
    moves = {"10 March": "20 March", "17 March": "12 March", "24 March": "25 March"}
    does(*(calendar("move", on=old, when=new) for old, new in moves.items()), calendar("cancel", on="after 15 March"))
    assert starts() == ["03-03T19", "03-12T19"]


@pytest.mark.parametrize(
    "start", [";VALUE=DATE:20260303", ":20260303T190000", ":20260303T180000Z", ";TZID=Asia/Tokyo:20260303T190000"]
)
def test_any_kind_of_series_can_be_ended(does, starts, home, start):
    event = f"BEGIN:VEVENT\nUID:c\nSUMMARY:Choir\nDTSTART{start}\nRRULE:FREQ=DAILY;COUNT=9\nEND:VEVENT\n"
    (home / "workspace/calendar.ics").write_text(f"BEGIN:VCALENDAR\n{event}END:VCALENDAR\n")
    assert "has ended by then" in does(calendar("cancel", on="all from 20 March")) and len(starts()) == 9
    does(calendar("cancel", on="all from 5 March"))
    assert [each[:5] for each in starts()] == ["03-03", "03-04"]


def test_a_title_keeps_its_verb(does):
    assert "Book train on Friday" in does(calendar("add", "Book train", when="Friday 12:30"))


@pytest.mark.parametrize(
    ("rule", "action", "when", "again"),
    [
        ("every day at 8am", "cancel", "tomorrow", "Wednesday 4 March 2026 at 08:00"),
        ("every day at 8am", "pause", "until Friday", "Friday 6 March 2026 at 08:00"),
        ("every day at 8am", "pause", "this week", "Monday 9 March 2026 at 08:00"),
        ("every 3 days at 8am starting tomorrow", "pause", "until 7 March", "Monday 9 March 2026 at 08:00"),
    ],
)
def test_a_repeating_reminder_skips_some_days_and_comes_again(run, does, rule, action, when, again):
    run("remind", f"{rule} to water the figs")
    assert again in does(reminder(action, when=when), Calls("reminders"))
    run("tick", now="2026-03-03T08:01")
    assert "figs" not in run("inbox").out
    run("tick", now="2026-03-09T08:01")
    assert "figs" in run("inbox").out


def test_a_reminder_is_not_deleted_for_the_sake_of_one_day(run, does):
    run("remind", "every day at 8am to water the figs")
    assert "Nothing was changed" in does(reminder("cancel", when="Friday"))
    assert "again on Wednesday 4 March" in run("ask", "cancel tomorrow's figs reminder").out
    assert "next on Tuesday 3 March" in does(reminder("resume"))
    assert "again on Friday 6 March" in run("ask", "pause the figs reminder until Friday").out
    assert "Cancelled" in run("ask", "cancel the figs reminder").out


def test_a_model_that_checks_its_work_sees_it(does):
    assert "figs" in does(Calls("remind", {"when": "Thursday at 6pm", "task": "water the figs"}), Calls("reminders"))
    assert "figs" in does(reminder("move", when="Friday"), Calls("calendar", {"when": "Friday"}))
    assert does(reminder("cancel"), Calls("reminders")) == "No reminders are set."


def test_items_move_with_their_dates_and_marks_and_moving_all_renames(does, home):
    (folder := home / "workspace/lists").mkdir(exist_ok=True)
    (folder / "shopping.md").write_text("# Shopping\n\n- [ ] eggs\n- [ ] glue (due 2026-03-06) #private\n")
    (folder / "hardware.md").write_text("# Hardware\n\n- [x] nails\n- [ ] screws\n")
    does(move("glue", to="hardware"), asked="The glue belongs with the hardware")
    assert "old list is gone" in does(move("all", list="hardware", to="hardware store"))
    assert (folder / "shopping.md").read_text() == "# Shopping\n\n- [ ] eggs\n"
    lines = (folder / "hardware-store.md").read_text().splitlines()[2:]
    assert lines == ["- [x] nails", "- [ ] screws", "- [ ] glue (due 2026-03-06) #private"]
    assert not (folder / "hardware.md").exists()
    assert "Nothing was moved" in does(move("eggs")) and "already" in does(move("eggs", to="shopping"))


def test_an_item_from_a_private_list_stays_private(does, home):
    (home / "workspace/gift-list.md").write_text("---\nprivate: true\n---\n- [ ] kite\n  - [ ] string\n")
    does(move("kite", list="gift", to="shopping"))
    lines = (home / "workspace/lists/shopping.md").read_text().splitlines()[2:]
    assert lines == ["- [ ] kite #private", "- [ ] string #private"]


def test_a_refused_correction_names_the_word_and_a_period_has_its_changed_facts(run, does):
    run("remember", "My boat is 12 feet long", now="2026-01-05T09:00")
    run("remember", "I keep bees", now="2026-01-05T09:00")
    run("remember", "I sing tenor", now="2026-02-20T09:00")
    said, old = "The boat turns out to be 14 feet", "My boat is 12 feet long"
    wrong = Calls("correct", {"old": old, "new": "My boat is fourteenish feet long"})
    assert "These are not: fourteenish." in does(wrong, asked=said, now="2026-03-02T09:00")
    does(Calls("correct", {"old": old, "new": "My boat is 14 feet long"}), asked=said)
    found = does(Calls("look_back", {"when": "since last month"}))
    assert "no longer true since 2026-03-02" in found and "tenor" in found and "bees" not in found
