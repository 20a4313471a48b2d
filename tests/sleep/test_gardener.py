"""What the gardener keeps, what it passes over, and how facts change."""

import pytest


def test_a_fact_is_filed_with_its_source_and_a_second_run_changes_nothing(garden, facts, run):
    report = garden("2026-03-02", "I'm allergic to penicillin, by the way. What time is it in Lima?")
    (fact,) = facts()
    assert "allergic to penicillin" in fact.text and "Lima" not in fact.text
    assert (fact.headings, fact.importance, fact.marked, "guess" in fact.meta) == (("Health",), 5, None, True)
    assert fact.sources[0].startswith("2026-03-02#") and report["commit"]
    assert run("garden", "--json").json["commit"] is None


@pytest.mark.parametrize(
    "line",
    [
        "Do I live in Berlin?",
        "If I won the lottery I'd buy a castle in Scotland.",
        "I'm so tired right now.",
        "Tom claims that he owns three yachts.",
        "Write an email saying that I work at Globex.",
        "Traceback (most recent call last):\n    File \"app.py\", line 3\n  KeyError: 'I live in Rome'",
        "My wifi password is Zx81!kpq-77",
    ],
)
def test_what_is_no_fact_is_passed_over(garden, facts, line):
    garden("2026-03-02", line)
    assert facts() == []


def test_only_the_owner_is_evidence(say, garden, facts):
    for speaker in ("nightdesk", "event", "Ana"):
        say("2026-03-02", "I live in Berlin.", speaker=speaker)
    garden("2026-03-02")
    assert facts() == []


def test_a_repeat_strengthens(garden, facts):
    garden("2026-03-02", "I work at Fontana Labs.")
    assert garden("2026-03-05", "I work at Fontana Labs")["strengthened"] == 1
    assert [len(fact.sources) for fact in facts()] == [2]


def test_a_relative_date_becomes_absolute(garden, facts):
    garden("2026-03-02", "I adopted a greyhound called Pilot yesterday.")
    assert "1 March 2026" in facts("Pilot")[0].text


def test_a_move_supersedes_the_old_home(garden, facts, found):
    garden("2026-03-02", "I live in Berlin.")
    garden("2026-05-10", "I moved to Hamburg.")
    assert facts("Hamburg") and not facts("Berlin")
    assert "Hamburg" in found("where do I live?")[0]
    assert "Berlin" in found("where do I live?", "--as-of", "2026-04-01")[0]
    assert any("Berlin" in text for text in found("Berlin", "--all", "--path", "memory/archive"))


@pytest.mark.parametrize(
    "pair",
    [
        ("I'm allergic to peanuts.", "I'm allergic to shellfish."),
        ("My sister Ana is a vet.", "My sister Eva is a pilot."),
        ("These days my favourite tea is oolong.", "I drink matcha in the morning now instead of coffee."),
        ("I switched my phone to a Pixel.", "I use a Samsung tablet now."),
        ("I use a Fujifilm camera.", "I switched my phone to a Pixel."),
        ("I drive a Skoda Octavia.", "I use a Honda mower now."),
    ],
)
def test_two_that_can_both_be_true_both_stay(garden, facts, pair):
    garden("2026-03-02", pair[0])
    garden("2026-03-09", pair[1])
    assert len(facts()) == 2


def test_a_temporary_fact_expires(garden, facts, run):
    garden("2026-03-02", "I'm staying in Oslo until Friday.")
    assert facts("Oslo")[0].meta["until"] == "2026-03-06"
    run("sleep", now="2026-03-06T12:00")
    assert facts("Oslo")
    run("sleep", now="2026-03-07T12:00")
    assert not facts("Oslo")


def test_a_hand_written_fact_is_retired_only_with_a_yes(garden, facts, home, run):
    (home / "MEMORY.md").write_bytes(mine := b"# Memory\r\n\r\n## Me\r\n* I live in Berlin\r\n")
    garden("2026-03-09", "I moved to Hamburg.")
    assert (home / "MEMORY.md").read_bytes().startswith(mine) and facts("Hamburg")
    question = run("review", "--json").json["items"][0]
    assert question["kind"] == "question"
    run("review", "--accept", question["key"])
    assert facts("Hamburg") and not facts("Berlin")
