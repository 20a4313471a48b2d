"""One ranking for long chats, notes with front matter, and words that stand only once."""

import pytest

from nightdesk.recall.hits import RELEVANT

ADVICE = "For the flat, compare the rent, the deposit and the size of each room before you sign a lease. " * 12
ROOMS = "kitchen bedroom hall bathroom balcony cellar attic garage porch pantry study lounge".split()


@pytest.fixture
def long_chat(write):
    """Twelve exchanges about one flat, with long replies. More lines go on another day."""
    lines = []
    for room in ROOMS:
        lines += [f"you: I saw the {room} of the flat. The rent and the lease worry me.", f"nightdesk: {ADVICE}"]
    write("memory/2026-02-01.md", [f"09:{minute:02} {line}" for minute, line in enumerate(lines)])
    return lambda *more: write("memory/2026-02-10.md", [f"09:0{minute} {line}" for minute, line in enumerate(more)])


@pytest.mark.parametrize(
    "told",
    [
        "I found a flat on Pellam Street with 54 square metres, is that enough for two?",
        "Do you think that two people and a piano can live in the 54 square metres of the flat on Pellam Street "
        "without getting on each other's nerves?",
        "Is £900 too much for the 54 square metres on Pellam Street?",
    ],
)
def test_what_is_told_on_the_way_to_a_question_is_evidence(long_chat, hits, told):
    long_chat(f"you: {told}", f"nightdesk: Pellam Street sounds good. {ADVICE}")
    first = hits("How big did I say the flat on Pellam Street was, and what about the rent?")[0]
    assert first["text"] == told and first["relevance"] >= RELEVANT


def test_a_long_reply_lends_no_words_to_the_messages_around_it(long_chat, hits):
    told = ["The agent holds my deposit in a savings account.", "My deposit came to 1,800 in the end."]
    long_chat(*(line for text in told for line in (f"you: {text}", f"nightdesk: {ADVICE}")))
    found = hits("deposit for the flat")
    assert {hit["text"] for hit in found[:2]} == set(told)
    assert not any("nearby words" in hit["signals"] for hit in found if hit["speaker"] == "you")


def test_a_reply_comes_first_when_it_is_asked_for(write, found):
    said, reply = "The bedroom wall is damp again.", "Run a fan against the damp bedroom wall."
    write("memory/2026-02-10.md", [f"09:00 you: {said}", f"09:00 nightdesk: {reply}"])
    assert found("a fan for the damp bedroom wall")[0] == said
    assert found("what did you suggest about a fan for the damp bedroom wall?")[0] == reply


def test_a_rare_word_that_only_a_reply_holds_finds_it(long_chat, found):
    long_chat("you: The windows are bare.", f"nightdesk: {ADVICE} Try Vorhangwerk.")
    assert found("Vorhangwerk")[0].endswith("Try Vorhangwerk.")


def test_a_message_is_found_by_the_second_day_that_it_names(write, found):
    write("memory/2026-01-05.md", ["09:00 you: The survey is due on 3 February and the keys on 17 February"])
    write("memory/2026-01-06.md", ["09:00 you: The rent is due"])
    assert found("what was due on 17 February?")[0].startswith("The survey")


@pytest.mark.parametrize(
    ("query", "holder", "others"),
    [
        ("鮫洲", "来月の予定は会議、出張、鮫洲、歯医者、買い物", ["海を見た", "魚を買った", "島へ行く", "川で泳いだ"]),
        ("鮫洲はいつ？", "来月の予定は会議、出張、鮫洲、歯医者、買い物", ["海を見た", "魚を買った", "島へ行く"]),
        ("Тверь", "Список дел: хлеб, почта, Тверь, ремонт, врач", ["Москва", "Тула", "Теперь всё", "Дверь"]),
        ("the Quenby invoice", "Rang Quenby about lunch, the dog and the weather", ["Paid the invoice", "Invoice due"]),
    ],
)
def test_the_only_holder_of_a_rare_word_is_first(write, found, query, holder, others):
    write("MEMORY.md", [f"{other} <!-- importance:5 -->" for other in others])
    write("memory/2020-02-10.md", [holder, *others])
    assert found(query)[0] == holder


@pytest.mark.parametrize("query", ["1968", "Snowdrop", "little sloop", "Winter jobs"])
def test_a_note_is_found_by_what_it_is_called(write, hits, query):
    header = "---\ntitle: Winter jobs\naliases:\n  - Snowdrop\ndescription: Our little sloop\n---\n"
    write("memory/1968.md", f"{header}- Sand the tiller\n- Order two shackles\n")
    write("MEMORY.md", ["Crocuses flower in late winter", "I like small sailing boats", "I was born in 1969"])
    first = hits(query)[0]
    assert (first["path"], first["note"]) == ("memory/1968.md", "1968")


def test_a_changed_alias_counts_at_once_and_odd_front_matter_does_no_harm(write, hits):
    write("nightdesk.yaml", "recall:\n  embedding: none\n")
    write("memory/boat.md", "---\naliases: Snowdrop\n---\n- Sand the tiller\n")
    assert hits("Snowdrop")
    write("memory/boat.md", "---\naliases: [Petrel, [x]]\ndescription: {a: b}\n---\n- Sand the tiller\n")
    assert hits("Petrel") and not hits("Snowdrop")


def test_type_and_sort_are_words_unless_they_only_frame_the_question(write, found):
    write("nightdesk.yaml", "recall:\n  embedding: none\n")
    write("MEMORY.md", ["The door code is 4471", "The sort code is 20-11-07", "The tea is oolong"])
    assert found("sort code")[0].startswith("The sort code")
    assert found("what sort of tea?") == ["The tea is oolong"]
