"""A change retires what changed, and only that."""

import pytest


def texts(facts):
    return sorted(fact.text for fact in facts())


def test_a_move_leaves_the_partner_and_so_does_the_next(garden, facts, found, run):
    garden("2026-03-02", "I live in Leeds with my partner Sam.")
    (before,) = facts()
    garden("2026-04-06", "We moved to York.")
    assert texts(facts) == ["I live with my partner Sam.", "We moved to York."]
    assert (facts("Sam")[0].sources, facts("Sam")[0].date) == (before.sources, before.date)
    assert "York" in found("which city do I live in?")[0]
    assert run("garden", "--json").json["commit"] is None
    garden("2026-09-07", "We moved to Hull.")
    run("sleep", now="2026-09-08T04:00")
    assert texts(facts) == ["I live with my partner Sam.", "We moved to Hull."]


def test_a_meeting_that_moves_keeps_its_hour_and_stands_on_one_day(garden, facts, found):
    garden("2026-03-02", "Our team meeting is every Tuesday at 10.")
    garden("2026-03-09", "The team meeting has moved to Thursdays.")
    assert texts(facts) == ["Our team meeting is every Thursday at 10."]
    assert "Thursday" in found("when is the team meeting?")[0]
    assert garden("2026-03-10", "The team meeting has moved to Thursdays.")["strengthened"] == 1
    assert len(facts()) == 1


def test_what_is_carried_over_from_a_private_fact_stays_private(garden, facts):
    garden("2026-03-02", "I live in Leeds with my partner Sam. #private", "My rent is £950 a month. #private")
    garden("2026-04-06", "We moved to York. #public", "My rent is £1,025 now. #public")
    assert [fact.marked for fact in facts("Sam") + facts("£1,025 a month")] == [True, True]


@pytest.mark.parametrize(
    ("old", "new", "left"),
    [
        ("I'm a data analyst at Pellam.", "I work at Quarrow now.", ["I work at Quarrow now.", "I'm a data analyst."]),
        (
            "My brother Tom works at Airbus.",
            "Tom works at Thales now.",
            ["Tom is my brother.", "Tom works at Thales now."],
        ),
        ("I live in Ludlow.", "Marta and Ivo have moved to Bergen.", None),
        ("I live in Ludlow.", "Marta Reis lives in Bergen now.", None),
        ("I live in Ludlow.", "Marta and her husband moved to Bergen.", None),
        ("I live in Ludlow.", "Ivo and I have moved to Bergen.", ["Ivo and I have moved to Bergen."]),
        ("I keep four hens.", "I keep six hens these days.", ["I keep six hens these days."]),
        ("I work at Norvik.", "I'm employed by Norvik.", ["I'm employed by Norvik."]),
        ("I take 10mg of lisinopril daily.", "I now take 20mg of atorvastatin daily.", None),
        ("The sales meeting is on Mondays.", "The budget meeting is on Fridays now.", None),
    ],
)
def test_only_what_changed_goes(garden, facts, old, new, left):
    garden("2026-03-02", old)
    garden("2026-04-06", new)
    assert texts(facts) == (left or sorted([old, new]))


def test_it_asks_which_of_two_meetings_moved(garden, facts, run):
    garden("2026-03-02", "Our sales meeting is every Monday.", "Our budget meeting is every Tuesday.")
    garden("2026-03-09", "Our weekly meeting has moved to Thursdays.")
    assert len(facts()) == 3
    assert [item["kind"] for item in run("review", "--json").json["items"]].count("question") == 2


def test_the_rest_of_a_hand_written_fact_is_offered_beside_the_question(garden, facts, home, run):
    (home / "MEMORY.md").write_text("# Memory\n\n- I live in Leeds with my partner Sam\n", encoding="utf-8")
    garden("2026-04-06", "We moved to York.")
    assert facts("Leeds")
    keys = {item["kind"]: item["key"] for item in run("review", "--json").json["items"]}
    for kind in ("question", "offered"):
        run("review", "--accept", keys[kind])
    assert texts(facts) == ["I live with my partner Sam.", "We moved to York."]


def test_reading_the_logs_again_does_not_double_an_amended_fact(garden, facts, run):
    garden("2026-03-02", "We have the weekly ops meeting on Tuesday mornings.")
    garden("2026-03-09", "From now on the ops meeting is Thursday, not Tuesday.")
    assert texts(facts) == ["We have the weekly ops meeting on Thursday mornings."]
    assert run("garden", "--again", now="2026-03-10T10:00").code == 0
    assert "offered" not in [item["kind"] for item in run("review", "--json").json["items"]]
