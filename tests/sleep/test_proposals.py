"""A model proposes facts; the verifier and the rules decide."""

import json
from datetime import timedelta

import pytest

from nightdesk.sleep.proposals.verifier import Verdict, follows

SMALL = {"details": {"parameter_size": "3B"}}


def proposing(*items):
    """A capable model's reply. `fact` is a word of the fact that is meant, as its letter is known only then."""

    def reply(request):
        shown = request["messages"][-1]["content"].split("\n\n")
        usual = {"message": 1, "action": "add", "still_true": "", "heading": "About me"}

        def letter(word):
            return next((line[5] for line in shown if word and line.startswith("Fact ") and word in line), "")

        return {"proposals": [usual | item | {"fact": letter(item.get("fact"))} for item in items]}

    return reply


def texts(facts):
    return sorted(fact.text for fact in facts())


@pytest.mark.parametrize(
    ("source", "statement"),
    [
        ("No walnut in it, I'm allergic to walnut.", "I'm allergic to walnut."),
        ("Gran rang, chatted for ages. She turns 91 in June.", "My gran turns 91 in June."),
        ("quick one i have a dog called rex", "My dog is called Rex."),
        ("I don't drive and my son plays the oboe", "My son plays the oboe."),
        ("Übrigens, meine Schwester wohnt in Graz und ist Ärztin", "Meine Schwester wohnt in Graz."),
    ],
)
def test_a_faithful_sentence_is_sound(source, statement):
    assert follows(statement, source) is Verdict.SOUND


@pytest.mark.parametrize(
    ("source", "statement"),
    [
        ("We bought a house! No more renting.", "We are now renting there."),
        ("We bought a house! No more renting.", "We are renting a house."),
        ("I don't eat meat, I eat fish", "I don't eat fish."),
        ("I live in York not Leeds", "I live in Leeds, not York."),
        ("My sister lives in Porto", "I live in Porto."),
        ("My sister lives in Porto, my brother in Braga", "My sister lives in Braga."),
        ("I live in Leeds and my sister is a vet", "My sister lives in Leeds."),
        ("My son, Leo, loves trains", "I love trains."),
        ("Saw Ana. She is a vet.", "I am a vet."),
        ("I take lessons so that I can swim a mile", "I can swim a mile."),
        ("Gran rang, tulips are her favourite", "Tulips are her favourite."),
        ("Gran rang. She turns 91 in June.", "She turns 91 in June."),
        ("Gran rang. She turns 91 in June.", "My gran turns 19 in June."),
        ("I'm thinking of getting a tortoise", "I have a tortoise."),
        ("I lived in Rome", "I live in Rome."),
        ("I was a nurse", "I am a nurse."),
        ("Do I live in Berlin?", "I live in Berlin."),
        ("I prefer tea over coffee", "I prefer coffee over tea."),
        ("Ich esse kein Fleisch und das ist auch gut so", "Ich esse Fleisch."),
        ("Mi hermana vive en Lima con su perro", "Yo vivo en Lima."),
        ("each morning give me the headlines", "Each morning I give you the headlines."),
    ],
)
def test_a_sentence_that_says_something_else_is_not(source, statement):
    assert follows(statement, source) is not Verdict.SOUND


