import json
import re
import sys
from xml.etree import ElementTree

import pytest

from living import GOOD_APPRAISAL, by_field, converse, switch, text

CELLO = ("I started cello lessons this week", "Good.", "My cello teacher wants daily scales")
IDEA = "What if cello practice came before breakfast?"
REVISION = {
    "note": "The owner enjoys cello practice.",
    "about": "owner",
    "reappraisal": "The deployment was not my fault.",
    "revise": "nothing",
    "wording": "Feelings about music such as the cello deserve patience.",
}
JOURNAL = "dreams/2026-03-03.md"


def cite(request, words):
    """The last line shown to the model that holds these words."""
    ids = re.findall(rf"(?m)^\[(\S+)\] .*{words}", request["messages"][-1]["content"])
    return {"id": ids[-1] if ids else "missing", "quote": words}


def script(local, idea=IDEA, kind="hypothesis", quotes=("cello lessons", "daily scales"), **revision):
    def reply(request):
        items = {"items": [{"kind": kind, "text": idea, "cites": [cite(request, words) for words in quotes]}]}
        answer = by_field(items=items, revise=REVISION | revision, went=GOOD_APPRAISAL)(request)
        return answer if isinstance(answer, str) else {key: answer[key] for key in request["format"]["properties"]}

    local.reply = reply


def night(run, home, day=2, lines=CELLO):
    converse(home, f"2026-03-{day:02}T10:00", *lines)
    result = run("dream", now=f"2026-03-{day + 1:02}T04:00")
    assert result.code == 0, result.err
    return result


def test_the_nightly_job_dreams_and_then_is_free(run, home, local):
    script(local)
    run("ask", CELLO[0], now="2026-03-02T22:00")
    run("ask", CELLO[2], now="2026-03-02T22:01")
    run("tick", now="2026-03-02T22:05")
    run("tick", now="2026-03-03T07:00")
    assert IDEA in text(home, JOURNAL)
    run("tick", now="2026-03-04T07:00")
    assert not text(home, "dreams/2026-03-04.md")


def test_a_models_words_are_never_facts_nor_recalled_and_its_note_lasts_a_day(run, home, local):
    script(local)
    night(run, home)
    assert local.saw("personal assistant"), "it was not primed with SOUL.md"
    assert f"Hypothesis: {IDEA}" in text(home, JOURNAL)
    assert "breakfast" not in run("search", "cello practice before breakfast").out
    run("ask", "Good morning", now="2026-03-03T09:00")
    assert IDEA in local.last_prompt
    run("ask", "Good morning", now="2026-03-06T09:00")
    assert IDEA not in local.last_prompt


def test_with_only_the_cloud_it_dreams_on_what_may_go_there(run, home, cloud):
    cloud.reply = lambda request: {
        "items": [
            {"kind": "question", "text": IDEA, "cites": [{"id": ref, "quote": "daily scales"}]}
            for ref in re.findall(r"\[(2026[^\]]+)\]", str(request))
        ]
    }
    night(run, home, lines=(*CELLO, "Good.", "My cello was paid for by my uncle Zorvane #private"))
    assert IDEA in text(home, JOURNAL)
    assert not cloud.saw("Zorvane")


def test_forgetting_one_day_leaves_the_dreams_of_another(run, home, local):
    script(local)
    night(run, home)
    script(local, "Would slate suit the roof?", "question", ["new tiles"])
    night(run, home, 3, ("The roof needs new tiles",))
    assert local.saw("Told already")
    assert run("forget", "cello", "--yes").code == 0
    assert "slate" in text(home, "dreams/2026-03-04.md")


def test_copied_words_and_a_revision_with_no_reason_are_dropped(run, home, local):
    script(
        local, note="Your cello teacher wants daily scales", revise="keep feelings longer", wording="Keep at the cello"
    )
    night(run, home)
    assert IDEA in text(home, JOURNAL)
    assert not text(home, "memory/self/notes.md") + text(home, "memory/self/guidance.md")


def test_the_owner_can_keep_an_idea(run, home, local):
    assert run("dream", "keep", 1).code == 1
    script(local)
    night(run, home)
    number = run("dream", "show", "--json").json["ideas"].index(f"Hypothesis: {IDEA}") + 1
    assert [run("dream", "keep", n).code for n in (0, "x", 99, number, number)] == [2, 2, 2, 0, 0]
    assert text(home, "MEMORY.md").count(f"An idea kept from the dream of 2026-03-03: {IDEA}") == 1
    assert JOURNAL in run("why", "An idea kept").out


