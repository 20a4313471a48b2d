"""Moving, pausing and cancelling reminders, and routines. Now is Monday 2 March 2026, 14:00."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from nightdesk.tools.reminder_requests import time_and_rest
from standin import Calls


def jobs(run):
    rows = run("cron", "list", "--json").json["jobs"]
    return {row["text"]: row for row in rows if row["do"] in ("remind", "prompt")}


def coming(run):
    return {text: [when[5:16] for when in row["next"][:2]] for text, row in jobs(run).items()}


def test_chat_moves_by_words_by_time_and_as_that(run, local, tick):
    run("remind", "on Thursday at 10am to ring the vet")
    assert "I will remind you" in run("ask", "Thanks! Also remind me at 4pm to stretch").out
    for words, stretch, vet in [
        ("actually make that 5:30", "03-02T17:30", "03-05T10:00"),
        ("no, 4", "03-02T16:00", "03-05T10:00"),
        ("push the vet thing to Sunday 7pm", "03-02T16:00", "03-08T19:00"),
        ("a day earlier please", "03-02T16:00", "03-07T19:00"),
        ("move my 4pm reminder to 5", "03-02T17:00", "03-07T19:00"),
        ("move Saturday's reminder to 8", "03-02T17:00", "03-07T20:00"),
        ("push the stretching back 30 minutes", "03-02T17:30", "03-07T20:00"),
    ]:
        assert "Moved" in run("ask", words).out, words
        assert coming(run) == {"stretch": [stretch], "ring the vet": [vet]}, words
    assert local.requests == []
    delivered = [
        [each["text"] for each in tick(clock) if each["job"].startswith("remind")]
        for clock in ("17:01", "17:30", "17:40")
    ]
    assert delivered == [[], ["stretch"], []]


def test_chat_pauses_lists_resumes_and_cancels(run, local):
    run("remind", "every day at 8pm to water the fig")
    run("remind", "tomorrow at 9 to ring the vet")
    assert "Paused" in run("ask", "pause the fig reminder").out
    assert "water the fig (paused)" in run("ask", "what are my reminders?").out
    assert "Monday 2 March 2026 at 20:00" in run("ask", "turn it back on").out
    assert "No reminder matches" in run("ask", "cancel the reminder to ring the bank").out
    assert "Cancelled: “ring the vet”" in run("ask", "I don't need the vet reminder any more").out
    assert coming(run) == {"water the fig": ["03-02T20:00", "03-03T20:00"]}
    assert local.requests == []


def test_chat_asks_which_one_and_then_which_half_of_the_day(run):
    run("remind", "tomorrow at 4pm to ring the vet")
    run("remind", "on Friday at 4pm to pay the vet")
    assert "2. pay the vet" in run("ask", "move the vet reminder to 8").out
    assert "Morning or evening" in run("ask", "2").out
    run("ask", "evening")
    assert coming(run) == {"ring the vet": ["03-03T16:00"], "pay the vet": ["03-06T20:00"]}


def test_what_patterns_are_not_sure_of_goes_to_the_model(run, local):
    run("remind", "tomorrow at 9 to buy milk")
    for text in (
        "remind me a week before Ana's birthday to buy a gift",
        "move the dentist to Friday",
        "remove milk from the shopping list",
        "cancel my 9am",
        "make that 5:30",
        "tell me what's on tomorrow at 9",
        "show me what I have every Monday",
        "tell me on Friday whether I am free",
    ):
        asked = len(local.requests)
        run("ask", text)
        assert len(local.requests) > asked, text
    assert coming(run) == {"buy milk": ["03-03T09:00"]}


def test_with_no_model_an_unread_time_is_asked_about(run):
    assert "When should I remind you?" in run("ask", "remind me a week before Ana's birthday to buy a gift").out


def test_a_routine_is_a_prompt_job_with_reading_tools(run, local, home, tick):
    run("ask", "Every morning at 7 give me a summary")
    run("ask", "let me know today at 6 what's on my todo list")
    assert coming(run) == {
        "give me a summary": ["03-03T07:00", "03-04T07:00"],
        "what's on my todo list": ["03-02T18:00"],
    }
    assert local.requests == []
    local.reply = [Calls("reminders", {}), "Only the summary."]
    assert "Only the summary." in [message["text"] for message in tick("18:00")]
    assert local.saw("give me a summary (routine)")


def test_a_models_tools_take_whole_messages_and_iso_times(run, local, home):
    (home / "nightdesk.yaml").write_text("models:\n  tools: all\n")
    for call in (
        Calls("remind", {"when": "2026-03-04T16:00:00+01:00", "task": "ring the vet"}),
        Calls("routine", {"when": (said := "each Friday at 5pm I want a review of my week"), "request": said}),
        Calls(
            "edit_reminder", {"action": "move", "which": (said := "the vet had better wait until Sunday"), "when": said}
        ),
        Calls("edit_reminder", {"action": "move", "which": "review", "when": "6"}),
    ):
        local.reply = [call, "Fine."]
        run("ask", "Please see to it.")
    assert coming(run) == {
        "ring the vet": ["03-08T16:00"],
        "I want a review of my week": ["03-06T18:00", "03-13T18:00"],
    }


def test_a_time_answers_a_tools_question_but_not_a_later_one(run, local, home):
    (home / "nightdesk.yaml").write_text("models:\n  tools: all\n")
    for call, answer in (
        (Calls("remind", {"when": "", "task": "ring the vet"}), "tomorrow at 4pm"),
        (Calls("edit_reminder", {"action": "move", "which": "vet"}), "Friday"),
    ):
        local.reply = [call, "When?"]
        run("ask", "Please see to it.")
        run("ask", answer)
    local.reply = "Is your exam today?"
    run("ask", "I am nervous")
    run("ask", "no, tomorrow")
    assert coming(run) == {"ring the vet": ["03-06T16:00"]}


def test_commands_take_loose_words_and_keep_the_rest_of_the_file(run, home):
    (home / "cron/bins.md").write_text(
        "---\n# as agreed\nschedule: 0 19 * * tue\ncatch_up: skip\n---\nPut the bins out\n"
    )
    assert run("cron", "move", "the bins", "Wednesday", "--json").json["next"][0][:16] == "2026-03-04T19:00"
    assert "# as agreed\nschedule: '0 19 * * 3'\ncatch_up: skip\n" in (home / "cron/bins.md").read_text()
    assert run("cron", "pause", "put", "bins", "out", "--json").json == {"job": "bins", "paused": True}
    assert "Say when" in run("cron", "move", "bins", "whenever").err
    assert run("cron", "resume", "the car").code == 2


def test_a_one_off_that_is_resumed_late_still_comes(run, tick):
    run("remind", "at 3pm to post the card")
    run("cron", "pause", "card")
    assert tick("15:30") == []
    run("cron", "resume", "card")
    assert [(message["text"], message["late"]) for message in tick("15:31")] == [("post the card", True)]


@pytest.mark.parametrize(
    ("message", "expected"),
    [
        ("give me a shout on Saturday at 10 about the market", ("on Saturday at 10", "the market")),
        (
            "I'll need a kick at 5pm to say that Mia is off tomorrow",
            ("at 5pm", "I'll need a kick to say that Mia is off tomorrow"),
        ),
        ("poke me tomorrow after lunch", ("poke me tomorrow after lunch",) * 2),
        ("what a lovely fig", None),
    ],
)
def test_the_time_is_parted_from_any_wording(message, expected):
    assert time_and_rest(message, datetime(2026, 3, 2, 14, tzinfo=ZoneInfo("Europe/Berlin"))) == expected