def test_a_capable_model_adds_a_fact_that_the_head_missed(garden, facts, say, local, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("NIGHTDESK_LOCAL", "none")
        garden("2026-03-01", "Wobbles, obviously")
    assert not facts()
    say("2026-03-02", "What is your tortoise called?", speaker="nightdesk")
    local.reply = proposing({"quote": "Wobbles", "statement": "My tortoise is called Wobbles", "heading": "Pets"})
    garden("2026-03-02", "Wobbles, obviously")
    assert [(fact.text, fact.headings) for fact in facts()] == [("My tortoise is called Wobbles.", ("Pets",))]


def test_a_replacement_retires_only_what_changed(garden, facts, local):
    local.reply = proposing()
    garden("2026-03-02", "I live in Leeds with my partner Sam.", "I drive a Skoda Octavia.")
    change = {"action": "replace", "fact": "Leeds", "still_true": "My partner is Sam."}
    local.reply = proposing({"quote": "I live in York now", "statement": "I live in York now.", **change})
    garden("2026-04-02", "Boxes everywhere, I live in York now")
    assert not facts("Leeds") and not facts("Boxes")
    assert [len(facts(word)) for word in ("York", "Sam", "Skoda")] == [1, 1, 1]


def test_a_merge_keeps_both_sources_and_the_private_label(garden, facts, local):
    local.reply = proposing()
    garden("2026-03-02", "I have a greyhound. #private")
    merge = {"action": "merge", "fact": "greyhound", "statement": "I have a greyhound called Pilot."}
    local.reply = proposing({"quote": "he's called Pilot", **merge})
    garden("2026-03-03", "he's called Pilot")
    (fact,) = facts()
    assert (fact.text, len(fact.sources), fact.marked) == (merge["statement"], 2, True)


def test_a_model_retires_neither_an_unrelated_fact_nor_a_hand_written_one(garden, facts, home, local):
    (home / "MEMORY.md").write_text("# Memory\n\n- I live in Berlin\n")
    local.reply = proposing()
    garden("2026-03-02", "I drive a Skoda Octavia.")
    said = {"quote": "I moved to Hamburg", "statement": "I moved to Hamburg.", "action": "replace"}
    local.reply = proposing(said | {"fact": "Berlin"}, said | {"fact": "Skoda"})
    garden("2026-03-09", "I moved to Hamburg")
    assert texts(facts) == ["I drive a Skoda Octavia.", "I live in Berlin", "I moved to Hamburg."]


def test_a_paraphrase_waits_in_review_and_an_invention_goes_nowhere(garden, facts, local, run):
    quote = {"quote": "Can you find the bassoon reeds"}
    local.reply = proposing(quote | {"statement": "I play the bassoon."}, quote | {"statement": "My bassoon is Otto."})
    garden("2026-03-02", "Can you find the bassoon reeds?")
    listed = run("review", "--list", now="2026-03-03T09:00").out
    assert not facts() and "I play the bassoon." in listed and "Otto" not in listed


@pytest.mark.parametrize(
    ("reply", "cut", "status"),
    [
        ({"facts": ["I work at Fontana Labs as its director"]}, False, 200),
        ({"facts": ["I do not work at Fontana Labs"]}, False, 200),
        ({"facts": ["I work."]}, False, 200),
        ({"facts": []}, False, 200),
        ('{"facts": ["I work at Fon', True, 200),
        ("", False, 500),
    ],
)
def test_a_bad_model_neither_adds_nor_drops(garden, facts, local, reply, cut, status):
    local.listing, local.reply, local.cut, local.status = SMALL, reply, cut, status
    garden("2026-03-02", "i work at Fontana Labs")
    assert local.requests and texts(facts) == ["I work at Fontana Labs."]


def test_a_small_model_words_the_picked_lines_after_one_fixed_prefix(garden, facts, local):
    local.listing = SMALL
    local.reply = [{"facts": ["My sister Noor lives in Ghent."]}, {"facts": ["I work at Fontana Labs."]}]
    garden("2026-03-02", "my sister noor lives in ghent", "What is the capital of Peru?", "i work at fontana labs")
    assert texts(facts) == ["I work at Fontana Labs.", "My sister Noor lives in Ghent."]
    first, second = (request["messages"] for request in local.requests)
    assert first[:-1] == second[:-1]


def test_a_small_model_makes_no_trait_of_a_passing_state(garden, facts, local):
    local.listing, local.reply = SMALL, {"facts": ["My brother lives in Ghent.", "I'm sunburnt."]}
    garden("2026-03-02", "my brother lives in Ghent, god im sunburnt")
    assert facts("Ghent") and not any(fact.text == "I'm sunburnt." for fact in facts())


def test_claude_reads_no_private_line_fact_or_reply(garden, facts, home, say, cloud):
    (home / "MEMORY.md").write_text("# Memory\n\n- I owe Quentin money #private\n")
    say("2026-03-02", "Is Zebulon well? #private", speaker="nightdesk")
    cloud.reply = {"proposals": []}
    garden("2026-03-02", "I like green tea.", "I work at Fontana Labs. #private")
    assert cloud.saw("green tea") and facts("Fontana")
    assert not any(map(cloud.saw, ("Quentin", "Zebulon", "Fontana")))


def test_the_night_gives_way_between_calls_and_resumes_in_the_next_pause(facts, home, local, run, say, monkeypatch):
    back = []
    monkeypatch.setattr("nightdesk.scheduler.housekeeping.owner_away_for", lambda _: timedelta(-len(back) or 1))

    def reply(request):
        if "Fontana" in json.dumps(request) and len(local.requests) == 1:
            back.append(True)
        return {"facts": []}

    local.listing, local.reply = SMALL, reply
    say("2026-03-02", "I work at Fontana Labs.", "I drive a Skoda Octavia.")
    assert "Gave way" in run("cron", "run", "garden", now="2026-03-03T03:00").out
    assert texts(facts) == ["I work at Fontana Labs."]
    back.clear()
    run("tick", now="2026-03-03T03:10")
    assert texts(facts) == ["I drive a Skoda Octavia.", "I work at Fontana Labs."]