def test_core_notes_are_bounded_and_overflow_to_the_archive(run, home, local):
    hobbies = ("pottery", "astronomy", "chess", "beekeeping", "sailing", "knitting")
    for day, hobby in enumerate(hobbies, 1):
        script(local, note=f"Evenings of {hobby}.")
        night(run, home, day, (f"After the cello I took up {hobby}",))
    assert [hobby in text(home, "memory/self/notes.md") for hobby in hobbies] == [False] + [True] * 5
    assert "pottery" in text(home, "memory/self/archive.md")
    assert "Evenings of knitting." in run("self").out


def test_a_note_that_the_logs_contradict_is_reported_and_retired(run, home, local, monkeypatch):
    script(local)
    night(run, home)
    monkeypatch.setenv("NIGHTDESK_LOCAL", "none")
    night(run, home, 3, ("I don't enjoy cello practice at all",))
    assert f'My note "{REVISION["note"]}" is at odds with “I don\'t enjoy' in text(home, "dreams/2026-03-04.md")
    assert REVISION["note"] not in text(home, "memory/self/notes.md")


def test_a_note_whose_line_was_deleted_is_reported(run, home, local):
    script(local)
    night(run, home)
    (home / "memory/2026-03-02.md").unlink()
    night(run, home, 3, ("The roof needs new tiles",))
    assert "no longer in the log" in text(home, "dreams/2026-03-04.md")


def test_it_can_only_propose_a_change_to_the_soul(run, home, local):
    soul = text(home, "SOUL.md")
    script(local, revise="soul")
    night(run, home)
    assert "I propose for SOUL.md" in text(home, JOURNAL)
    assert text(home, "SOUL.md") == soul


def test_guidance_moves_by_small_steps_within_limits(run, home, local):
    (home / "memory/self").mkdir(exist_ok=True)
    (home / "memory/self/guidance.md").write_text(
        "- Keep feelings 1.9 times as long as usual. <!-- at:2026-03-01 -->\n"
    )
    script(local, revise="keep feelings longer")
    night(run, home, 2)
    night(run, home, 3)
    script(local, revise="dream focus")
    night(run, home, 4)
    night(run, home, 5)
    assert "Keep feelings 2.0 times" in text(home, "memory/self/guidance.md")
    assert local.saw(f"Your guidance: {REVISION['wording']}")


def test_a_reappraisal_is_added_and_the_first_feeling_stands(run, home, local):
    script(local)
    converse(home, "2026-03-01T10:00", "The deployment of the shop failed badly", "Sorry.")
    run("sleep", now="2026-03-01T11:00")
    night(run, home)
    feelings = text(home, "memory/self/feelings.md")
    assert "- uneasy: I should ask for the error first." in feelings
    assert f"Reappraised 2026-03-03: {REVISION['reappraisal']}" in feelings
    assert "valence:-0.8" in feelings


def test_the_portrait_is_drawn_from_real_counts_and_holds_no_words_of_the_mind(run, home):
    run("remember", "My dog is called <Biscuit>")
    night(run, home)
    drawing = text(home, "dreams/portraits/2026-03-03.svg")
    assert "memories 1 " in "".join(ElementTree.fromstring(drawing).itertext())
    assert "Biscuit" not in drawing
    assert "Image prompt: " in text(home, JOURNAL)


def test_a_picture_and_the_owners_reaction_feed_the_next_dream(run, home, local):
    assert run("dream", "react", "nice").code == 1
    painter = "import sys; sys.stdout.buffer.write(bytes.fromhex('89504e470d0a1a0a') + sys.stdin.buffer.read())"
    switch(home, image_command=json.dumps([sys.executable, "-c", painter]))
    script(local)
    local.capabilities.append("vision")
    night(run, home)
    assert b"writing desk" in (home / "dreams/portraits/2026-03-03.png").read_bytes()
    run("dream", "react", "far too gloomy")
    night(run, home, 3)
    (request,) = (request for request in local.requests if "far too gloomy" in str(request))
    assert request["messages"][-1]["images"]
    assert b"far too gloomy" in (home / "dreams/portraits/2026-03-04.png").read_bytes()


