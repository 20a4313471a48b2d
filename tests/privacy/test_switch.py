"""Marking and releasing an entry with what was made from it: in the terminal, in chat and in review."""

import pytest

from nightdesk.turn.event import Event
from nightdesk.turn.switching import switch_request
from nightdesk.turn.turn import take_turn

LOG = "memory/2026-03-01.md"
KAYAK = "My kayak is stored at Oriel's barn."


def marks(desk, path):
    return {entry.ref: entry.marked for entry in desk.mind.document(path).entries}


def verdict(run, ref):
    shown = run("classify", ref, "--json").json
    assert shown["id"] == ref
    return "guess" if shown["guessed"] else shown["private"]


@pytest.fixture
def kayak(home):
    (home / LOG).write_text(
        f"- 09:00 you: {KAYAK} <!-- id:2026-03-01#said -->\n"
        "- 09:01 nightdesk: A barn keeps it dry. <!-- id:reply from:2026-03-01#said -->\n"
        "- 09:05 nightdesk: Both are at the barn. <!-- id:both from:kayak,tent -->\n"
        "- 09:06 nightdesk: So one trip fetches them. <!-- id:later from:both -->\n"
    )
    (home / "MEMORY.md").write_text(
        f"- {KAYAK} <!-- id:kayak from:2026-03-01#said -->\n- The green tent is at the barn too. <!-- id:tent -->\n"
    )


def test_a_mark_reaches_the_log_line_and_all_that_was_made_and_a_release_takes_it_back(run, desk, kayak):
    told = run("mark", "kayak stored").out
    assert f"Now private: “{KAYAK}”" in told and "1 log line" in told and "3 entries" in told
    assert all(marks(desk, LOG).values()) and marks(desk, "MEMORY.md") == {"kayak": True, "tent": None}

    assert set(run("mark", "kayak", "--public", "--json").json["also"]) == {"2026-03-01#said", "reply", "both", "later"}
    assert [verdict(run, ref) for ref in ("kayak", "2026-03-01#said", "reply", "both", "later")] == [False] * 5
    run("undo")
    assert all(marks(desk, LOG).values())


@pytest.mark.parametrize(
    "tent",
    ["The green tent is at the barn too. #private", "I start chemotherapy in May.", "Quillfeather has the tent."],
)
def test_a_release_stops_at_what_has_another_private_source(run, home, kayak, tent):
    (home / "nightdesk.yaml").write_text("privacy:\n  terms: [Quillfeather]\n")
    memory = home / "MEMORY.md"
    memory.write_text(memory.read_text().replace("The green tent is at the barn too.", tent))
    run("mark", "kayak")
    assert run("mark", "kayak", "--public", "--json").json["kept"] == ["both", "later"]
    assert [verdict(run, ref) for ref in ("reply", "both", "later")] == [False, True, True]


def test_a_local_reply_keeps_its_mark_while_the_start_of_the_prompt_is_private(run, home, kayak):
    with (home / "MEMORY.md").open("a") as memory:
        memory.write("- The key is under the third pot. #private <!-- importance:5 -->\n")
    run("mark", "kayak")
    assert "Still private for another reason: 3 entries" in run("mark", "kayak", "--public").out


def test_releasing_a_fact_leaves_a_line_that_says_more(run, home, kayak):
    (home / LOG).write_text((home / LOG).read_text().replace(KAYAK, f"{KAYAK} He owes me a favour. #private"))
    told = run("mark", "kayak", "--public").out
    assert "id 2026-03-01#said" in told and "favour" not in told
    assert [verdict(run, ref) for ref in ("kayak", "2026-03-01#said", "reply")] == [False, True, True]


