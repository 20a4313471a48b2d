"""Errands with a small model: the head picks, the model fills in a form, and code does the rest."""

import pytest

from standin import Calls


@pytest.fixture
def small(local):
    local.listing = {"details": {"parameter_size": "3B"}}
    return local


@pytest.fixture
def say(run, small):
    def say(text, *replies):
        small.requests.clear()
        small.reply = list(replies)
        return run("ask", text, "--json").json["reply"]

    return say


def test_an_item_is_added_in_one_call_and_the_receipt_is_the_reply(say, small, home):
    reply = say("looks like we've run out of cumin and rice", {"items": "cumin, rice", "list": "shopping"})
    assert "cumin" in reply and "- [ ] rice" in (home / "workspace/lists/shopping.md").read_text()
    assert len(small.requests) == 1
    assert "cumin" in say("anything I should pick up at the shop?") and not small.requests


def test_what_the_model_invents_is_not_added(say, home):
    assert "another way" in say("looks like we've run out of cumin", {"items": "gin, limes", "list": "shopping"})
    assert not (home / "workspace/lists").exists()


def test_code_reads_the_time_and_the_model_only_names_the_task(say, run):
    say("the parcel's waiting, could I have a wee nudge about it on Thursday at 4pm", {"task": "the parcel"})
    say("hmm, shift the parcel thing to Friday")
    (job,) = [job for job in run("cron", "list", "--json").json["jobs"] if job["name"].startswith("remind")]
    assert job["next"][0].startswith("2026-03-06T16:00")


def test_a_reminder_can_hang_on_a_remembered_date(say, run):
    run("remember", "Maud's birthday is on 20 May")
    reply = say(
        "remind me a week before Maud's birthday to buy a card", {"when": "a week before 20 May", "task": "buy a card"}
    )
    assert "13 May" in reply


def test_an_event_is_added_then_moved(say, home):
    say("pencil in squash with Omar for Thursday at 6pm", {"title": "Squash with Omar"})
    assert "Friday" in say("squash has been pushed to Friday, update it")
    assert (home / "workspace/calendar.ics").read_text().count("SUMMARY:") == 1


def test_an_event_that_is_asked_for_is_told_by_code(say, local):
    say("pencil in squash with Omar for Thursday at 6pm", {"title": "Squash with Omar"})
    local.reply = "I have no record of that."
    assert "Thursday 5 March 2026, 18:00" in say("what time does squash start?")


def test_a_fact_is_kept_in_the_owners_words_if_the_models_are_wrong(say, home):
    say("make a note for later, the loft key is under the clock", {"fact": "The loft key is in the shed"})
    assert "under the clock" in (memory := (home / "MEMORY.md").read_text()) and "shed" not in memory


def test_a_fact_is_corrected(say, home):
    (home / "MEMORY.md").write_text("- My dentist is Dr Rao. She is in Mill Lane.\n")
    say("you've got that wrong, my dentist is Dr Roe", {"fact": "My dentist is Dr Roe."})
    assert "- My dentist is Dr Roe. She is in Mill Lane." in (home / "MEMORY.md").read_text()


def test_the_past_is_read_from_the_logs(say, home):
    (home / "MEMORY.md").write_text("- Maud plays the oboe\n- I like figs\n")
    for day in (10, 17, 24):
        lines = f"- 08:00 you: went climbing\n- 09:00 you: what is a gerund?\n- 19:00 you: finished chapter {day}\n"
        (home / f"memory/2026-02-{day}.md").write_text(lines)
    reply = say("what did I get up to last Tuesday?")
    assert "chapter 24" in reply and "chapter 17" not in reply and "gerund" not in reply
    assert "3 times" in say("how many times did I go climbing in February?", {"subject": "climbing"})
    assert "oboe" in (reply := say("what do you know about Maud?", {"subject": "Maud"})) and "figs" not in reply


def test_talk_is_offered_no_tools_and_a_file_is_written_with_one(say, small, home):
    say("had a great run this morning", "Good for you.")
    assert not small.requests[0].get("tools")
    reply = say(
        "write a haiku about rain and save it as rain.md", Calls("write_file", {"path": "rain.md", "content": "Rain"})
    )
    assert "rain.md" in reply and (home / "workspace/rain.md").exists() and len(small.requests) == 1