def test_a_model_that_can_see_is_shown_the_drawing_in_the_next_dream_only(run, home, local):
    script(local)
    local.capabilities.append("vision")
    for day in (2, 3, 4):
        night(run, home, day)
    dreams = [request for request in local.requests if "items" in request["format"]["properties"]]
    assert [bool(request["messages"][-1].get("images")) for request in dreams] == [False, True, False]


def test_a_broken_image_command_costs_only_the_picture(run, home):
    switch(home, image_command="[no-such-painter]")
    assert "inner.image_command" in night(run, home).err
    assert (home / "dreams/portraits/2026-03-03.svg").exists()


def test_seeds_are_replies_that_pleased_and_private_ones_stay_unless_asked_for(run, home):
    converse(home, "2026-03-02T08:00", "Name a tall tree", "Zorvane fir #private", "thanks")
    better = 'Whisk a "heaped" 250 g of flour with milk'
    night(run, home, lines=("Suggest a pancake recipe", "2 cups", "No, use grams", better, "Perfect"))
    seed = {"instruction": "Suggest a pancake recipe", "input": "No, use grams", "output": better}
    assert run("export", "seeds").json_lines == [seed]
    assert "Zorvane" in run("export", "seeds", "--private").out


def test_off_means_no_dream(run, home):
    switch(home, dreams=False)
    assert "Dreams are off" in night(run, home).out
    assert not text(home, JOURNAL)


def test_a_seed_is_never_recalled_and_a_greeting_is_neither_seed_nor_theme(run, home):
    converse(home, "2026-03-02T08:00", "morning", "Good morning.", "thanks")
    night(run, home, lines=("Suggest a pancake recipe", "250 g of flour", "Perfect"))
    assert [seed["instruction"] for seed in run("export", "seeds", "--private").json_lines] == [
        "Suggest a pancake recipe"
    ]
    assert {hit["path"] for hit in run("search", "pancake", "--json").json["hits"]} == {"memory/2026-03-02.md"}
    assert "morning" not in text(home, JOURNAL)


def test_an_earlier_dream_is_shown_and_kept_from_by_its_date(run, home, local):
    script(local)
    night(run, home)
    script(local, "Has the kayak been on the water yet?", "question", ["kayak"])
    night(run, home, 4, ("I bought a kayak for the lake",))
    shown = run("dream", "show", "2026-03-03").out
    assert "kayak" not in shown and "`dream keep N 2026-03-03`" in shown
    assert IDEA in run("dream", "keep", 1, "2026-03-03").out
    missing = run("dream", "show", "2026-03-04")
    assert missing.code == 2 and "2026-03-03, 2026-03-05" in missing.err


@pytest.mark.parametrize(
    "item",
    [
        {"idea": "Your cello teacher Zib lives upstairs."},
        {"quotes": ("cello lessons", "weekly exams")},
        {"quotes": ("cello lessons",)},
        {"kind": "thread"},
        {"kind": "borne out"},
    ],
    ids=["a new name", "no such line", "a link to nothing", "one day is no thread", "no hypothesis"],
)
def test_an_item_that_its_sources_do_not_bear_is_dropped(run, home, local, item):
    switch(home, portraits=False)
    script(local, **item)
    assert "Nothing worth a dream" in night(run, home).out
    assert not text(home, JOURNAL) + text(home, "dreams/tomorrow.md")


def test_when_the_model_fails_the_day_waits_for_it(run, home, local):
    script(local)
    local.status = 500
    assert "nothing usable" in night(run, home).out
    local.status = 200
    run("dream", now="2026-03-04T04:00")
    assert IDEA in text(home, "dreams/2026-03-04.md")


@pytest.mark.parametrize("judged", [True, False])
def test_a_hypothesis_is_looked_back_on_once_and_only_a_model_judges_it(run, home, local, monkeypatch, judged):
    script(local)
    night(run, home)
    script(local, "Early cello practice worked for you.", "borne out", ("came before breakfast", "I did my cello"))
    if not judged:
        monkeypatch.setenv("NIGHTDESK_LOCAL", "none")
    for day in (3, 4):
        night(run, home, day, ("I did my cello practice before breakfast",))
    journal = text(home, "dreams/2026-03-04.md")
    assert journal.count(IDEA) == 1 and ("seems borne out" in journal) == judged
    assert not text(home, "dreams/2026-03-05.md")