def test_what_cannot_be_switched_is_refused_and_nothing_changes(run, desk, home, kayak):
    (home / "memory/diary.md").write_text("---\nprivate: true\n---\n- Walked to the lighthouse.\n")
    (home / "memory/keys.md").write_text("- My wifi password is hunter2 #private\n")
    before = desk.mind.commit_hand_edits()
    assert "Take it out of memory/diary.md" in run("mark", "lighthouse", "--public").err
    assert "password or a key" in run("mark", "wifi", "--public").err
    assert "2 entries match" in run("mark", "barn").err
    assert "No entry matches" in run("mark", "zeppelin").err
    assert desk.mind.git.head() == before
    assert run("mark", "barn", "--all", "--json").json["ids"] == ["kayak", "tent"]


def test_every_view_shows_a_guess_as_a_guess_with_its_reason(run, home):
    text = "I start chemotherapy in May."
    (home / "memory/2026-03-01.md").write_text(f"- 09:00 you: {text}\n")
    (home / "MEMORY.md").write_text(f"- {text} <!-- id:chemo sum:1 since:2026-03-01 -->\n")

    def views():
        hit = next(hit for hit in run("search", "chemotherapy", "--json").json["hits"] if hit["id"] == "chemo")
        shown = hit, run("classify", text, "--json").json, run("why", "chemo", "--json").json["memories"][0]
        return {(one["private"], one["guessed"], *one["reasons"]) for one in (*shown, *review_items(run))}

    assert views() == {(True, True, "reads as being about someone's health")}
    for command in (("search", "chemotherapy"), ("classify", text), ("why", "chemo"), ("review", "--list")):
        assert "private: reads as being about someone's health (a guess)" in run(*command).out
    run("mark", "chemo")
    assert views() == {(True, False, "marked #private")}
    run("mark", "chemo", "--public")
    assert views() == {(False, False, "marked #public")}


def review_items(run, *options):
    return run("review", "--json", *options).json["items"]


@pytest.mark.parametrize(
    ("said", "private", "named"),
    [
        ("keep that private", True, False),
        ("Oh, could you keep this between us please?", True, False),
        ("actually, that’s confidential", True, False),
        ("what I just said should stay private", True, False),
        ("that's not private", False, False),
        ("no, it isn't private at all", False, False),
        ("thats not private", False, False),
        ("you don't need to keep that private", False, False),
        ("keep the kayak private", True, True),
        ("what I told you about Oriel is private", True, True),
        ("The fact about the tent is not private.", False, True),
        ("mark the green tent as public", False, True),
        ("fact tent is not private", False, True),
    ],
)
def test_wordings_that_ask(desk, kayak, said, private, named):
    request = switch_request(desk.mind, said)
    assert (request.private, bool(request.found)) == (private, named)


@pytest.mark.parametrize(
    "said",
    [
        "is that private?",
        "that's not private?",
        "make the constructor private",
        "the barn is not private",
        "make the barn public",
        "how do I keep that private",
        "He wrote: that's not private",
        "Summarise this mail.\nthat's not private",
        "don't make that public",
        "never mark that as public",
    ],
)
def test_wordings_that_do_not(desk, kayak, said):
    assert switch_request(desk.mind, said) is None


def test_keep_that_private_holds_the_last_exchange_back_and_a_release_lets_it_go(run, local, cloud):
    def asks_claude():
        before = len(cloud.requests)
        run("ask", "Suggest a name for a rowing boat")
        return str(cloud.requests[before:])

    run("ask", KAYAK)
    told = run("ask", "keep that private").out
    assert f"Now private: “{KAYAK}”" in told and "cannot be called back" in told
    assert "Now not private" in run("ask", "sorry, that's not private").out
    assert "Oriel" in asks_claude()
    assert "Now private" in run("ask", "keep what I said about Oriel private").out
    sent = asks_claude()
    assert "rowing boat" in sent and "Oriel" not in sent
    assert run("garden").code == 0 and "keep" not in run("why", "kayak").out.split("\n")[0]