@pytest.mark.parametrize("remark", ["don't cancel the vet reminder", "Sam might cancel the vet on Friday"])
def test_a_remark_about_cancelling_cancels_nothing(say, run, home, remark):
    run("ask", "remind me on Friday at 9am to call the vet")
    say(remark, "I've cancelled that.")
    assert list((home / "cron").glob("remind-*.md"))


def test_each_errand_of_a_message_is_done(run, small, home):
    said = "add salt and pepper to the shopping list and remind me at 6pm to ring Joe, then show my to-do list"
    told = run("ask", said)
    reply = told.out + told.err
    assert "salt, pepper" in reply and "“ring Joe”" in reply and "to-do list" in reply
    assert not small.requests and "ring Joe" not in (home / "workspace/lists/shopping.md").read_text()


def test_a_task_with_two_steps_is_one_reminder(say):
    assert "“ring the school and take Mia off the list”" in say(
        "remind me at 5pm to ring the school and take Mia off the list"
    )


def test_an_errand_after_a_question_is_named_as_not_done(say, home):
    reply = say("remind me to water the ferns and put 5 lemons on the shopping list")
    assert "not seen to “put 5 lemons on the shopping list”" in reply and not (home / "workspace/lists").exists()


def test_a_capable_model_gets_a_message_of_two_errands_whole(run, local, home):
    run("ask", text := "remind me at 6pm to ring Joe and add salt to the shopping list")
    assert local.saw(text) and not list((home / "cron").glob("remind*"))


def test_an_event_is_not_put_on_the_first_of_two_days(say, home):
    say("we booked the plasterer today, he comes on the 18th", {"title": "Plasterer"})
    assert "two days" in say("booked it today, put the plasterer in the calendar for the 18th", {"title": "Plasterer"})
    assert not (home / "workspace/calendar.ics").exists()


def test_news_is_answered_apart_from_the_errands_before_it(say, small):
    say("add salt to the shopping list")
    say("the market was packed with tourists", "How tiring!")
    assert small.saw("in one or two short sentences") and not small.saw("is seen to")


def test_a_routine_that_asks_for_a_listing_gets_the_listing(run, small):
    run("calendar", "add", "Piano tuner today at 8pm")
    run("ask", "every day at 6pm tell me what's on today")
    run("tick", now="2026-03-02T18:00")
    assert "Piano tuner" in run("inbox", now="2026-03-02T18:01").out and not small.requests


@pytest.mark.parametrize("question", ["how long does cheese keep in the fridge", "how much cream goes into a quiche"])
def test_a_question_of_general_knowledge_is_not_held_to_the_records(say, small, question):
    say(question, "About that much.")
    assert "no record" not in small.last_prompt


def test_an_earlier_answer_is_not_shown_beside_the_fact_that_it_came_from(say, run, small):
    run("remember", "Maud has fencing on Thursdays at 4")
    say("when does Maud have fencing?", "I have no details of the time of Maud's fencing.")
    small.reply = ["At 4."]
    run("ask", "what time is Maud's fencing on Thursdays?", "--new")
    assert "Thursdays at 4" in small.last_prompt and "no details" not in small.last_prompt


@pytest.mark.parametrize("news", ["Mauds fencing has moved to 5", "yoga is at 6 now", "choir got pushed to Friday"])
def test_news_of_another_matter_does_not_move_the_reminder_in_hand(say, run, news):
    say("remind me on Thursday at 4pm to water the ferns")
    say(news, "I see.")
    (job,) = [job for job in run("cron", "list", "--json").json["jobs"] if job["name"].startswith("remind")]
    assert job["next"][0].startswith("2026-03-05T16:00")


def test_news_is_answered_without_earlier_chats_in_view(say, run, small):
    say("my wrist was sore after tennis", "Sorry to hear it.")
    run("remember", "I play tennis with a wrist brace")
    small.reply = ["Good."]
    run("ask", "my wrist felt better at tennis", "--new")
    assert "wrist brace" in small.last_prompt and "was sore" not in small.last_prompt
