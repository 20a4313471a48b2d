"""What code finds for a dream, with no model or a small one."""

import pytest

from living import by_field, converse, switch, text

KNEE = {
    2: "My knee started aching after the long run",
    4: "knee is still sore, skipped the run",
    6: "Tried the stairs and my knee gave way a bit",
}


@pytest.fixture
def dreamt(run, home):
    """Logs each day's lines, split at a bar, and gives the journal of the night that opens `day`."""
    switch(home, portraits=False)

    def live(days, day):
        for said_on, lines in days.items():
            for hour, line in enumerate(lines.split("|"), 10):
                converse(home, f"2026-03-{said_on:02}T{hour}:00", line)
        result = run("dream", now=f"2026-03-{day:02}T04:00")
        assert result.code == 0, result.err
        return text(home, f"dreams/2026-03-{day:02}.md")

    return live


def test_a_thread_is_quoted_cited_by_id_and_told_once(dreamt, run, desk):
    journal = dreamt(KNEE | {6: f"{KNEE[6]} #private"}, 7)
    [item] = desk.mind.document("dreams/2026-03-07.md").entries
    assert all(line in item.text for line in KNEE.values()) and ".md:" not in journal and item.marked
    assert item.sources == tuple(desk.mind.document(f"memory/2026-03-0{day}.md").entries[0].ref for day in KNEE)
    assert item.sources[0] in run("dream", "show").out
    assert not dreamt({7: "My knee is swollen after a short run"}, 8)


def test_errands_small_talk_and_a_frequent_word_make_no_dream(dreamt, run, home, desk):
    days = {
        2: "add milk to my shopping list|I had soup for lunch|I had a long call with the bank|how do I sort my list?",
        3: "add eggs to my shopping list|I had pasta for lunch|I need to call it a day|how do I reverse my list?",
        4: "add rice to my shopping list|I had a roll for lunch|my sister will call later|how do I copy my list?",
    }
    assert not dreamt(days, 5) + text(home, "dreams/tomorrow.md")
    head = desk.mind.git.head()
    assert "Nothing new" in run("dream", now="2026-03-06T04:00").out
    assert desk.mind.git.head() == head


def test_only_the_owners_own_promise_that_nothing_followed_goes_stale(dreamt):
    made = "Tom promised to fix the gate|I said I'd never bake again|I told Sam I'd return his drill by Thursday"
    made += "|I promised Marta the photos|I promised Ida a lift on 20 March"
    assert not dreamt({2: made, 3: "Gave Sam his drill back"}, 6)
    journal = dreamt({8: "hello"}, 9)
    assert "Marta" in journal and journal.count("\n- ") == 1
    assert not dreamt({9: "hello"}, 10)


def test_a_to_do_goes_stale_but_a_film_does_not(dreamt, run):
    run("ask", "add renew the parking permit to my to-do list", now="2026-03-01T09:00")
    run("ask", "add Alien to my films list", now="2026-03-01T09:01")
    assert not dreamt({9: "hello"}, 10)
    journal = dreamt({16: "hello"}, 17)
    assert "parking permit” has been on your to-do list since Sunday 1 March" in journal and "Alien" not in journal


@pytest.mark.parametrize(
    ("said", "told"),
    [
        ("Dinner with Priya on Thursday at 6pm", "but the calendar has “Dentist” on Thursday 5 March at 18:00"),
        ("I'm in Leeds from 4 March to 6 March", "but the calendar has “Dentist”"),
        ("My dentist appointment is on Wednesday", "but the calendar has “Dentist”"),
        ("My audition is on Friday", "That is Friday 6 March, and I see no event or reminder"),
        ("My dentist appointment is on Thursday at 6pm", ""),
        ("My brother is away on Thursday", ""),
        ("I had an interview on Thursday at 6pm", ""),
        ("My audition is on Friday|The audition is cancelled", ""),
    ],
)
def test_plans_are_held_against_the_calendar(dreamt, home, said, told):
    event = "BEGIN:VEVENT\nUID:1\nDTSTART:20260305T180000\nSUMMARY:Dentist\nEND:VEVENT"
    (home / "workspace/diary.ics").write_text(f"BEGIN:VCALENDAR\nVERSION:2.0\n{event}\nEND:VCALENDAR\n")
    journal = dreamt({2: said}, 3)
    assert told in journal if told else not journal
    assert "calendar has" not in told or "#private" in journal


def test_it_asks_after_an_occasion_unless_it_has_been_told(dreamt, home):
    days = {2: "My audition is on Friday|My chemistry exam is on Thursday", 6: "I passed the chemistry exam"}
    journal = dreamt(days, 7)
    assert "That was Friday 6 March. How did it go?" in journal and "chemistry" not in journal
    assert "audition" in text(home, "dreams/tomorrow.md")


def test_the_brief_offers_the_best_item_on_one_day(dreamt, run, home):
    (home / "MEMORY.md").write_text("- Ana was born on 12 March 1990.\n")
    assert "knee" in dreamt(KNEE, 7)
    briefs = [run("brief", now=f"2026-03-{when}").out for when in ("08T08:00", "08T09:00", "09T08:00")]
    assert ["That is Thursday 12 March" in brief for brief in briefs] == [True, True, False]
    assert "knee" not in briefs[0]


def test_a_complaint_that_returns_in_like_words_is_a_thread(dreamt):
    said = ["my knee was sore after the spin", "knee still sore after todays spin, had to cut it short"]
    assert "on 3 days" in dreamt(dict(zip(KNEE, [*said, "knee is sore again on the stairs"], strict=True)), 7)


@pytest.mark.parametrize(
    ("name", "question", "kept"),
    [
        ("The sore knee", "Has the knee held on the stairs?", True),
        ("Knee arthritis", "Did Doctor Zib see your knee?", False),
    ],
)
def test_a_small_model_only_names_a_thread_and_words_a_question(dreamt, local, name, question, kept):
    local.listing = {"details": {"parameter_size": "3B"}}
    local.reply = by_field(name={"name": name}, question={"question": question})
    journal = dreamt(KNEE, 7)
    assert KNEE[4] in journal and (name in journal, question in journal) == (kept, kept)
    assert "knee came up on 3 days" in journal.lower()
    assert not any({"items", "revise"} & request["format"]["properties"].keys() for request in local.requests)
