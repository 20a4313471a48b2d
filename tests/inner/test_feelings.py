import pytest

from living import GOOD_APPRAISAL, by_field, converse, newest, switch, text
from nightdesk.inner.feelings.feelings import mood

PATH = "memory/self/feelings.md"
BAD_DAY = ("The deployment of the shop failed and the rollback failed too", "Try restarting it.")


def live(run, local, home, day, lines=BAD_DAY, **appraisal):
    local.reply = by_field(went=GOOD_APPRAISAL | appraisal)
    converse(home, f"2026-03-{day:02}T10:00", *lines)
    assert run("sleep", now=f"2026-03-{day:02}T11:00").code == 0


def appraisals(local):
    return [request for request in local.requests if "went" in (request.get("format") or {}).get("properties", {})]


def test_a_feeling_is_filed_with_its_episode_and_goes_with_replies(run, local, home, desk):
    live(run, local, home, 2)
    assert "uneasy: I should ask for the error first." in text(home, PATH)
    assert f'Happened 2026-03-02: "{BAD_DAY[0]}"' in text(home, PATH)
    assert f"Retold: {GOOD_APPRAISAL['retold']}" in text(home, PATH)
    run("ask", "hello")
    assert "You feel uneasy" in newest(local)
    assert mood(desk.mind) < -0.3
    run("ask", "hello", now="2026-03-20T10:00")
    assert "You feel" not in newest(local)


def test_a_feeling_that_would_press_the_owner_stays_out_of_the_prompt(run, local, home):
    live(run, local, home, 2, feeling="abandoned")
    run("ask", "hello")
    assert "abandoned" in text(home, PATH)
    assert "abandoned" not in local.last_prompt


def test_the_present_mood_is_withheld_from_the_appraisal(run, local, home):
    live(run, local, home, 2)
    live(
        run, local, home, 3, ("We planted tulips along the garden fence", "Lovely."), retold="The owner planted tulips."
    )
    assert "tulips" in str(appraisals(local)[-1])
    assert "uneasy" not in str(appraisals(local)[-1])


def test_a_like_episode_is_filed_under_the_first_feeling_and_rekindles_it(run, local, home):
    live(run, local, home, 2, strength="strong")
    faded = run("self", "--json", now="2026-03-07T10:01").json["state"][0]["felt"]
    live(run, local, home, 7, ("The shop deployment failed, and so did the rollback", "Sorry."), feeling="dread")
    (feeling,) = run("self", "--json", now="2026-03-07T10:01").json["state"]
    assert feeling["text"].startswith("uneasy")
    assert (feeling["valence"], feeling["intensity"]) == (-0.8, 0.75)
    assert feeling["felt"] == pytest.approx(faded + 0.6 * (0.55 - faded), abs=0.01)
    assert text(home, PATH).count("Happened") == 2


def test_sleep_lets_go_of_weak_feelings_but_not_of_logs_or_the_owners_entries(run, local, home):
    live(run, local, home, 2, strength="mild")
    (home / PATH).write_text(text(home, PATH) + "- calm: written by hand <!-- intensity:lots -->\n")
    live(
        run, local, home, 12, ("We planted tulips along the garden fence", "Lovely."), retold="Tulips.", feeling="glad"
    )
    assert "uneasy" not in text(home, PATH)
    assert "glad" in text(home, PATH)
    assert "written by hand" in text(home, PATH)
    assert BAD_DAY[0] in text(home, "memory/2026-03-02.md")


def test_after_silence_a_fond_memory_comes_to_mind_once(run, local, home):
    live(run, local, home, 2, ("We planted tulips along the garden fence", "Lovely."), retold="Tulips.", went="well")
    run("ask", "hello", now="2026-03-06T09:00")
    assert 'comes to mind that the owner once said "We planted tulips' in newest(local)
    run("ask", "hello", now="2026-03-08T09:00")
    assert "comes to mind" not in newest(local)


def test_an_invented_appraisal_changes_nothing_and_is_asked_for_twice_at_most(run, local, home):
    live(run, local, home, 2, retold="The owner bought a parrot.")
    for day in (3, 4, 5):
        run("sleep", now=f"2026-03-0{day}T04:00")
    assert not text(home, PATH)
    assert len(appraisals(local)) == 2
    live(run, local, home, 6, ("hi", "Hello."))
    assert "uneasy" in text(home, PATH), "the first conversation was marked as done"


def test_off_means_no_call(run, local, home):
    switch(home, feelings=False)
    live(run, local, home, 2)
    assert not appraisals(local)


def test_a_glad_feeling_is_not_filed_under_a_correction(run, local, home):
    lines = ("A pancake recipe, please", "Two cups.", "No, use grams and millilitres, not cups", "250 g.", "Perfect")
    live(run, local, home, 2, lines, retold="I gave a pancake recipe.", went="well")
    assert f'Happened 2026-03-02: "{lines[0]}"' in text(home, PATH)
