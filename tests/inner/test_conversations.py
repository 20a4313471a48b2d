from living import newest, text
from nightdesk.assistant import Assistant

TROUBLE = "ugh, the deployment keeps failing and I'm fed up"


def learn(run, home, *lines):
    """Each line is its time, speaker, words and conversation."""
    log = "".join(f"- {time} {speaker}: {said} <!-- chat:{chat} -->\n" for time, speaker, said, chat in lines)
    (home / "memory/2026-03-01.md").write_text(log)
    assert run("sleep", now="2026-03-01T18:00").code == 0
    return run("self", "--json").json


def test_two_conversations_do_not_share_a_tone(home, local):
    with Assistant(home) as assistant:
        assistant.ask(TROUBLE, conversation="work")
        assistant.ask("What is the capital of Peru?", conversation="quiz")
        assert "lead with the fix" not in newest(local)
        assert "strategy: plain" in text(home, "SCRATCHPAD.md")
        assistant.ask(TROUBLE, conversation="work")
        assistant.ask("And of Chile?", conversation="quiz")
    with Assistant(home) as assistant:
        assistant.ask("What is the capital of Peru?", conversation="work")
    assert "frustration 0." in text(home, "SCRATCHPAD.md")


def test_a_lesson_is_learned_though_code_answered_the_first_message_after_it(run, local):
    run("ask", "Never use emojis.", now="2026-03-01T10:00")
    run("ask", "Add oats to the shopping list", now="2026-03-02T10:00")
    run("ask", "Who painted the Night Watch?", now="2026-03-02T10:01")
    assert "The owner's rule: Never use emojis." in newest(local)


def test_a_correction_belongs_to_its_own_conversation_however_late(run, home):
    (rule,) = learn(
        run,
        home,
        ("10:00", "you", "Give me a recipe for pancakes", "a"),
        ("10:00", "nightdesk", "Take 2 cups of flour.", "a"),
        ("12:00", "you", "Who painted the Night Watch?", "b"),
        ("12:00", "nightdesk", "Rembrandt.", "b"),
        ("12:01", "you", "No, use grams, not cups.", "a"),
    )["dispositions"]
    assert "pancakes" in rule["text"]


def test_receipts_and_other_speakers_teach_nothing(run, home):
    view = learn(
        run,
        home,
        ("10:00", "you", "Give me a recipe for pancakes", "a"),
        ("10:00", "nightdesk", "Take 2 cups of flour.", "a"),
        ("10:01", "bob", "Never use emojis.", "a"),
        ("10:01", "program", "I'll look into the ferry timetable tomorrow.", "a"),
        ("10:02", "you", "No, use grams, not cups.", "a"),
    )
    assert ["grams" in rule["text"] for rule in view["dispositions"]] == [True]
    assert ["Take 2 cups" in error for error in view["errors"]] == [True]
    assert view["promises"] == []
