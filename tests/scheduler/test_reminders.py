"""Reminders, by command and in chat."""

from standin import Calls


def test_a_reminder_arrives_even_if_no_tick_saw_it_beforehand(run, tick):
    result = run("remind", "remind me at half past four to ring the <!-- plumber -->")
    assert "Monday 2 March 2026 at 16:30 (Europe/Berlin)" in result.out
    assert "No scheduler is running" in result.err
    (message,) = tick("18:00")
    assert (message["text"], message["late"]) == ("ring the <!-- plumber -->", True)
    assert run("remind", "in an hour to eat").err == ""


def test_a_dry_run_and_a_question_write_nothing(run, desk):
    head = desk.mind.git.head()
    assert run("remind", "tomorrow at 9am Tokyo time to ring Kit", "--dry-run", "--json").json["next"] == [
        "2026-03-03T09:00:00+09:00"
    ]
    asked = run("remind", "on 3/4 at 9 to ring Kit")
    assert (asked.code, asked.out) == (2, "")
    assert "1. 3 April" in asked.err
    assert desk.mind.git.head() == head
    assert "3 April 2026" in run("remind", "on 3/4 at 9 to ring Kit", typed="1\n").out


def test_each_input_line_gets_one_answer(run):
    result = run("remind", "-", "--json", stdin="at 5 to eat\nsometime to sleep\nat 5 to drink\n")
    assert [line["job"] for line in result.json_lines] == ["remind-0302-1700", None, "remind-0302-1700-2"]
    assert result.code == 2


def test_the_second_pass_of_a_repeated_hour_is_kept(run):
    planned = run("remind", "in 60 minutes to look up", "--json", now="2026-10-25T02:30+02:00").json
    assert planned["next"] == ["2026-10-25T02:30:00+01:00"]


def test_snooze_and_cancel(run, tick):
    assert run("snooze").code == 2
    run("remind", "at 3pm to ring the bank")
    run("remind", "every day at 8pm to ring Dad")
    tick("15:00")
    for words, clock in [
        ("", "15:10"),
        ("20", "15:20"),
        ("for an hour", "16:00"),
        ("ten minutes", "15:10"),
        ("until 5", "17:00"),
    ]:
        assert run("snooze", words, "--json").json["next"][0][11:16] == clock
    assert run("cancel", "ring").code == 2
    assert "ring Dad" in run("cancel", "the one about Dad").out
    assert [message["text"] for message in tick("21:00")] == ["ring the bank"] * 5


def test_chat_snoozes_and_ask_points_to_what_is_unread(run, tick):
    run("remind", "at 3pm to post the card")
    run("tick", now="2026-03-02T15:00")
    assert "Unread messages: 1" in run("ask", "Hello there", now="2026-03-02T15:02").err
    assert "Unread" not in run("ask", "Hello again").err
    assert "“post the card” on Monday 2 March 2026 at 15:22" in run("ask", "Remind me again in 20 minutes").out
    assert "No reminder matches" in run("ask", "cancel the car reminder").out


def test_chat_sets_lists_and_cancels_without_asking_the_model(run, local, tick):
    assert "Thursday 5 March 2026 at 09:00" in run("ask", "Please remind me on Thursday at 9 to ring the bank").out
    assert "ring the bank" in run("ask", "What reminders do I have?").out
    assert "Cancelled" in run("ask", "cancel the bank reminder").out
    assert local.requests == []
    assert "No reminders" in run("ask", "list my reminders").out


def test_chat_takes_the_answer_to_its_question(run):
    assert "Which one" in run("ask", "remind me next Friday at 9 to ring the bank").out
    assert "Friday 13 March 2026 at 09:00" in run("ask", "the second").out
    assert "When should I" in run("ask", "remind me to water the fig").out
    assert "“water the fig” on Tuesday 3 March 2026 at 19:00" in run("ask", "tomorrow at 7pm").out
    assert "I will remind" not in run("ask", "tomorrow at 8pm").out


def test_an_answer_never_drops_part_of_the_time(run):
    run("ask", "remind me on Thursday at 6:30 to swim")
    assert "Thursday 5 March 2026 at 06:30" in run("ask", "In the morning.").out
    run("ask", "remind me on Friday at 6:30 to swim")
    assert "whole time again" in run("ask", "7am").out
    assert "“swim” on Friday 6 March 2026 at 07:00" in run("ask", "Friday 7am").out
    run("ask", "remind me tomorrow after lunch to ring the vet")
    assert "“ring the vet” on Tuesday 3 March 2026 at 14:00" in run("ask", "tomorrow at 2pm").out
    run("ask", "remind me next Friday at 4pm to rest")
    assert "Friday 13 March 2026 at 16:00" in run("ask", "the 13th").out


def test_other_uses_of_the_word_go_to_the_model(run, local):
    for text in (
        "How do I set an alarm on my phone?",
        "Trains wake me at 5 every day",
        "Remind me what we said about Friday",
        "Figs always remind me of Sunday lunch",
        "remind me about Oona's bees",
    ):
        assert run("ask", text, "--json").json["reply"] == "Noted."


def test_a_models_tool_goes_through_the_same_code(run, local, tick):
    local.reply = [
        Calls("remind", {"when": "someday", "task": "bake"}),
        Calls("remind", {"when": "at 6pm", "task": "bake"}),
        "Set for noon!",
    ]
    notes = run("ask", "Could we schedule the baking for six?", "--json").json["notes"]
    assert local.saw("could not work out")
    assert any("Monday 2 March 2026 at 18:00" in note for note in notes)
    assert [message["text"] for message in tick("18:00") if message["job"].startswith("remind")] == ["bake"]


def test_forgetting_reaches_a_delivered_reminder(run, tick, home):
    run("ask", "remind me at 3pm to ring Wexford Quimby")
    tick("15:00")
    assert run("forget", "Quimby", "--yes").code == 0
    files = [file for file in home.rglob("*") if file.is_file() and ".git" not in file.parts]
    assert [file for file in files if b"quimby" in file.read_bytes().lower()] == []
