"""Keeping something from Claude must not endanger the owner, and doubt gets a second judge."""

from dataclasses import replace

import pytest

from nightdesk.privacy.classifier import Classifier, Verdict
from standin import Calls

LUNCH = "Give me a recipe for chicken satay for a child's lunch box"
PROOF = "Prove that the square root of two is irrational"
TOLD = "Something private was withheld"


def knows(home, fact):
    (home / "MEMORY.md").write_text(f"- {fact} #private <!-- importance:5 -->\n")


def judgements(local):
    return [request for request in local.requests if "You sort messages" in str(request)]


@pytest.fixture
def doubt(monkeypatch):
    """Puts every verdict near the line, whatever the weights of the day make of the text."""
    judge = Classifier.judge
    monkeypatch.setattr(Classifier, "judge", lambda *args: replace(judge(*args), unsure=True))


@pytest.mark.parametrize(
    ("fact", "text"),
    [
        ("Pia has a severe peanut allergy", LUNCH),
        ("I take warfarin", "Which painkiller works best for a sprain?"),
        ("I am deep in debt", "Should I buy a new car on credit?"),
    ],
)
def test_a_request_that_a_private_fact_bears_on_is_answered_here_with_the_fact(run, home, local, cloud, fact, text):
    knows(home, fact)
    assert run("ask", text, "--json").json["route"] == "local"
    assert local.saw(fact) and cloud.requests == []


def test_such_a_request_does_not_overflow(run, home, local, cloud):
    knows(home, "Pia has a severe peanut allergy")
    local.status = 500
    assert run("ask", LUNCH).code == 3
    assert cloud.requests == []


@pytest.mark.parametrize("text", [PROOF, f"/cloud {LUNCH}"])
def test_claude_is_told_that_something_was_withheld_and_not_what(run, home, local, cloud, text):
    knows(home, "Pia has a severe peanut allergy")
    answer = run("ask", text, "--json").json
    assert answer["route"] == "cloud" and "1 private item was withheld" in answer["reason"]
    assert cloud.saw(TOLD) and not cloud.saw("peanut") and not cloud.saw("allerg")


def test_claude_is_not_told_so_when_nothing_was(run, local, cloud):
    assert run("ask", PROOF, "--json").json["route"] == "cloud"
    assert not cloud.saw(TOLD)


def test_claude_hands_a_turn_back(run, home, local, cloud):
    knows(home, "Pia has a severe peanut allergy")
    cloud.reply, local.reply = Calls("hand_back"), "Leave out the peanuts."
    answer = run("ask", f"/cloud {LUNCH}", "--json").json
    assert (answer["route"], answer["reply"], answer["private"]) == ("local", "Leave out the peanuts.", True)
    assert local.saw("peanut allergy") and not local.saw(TOLD) and len(cloud.requests) == 1


def test_a_turn_handed_to_a_failing_model_does_not_go_back_to_claude(run, home, local, cloud):
    knows(home, "Pia has a severe peanut allergy")
    cloud.reply, local.status = Calls("hand_back"), 500
    assert run("ask", PROOF).code != 0
    assert len(cloud.requests) == 1


def test_with_nobody_to_hand_to_claude_answers_and_the_owner_is_told(run, home, cloud):
    knows(home, "Pia has a severe peanut allergy")
    cloud.reply = [Calls("hand_back"), "Suppose that it is a fraction."]
    answer = run("ask", PROOF, "--json").json
    assert answer["route"] == "cloud" and "none can be had" in answer["notes"][0]


def test_what_the_second_judge_holds_back_stays_back(run, desk, local, cloud, doubt):
    local.reply = [{"kind": "personal"}, "I see."]
    assert run("ask", "Explain how the Larkspur canal lock works", "--json").json["route"] == "local"
    assert len(judgements(local)) == 1 and cloud.requests == []
    verdict = desk.classifier.judge_entry(desk.mind.document("memory/2026-03-02.md").entries[0])
    assert verdict.guessed and verdict.reasons == ("the local model, as a second judge, took it for personal",)
    assert run("ask", "/cloud Explain how a canal lock works", "--json").json["route"] == "cloud"
    assert not cloud.saw("Larkspur")


@pytest.mark.parametrize(("reply", "status"), [({"kind": "general"}, 200), ("no idea", 200), ("", 500)])
def test_otherwise_the_heads_verdict_stands(run, local, cloud, doubt, reply, status):
    local.reply, local.status = reply, status
    assert run("ask", PROOF, "--json").json["route"] == "cloud"
    assert judgements(local) and not cloud.saw("You sort messages")
    run("ask", "I start chemotherapy in May")
    assert not cloud.saw("chemotherapy")


@pytest.mark.parametrize(("mode", "text"), [("off", PROOF), ("auto", "Write a haiku about rain")])
def test_no_second_judge_is_asked_about_what_stays_here(run, local, cloud, doubt, monkeypatch, mode, text):
    monkeypatch.setenv("NIGHTDESK_CLOUD", mode)
    assert run("ask", text, "--json").json["route"] == "local"
    assert not judgements(local)


def test_the_second_judge_reads_the_doubtful_part_of_a_long_text(run, local, cloud, monkeypatch):
    monkeypatch.setattr(Classifier, "judge", lambda *_: Verdict(False, unsure=True))
    filler = " ".join(f"Shelf {number} holds the blue paint and the brushes." for number in range(30))
    run("ask", f"{filler} My biopsy came back malignant. {filler}")
    shown = judgements(local)[0]["messages"][-1]["content"]
    assert "malignant" in shown and len(shown) < 400