def test_a_refused_message_can_be_released(run, cloud):
    assert run("ask", "I start chemotherapy in May").code == 3
    assert "Now not private: “I start chemotherapy in May”" in run("ask", "that's not private").out
    assert not run("classify", "I start chemotherapy in May", "--json").json["private"]


def test_chat_releases_one_entry_at_a_time_and_says_when_it_has_nothing(run, desk, kayak):
    assert "Nothing has been said" in run("ask", "keep that private").out
    assert "nothing was changed" in run("ask", "the fact about zeppelins is not private").out
    run("ask", "keep everything about the barn private")
    assert "Several fit" in run("ask", "the fact about the barn is not private").out
    assert marks(desk, "MEMORY.md") == {"kayak": True, "tent": True}
    run("ask", "fact tent is not private")
    assert marks(desk, "MEMORY.md") == {"kayak": True, "tent": False}


def test_everything_about_a_thing_includes_the_lines_that_no_fact_came_from(run, desk, home, kayak):
    (home / "memory/trips.md").write_text(
        "- Oriel lent me a paddle. <!-- id:paddle -->\n- I walked home. <!-- id:walk -->\n"
    )
    run("ask", "keep everything about Oriel private")
    assert marks(desk, "memory/trips.md") == {"paddle": True, "walk": None} and marks(desk, "MEMORY.md")["kayak"]
    assert run("mark", "paddle", "--public").out == "Now not private: “Oriel lent me a paddle.”\n"


@pytest.mark.parametrize("who", [{"speaker": "Mallory"}, {"kind": "job", "name": "nightly"}, {"kind": "system"}])
def test_only_the_owner_releases(run, desk, local, kayak, who):
    run("mark", "kayak")
    take_turn(desk, Event("the fact about the kayak is not private", **who))
    assert marks(desk, "MEMORY.md")["kayak"] is True


@pytest.fixture
def old_mind(home):
    (home / ".nightdesk/earlier-marks.json").unlink(missing_ok=True)
    (home / LOG).write_text(
        "- 09:00 you: The shed door is blue. The hose hangs by the gate. #private <!-- id:2026-03-01#said -->\n"
    )
    (home / "MEMORY.md").write_text(
        "- The shed door is blue. #private <!-- id:door from:2026-03-01#said -->\n"
        "- The hose hangs by the gate. #private <!-- id:hose from:2026-03-01#said -->\n"
        "- I start chemotherapy in May. #private <!-- id:chemo -->\n"
        "- The bins go out on Monday. #private\n"
    )


def test_review_offers_old_harmless_marks_once_and_no_new_one(run, desk, old_mind):
    run("remember", "The ladder is in the garage", "--private")
    assert [item["key"] for item in review_items(run)] == ["marked-door", "marked-hose"]
    assert all(marks(desk, "MEMORY.md").values())
    assert "Released “The shed door is blue.”" in run("review", typed="accept\nreject\n").out
    assert [verdict(run, ref) for ref in ("door", "hose", "2026-03-01#said")] == [False, True, True]
    assert review_items(run, "--all") == []


def test_the_offer_lapses_and_can_still_be_taken_whole(run, old_mind):
    assert len(review_items(run)) == 2
    assert run("review", "--json", now="2026-04-01T09:00").json["items"] == []
    run("review", "--accept", "marked")
    assert [verdict(run, ref) for ref in ("door", "hose", "2026-03-01#said", "chemo")] == [False, False, False, True]


def test_a_mark_typed_in_a_new_wording_is_a_mark_and_a_release_outlasts_one(run, desk, home):
    (home / "MEMORY.md").write_text("- I row. #public <!-- id:a sum:1 -->\n- I swim. <!-- id:b sum:2 -->\n")
    run("review", "--edit", "a", "I row on Sundays.")
    run("review", "--edit", "b", "I swim at dawn. #private")
    facts = desk.mind.document("MEMORY.md").entries
    assert [(fact.text, fact.marked) for fact in facts] == [("I row on Sundays.", False), ("I swim at dawn.", True)]
