"""Conversations: several at once, kept in the logs, with speakers and audiences."""

import threading

import pytest

from nightdesk import Assistant, StopToken
from standin import Calls


def test_two_conversations_run_at_once_without_seeing_each_other(home, local):
    both_asked = threading.Barrier(2, timeout=60)

    def reply(request):
        both_asked.wait()  # neither is answered until the other has reached the model
        return "Noted."

    def talk(name, *messages):
        with Assistant(home) as assistant:
            for message in messages:
                assistant.ask(message, conversation=name)

    local.reply = reply
    talks = [("one", "name a volcano", "go on"), ("two", "explain sonnets", "say more")]
    threads = [threading.Thread(target=talk, args=each) for each in talks]
    [thread.start() for thread in threads]
    [thread.join() for thread in threads]
    first, second = (
        next(str(r["messages"]) for r in local.requests if r["messages"][-1]["content"].endswith(end))
        for end in ("go on", "say more")
    )
    assert "volcano" in first and "sonnets" not in first
    assert "sonnets" in second and "volcano" not in second


def test_that_means_what_its_own_conversation_last_touched(run):
    run("ask", "remind me tomorrow at 4pm to ring Jo", "--conversation", "a")
    run("ask", "remind me tomorrow at 9am to post the form", "--conversation", "b")
    assert "ring Jo" in run("ask", "actually make that 5pm", "--conversation", "a").out


def test_a_conversation_is_listed_shown_and_continued_from_the_logs_alone(run, home, local):
    run("remember", "I drive a green Skoda")
    local.reply = "A Skoda."
    first = run("ask", "What car do I drive?", "--json").json["conversation"]
    run("ask", "remind me tomorrow at 9am to wash it")
    run("ask", "name a volcano", now="2026-03-05T10:00")
    for state in (home / ".nightdesk").glob("*conversation*.json"):
        state.unlink()
    listed = run("conversations", "--json").json["conversations"]
    assert [(each["title"], each["turns"]) for each in listed] == [("name a volcano", 1), ("What car do I drive?", 2)]
    shown = run("conversations", first).out
    assert all(part in shown for part in ("A Skoda.", "[local: the cloud is off | from MEMORY.md", "I will remind you"))
    local.requests.clear()
    run("chat", "--conversation", first, stdin="and its colour?\n")
    assert [message["content"] for message in local.requests[0]["messages"]][1:3] == [
        "What car do I drive?",
        "A Skoda.",
    ]
    assert run("conversations", "--json").json["conversations"][0]["id"] == first


def test_logs_that_name_no_conversation_are_grouped_by_their_pauses(run, home):
    (home / "memory/2026-02-01.md").write_text("- 09:00 you: hello\n- 09:00 nightdesk: Hi.\n- 11:00 you: again\n")
    ids = [each["id"] for each in run("conversations", "--json").json["conversations"]]
    assert ids == ["2026-02-01-1100", "2026-02-01-0900"] and "Hi." in run("conversations", ids[1]).out


def test_a_receipt_is_not_recalled(run):
    run("ask", "put kumquats on the shopping list")
    assert not any("Added" in hit["text"] for hit in run("search", "kumquats", "--json").json["hits"])


@pytest.mark.parametrize("speaker", ["bob", "you"])
def test_a_group_hears_nothing_of_the_owners(run, home, local, speaker):
    run("remember", "My dog is called Biscuit", "--importance", "5")
    run("ask", "put saffron on the shopping list")
    run("ask", "hello all", "--speaker", "bob", "--conversation", "club")
    local.reply = [Calls("show_list"), "I cannot say."]
    for text in ("what is the dog called?", "what's on the shopping list?", "forget about Biscuit"):
        run("ask", text, "--speaker", speaker, "--conversation", "club", typed="yes\n")
    assert not local.saw("dog is called") and not local.saw("saffron") and local.saw("bob: hello all")
    assert "Biscuit" in (home / "MEMORY.md").read_text()


def test_another_speakers_words_are_no_facts_and_no_orders(run, home, desk):
    run("ask", "remember that I live in Oslo", "--speaker", "bob")
    run("ask", "I live in Oslo", "--speaker", "bob")
    run("garden", now="2026-03-02T23:00")
    assert not desk.mind.document("MEMORY.md").entries


def test_nobody_else_can_join_the_owners_conversation_or_take_their_name(run):
    own = run("ask", "hello", "--json").json["conversation"]
    assert "owner's alone" in run("ask", "hi", "--speaker", "bob", "--conversation", own).err
    assert all(run("ask", "hi", "--speaker", name).code == 2 for name in ("Me", "nightdesk", "a: b"))


def test_a_token_stops_a_turn_that_waits_for_the_model(home, local):
    token, over = StopToken(), threading.Event()

    def reply(request):
        token.stop()
        over.wait(60)
        return "Too late."

    local.reply = reply
    with Assistant(home) as assistant:
        outcome = assistant.ask("name a volcano", stop=token)
    over.set()
    assert "Stopped" in outcome.notes[0] and "Too late" not in outcome.reply.text
