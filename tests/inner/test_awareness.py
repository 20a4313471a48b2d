from living import GOOD_APPRAISAL, by_field, converse, newest, switch, text


def think(run, home, local, day, subject, kind="goal"):
    appraisal = GOOD_APPRAISAL | {"retold": f"We spoke of {subject}.", "ponder": True}
    local.reply = by_field(went=appraisal, kind={"thought": f"I study {subject}.", "kind": kind})
    converse(home, f"2026-03-{day:02}T10:00", f"Lately {subject} fills my spare evenings", "I see.")
    run("sleep", now=f"2026-03-{day:02}T10:05")


def prefix(local):
    return local.requests[-1]["messages"][0]["content"]


def test_the_slot_holds_the_latest_three_thoughts(run, home, local):
    for day, subject in enumerate(("pottery", "astronomy", "chess", "beekeeping"), 1):
        think(run, home, local, day, subject)
    think(run, home, local, 5, "sailing", kind="nothing")
    assert run("self", "--json").json["slot"] == [f"Goal: I study {s}." for s in ("astronomy", "chess", "beekeeping")]
    assert "Goal" not in text(home, "memory/self/feelings.md")


def test_a_thought_opens_later_prompts_and_stays_home_once_it_is_marked_private(run, home, local, cloud):
    think(run, home, local, 2, "pottery")
    run("ask", "hello", now="2026-03-02T15:00")
    assert "I study pottery" in cloud.last_prompt
    slot = home / "memory/self/slot.md"
    slot.write_text(slot.read_text().replace("pottery.", "pottery. #private"))
    run("ask", "hello again")
    assert "I study pottery" not in cloud.last_prompt


def test_the_owners_words_are_not_taken_for_its_own_thought(run, home, local):
    said = "I will sell the deployment of the shop to my cousin"
    local.reply = by_field(
        went=GOOD_APPRAISAL | {"ponder": True, "conclusion": said}, kind={"thought": said, "kind": "goal"}
    )
    converse(home, "2026-03-02T10:00", said, "I see.")
    run("sleep")
    view = run("self", "--json").json
    assert (view["slot"], view["state"][0]["text"]) == ([], "uneasy")


def test_introspection_can_be_switched_off(run, home, local):
    switch(home, introspection=False)
    think(run, home, local, 2, "pottery")
    assert run("self", "--json").json["slot"] == []


def test_it_notices_an_edit_by_the_owner_once_but_not_its_own(run, home, local):
    run("ask", "hello", now="2026-03-02T09:00")
    think(run, home, local, 2, "pottery")
    run("ask", "hello", now="2026-03-02T15:00")
    assert "has edited" not in newest(local)
    (home / "SOUL.md").write_text("You are Wren.\n")
    run("ask", "and now?")
    assert "has edited your soul" in newest(local)
    run("ask", "and now?")
    assert "has edited" not in newest(local)


def test_it_notices_another_model_and_knows_its_senses(run, local, cloud, monkeypatch):
    run("ask", "hello")
    monkeypatch.setenv("NIGHTDESK_CLOUD", "off")
    run("ask", "hello", now="2026-03-03T09:00")
    assert "different language model" in newest(local)
    assert "see pictures" in prefix(local).partition("Lacking:")[2]
    run("ask", "and now?")
    assert "different language model" not in newest(local)


def test_the_senses_are_those_of_the_model_that_answers(run, local, cloud, monkeypatch):
    monkeypatch.setenv("NIGHTDESK_CLOUD", "auto")
    run("ask", "/cloud hello")
    assert "see pictures" in cloud.last_prompt.partition("Lacking:")[0]


def test_a_promise_is_tracked_until_it_is_closed(run, home, local):
    converse(home, "2026-03-02T10:00", "Any ferries to Mull?", "I'll look into the ferry timetable for Mull. Bye.")
    run("sleep", now="2026-03-02T11:00")
    run("ask", "What about that ferry to Mull?")
    assert "You promised: I'll look into the ferry timetable for Mull" in newest(local)
    assert run("self", "done", 1).code == 0
    assert run("self", "--json").json["promises"] == []
    assert run("self", "done", 1).code == 2


def test_a_promise_ends_when_the_owner_says_that_its_matter_is_solved(run, home):
    converse(home, "2026-03-02T10:00", "The deployment failed", "I'll look into the deployment logs tomorrow.")
    converse(home, "2026-03-02T11:00", "Any ferries?", "I'll look into the ferry timetable.", "That worked")
    converse(home, "2026-03-03T10:00", "The deployment works now")
    run("sleep", now="2026-03-03T11:00")
    assert run("self", "--json").json["promises"] == ["I'll look into the ferry timetable"]
