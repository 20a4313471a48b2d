import pytest

from living import newest, switch, text
from nightdesk.embedding import encoder

STRATEGIES = {
    "ugh, the export is broken again and I'm sick of it": "action first",
    "I need the address right now, hurry": "no preamble",
    "I'm worn out, barely slept": "gentle",
    "haha my cat just fell off the sofa": "playful",
    "Please add oats to the list": "plain",
    "No rush, it's not urgent": "plain",
    "What should I cook on Sunday?": "plain",
    "Here is the log: ```FATAL stupid useless garbage ERROR AGAIN```": "plain",
    "Kill the process on port 80": "plain",
    "I hate cilantro": "plain",
    "My son is tired, suggest a bedtime story": "plain",
    "Write an angry letter to the council": "plain",
    "What is the emergency number in Spain?": "plain",
    "": "plain",
}
TROUBLE = "ugh, the deployment keeps failing and I'm fed up"


def strategies(run):
    readings = run("tone", "-", "--json", stdin="".join(f"{line}\n" for line in STRATEGIES)).json_lines
    return dict(zip(STRATEGIES, (reading["strategy"] for reading in readings), strict=True))


def test_each_tone_has_its_strategy(run):
    assert strategies(run) == STRATEGIES


def test_words_alone_serve_when_the_embedding_model_is_missing(run, monkeypatch):
    monkeypatch.setattr(encoder, "encoder", lambda: None)
    assert strategies(run) == STRATEGIES


def test_any_text_gives_six_numbers_in_range(run):
    for reading in run(
        "tone", "-", "--json", stdin=f"{'ha' * 100_000}x\n\x00\x1b[2J\n日本語\n{'?! ' * 5000}\n"
    ).json_lines:
        del reading["strategy"]
        assert len(reading) == 6
        assert all(0 <= value <= 1 for value in reading.values())


def test_the_hour_adds_fatigue_but_is_not_enough(run):
    noon, night = (run("tone", "add oats", "--json", now=f"2026-03-02T{hour}").json for hour in ("12:00", "03:00"))
    assert noon["fatigue"] + 0.3 < night["fatigue"] < 0.6


def test_frustration_shapes_the_reply_in_one_call_shows_and_fades(run, local, home):
    run("ask", TROUBLE)
    assert len(local.requests) == 1
    assert "lead with the fix" in newest(local)
    assert "action first" in text(home, "SCRATCHPAD.md")
    assert run("tone", "--json").json["frustration"] > 0.7
    assert run("tone", "--json", now="2026-03-02T19:00").json["frustration"] < 0.1


def test_polite_corrections_add_up(run, local):
    for line in ("Draft a note to the school", "No, mention the trip", "No, the museum trip", "No, it is on Friday"):
        assert run("tone", line, "--json").json["strategy"] == "plain"
        run("ask", line)
    assert run("tone", "--json").json["strategy"] == "action first"


def test_the_owner_can_overrule_the_reading(run, local):
    assert run("tone", "--set", "frustration=0", "--set", "fatigue=.9", "--json").json["strategy"] == "gentle"
    run("ask", TROUBLE)
    assert "gentle" in newest(local)
    assert "lead with the fix" not in newest(local)
    assert run("tone", "--reset", "--json").json["strategy"] == "plain"


def test_it_can_be_corrected_in_chat(run, local):
    run("chat", stdin="/tone --set fatigue=0.9\nhello\n")
    assert any("Be gentle" in str(request) for request in local.requests)


def test_saying_so_overrules_it_too(run, local):
    run("ask", TROUBLE)
    run("ask", "I'm not angry, that is just how I type")
    assert run("tone", "--json").json["frustration"] == 0


@pytest.mark.parametrize("given", ["anger=1", "fatigue=2", "fatigue", "fatigue=nan"])
def test_a_bad_correction_says_how_to_write_it(run, given):
    result = run("tone", "--set", given)
    assert (result.code, "NAME=VALUE" in result.err) == (2, True)


def test_trouble_is_followed_up_later_and_once(run, local):
    run("ask", TROUBLE, now="2026-03-02T14:00")
    run("ask", "What is the capital of Peru?", now="2026-03-02T14:10")
    assert "how that went" not in newest(local)
    reply = run("ask", "Good morning", "--json", now="2026-03-03T09:00").json["reply"]
    assert reply.endswith("Last time you were frustrated about the deployment. How did that go?")
    assert "how that went" in newest(local)
    assert "How did" not in run("ask", "Good morning", now="2026-03-04T09:00").out
    assert "how that went" not in newest(local)


@pytest.mark.parametrize(
    ("trouble", "reply", "whole"),
    [
        (TROUBLE, "Hi. Is the deployment through?", "Hi. Is the deployment through?"),
        ("My stupid laptop won't boot, I'm sick of it", "Hi.", "frustrated about your laptop. How did that go?"),
        ("I'm so frustrated with this visa form", "Hi.", "frustrated about the visa form. How did that go?"),
        ("so fed up with tax forms", "Hi.", 'frustrated: "so fed up with tax forms" How did that go?'),
    ],
)
def test_code_asks_only_if_the_model_did_not(run, local, trouble, reply, whole):
    run("ask", trouble)
    local.reply = reply
    assert run("ask", "Good morning", "--json", now="2026-03-03T09:00").json["reply"].endswith(whole)


@pytest.mark.parametrize(
    "ending", [("ask", "ah, it works now"), ("tone", "--reset"), ("forget", "deployment", "--yes")]
)
def test_trouble_that_ended_is_left_alone(run, local, ending):
    run("ask", TROUBLE)
    assert run(*ending).code == 0
    run("ask", "Good morning", now="2026-03-03T09:00")
    assert "how that went" not in newest(local)


def test_mere_dislike_is_not_followed_up(run, local):
    run("ask", "ugh, I hate this stupid song")
    assert "How did" not in run("ask", "Good morning", now="2026-03-03T09:00").out


def test_a_turn_that_fails_does_not_use_up_the_question(run, local):
    run("ask", TROUBLE)
    local.status = 500
    assert run("ask", "Good morning", now="2026-03-03T09:00").code == 1
    local.status = 200
    assert "How did that go?" in run("ask", "Hello?").out


def test_off_means_no_advice(run, local, home):
    switch(home, tone=False)
    run("ask", TROUBLE)
    assert "lead with the fix" not in newest(local)
    assert "inner.tone" in run("tone").err
