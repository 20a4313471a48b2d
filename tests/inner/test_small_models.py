"""A small model is told of its inner life only when the message asks for it."""

import pytest

from living import GOOD_APPRAISAL, by_field, converse, newest

THOUGHT = "I will ask for the error of a deployment first."
NOTE = "Ask how the cello scales felt."
TOLD = {"feeling": "You feel uneasy, because", "aim": THOUGHT, "edit": "has edited your soul", "note": NOTE}


@pytest.fixture
def lived(run, home, local):
    local.reply = by_field(went=GOOD_APPRAISAL | {"ponder": True}, kind={"thought": THOUGHT, "kind": "decision"})
    converse(home, "2026-03-02T10:00", "The deployment of the shop failed and the rollback too", "Try restarting it.")
    run("sleep", now="2026-03-02T11:00")
    (home / "nightdesk.yaml").write_text("models:\n  tools: few\n")
    run("ask", "hello", now="2026-03-02T12:00")
    (home / "dreams/tomorrow.md").write_text(f"- {NOTE}\n")
    (home / "SOUL.md").write_text("You are Wren.\n")


def test_each_question_brings_its_own_line_and_no_other(lived, run, local):
    for said, wanted in (
        ("Write me a limerick about a goat", []),
        ("How are you? Write a haiku on rain, would you?", []),
        ("How are you feeling? I am off to the shops.", ["feeling"]),
        ("Is there anything you want to do better?", ["aim"]),
        ("Has anything about you changed since this morning?", ["edit"]),
        ("Good morning!", ["note"]),
    ):
        run("ask", "--new", said)
        assert newest(local).endswith(said), "an errand answered in the model's place"
        assert [name for name, line in TOLD.items() if line in local.last_prompt] == wanted, said


def test_a_question_about_the_owners_plans_is_still_looked_up(lived, run):
    assert "calendar" in run("ask", "what's the plan for Saturday").out
