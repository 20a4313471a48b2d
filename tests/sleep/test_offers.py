"""Rereading old logs, the offers that come of it, and what a verdict or an undo says."""

import json

import pytest

from nightdesk.sleep import again
from nightdesk.sleep.fact_editor import checksum
from nightdesk.store.documents import parse

BERLIN, HAMBURG, ANA = "I live in Berlin.", "I moved to Hamburg.", "My sister Ana is a vet."


@pytest.fixture
def offered(run):
    def offered():
        return {item["texts"][0]: item for item in run("review", "--json").json["items"] if item["kind"] == "offered"}

    return offered


def test_an_offer_is_no_fact_until_it_is_accepted(run, say, facts, offered, home):
    say("2025-01-02", BERLIN, f"{ANA} #private", "What time is it?")
    say("2025-06-02", HAMBURG)
    say("2025-06-03", "I drive a Skoda Octavia.", speaker="guest")
    run("garden", "--again", "--until", "2025-03-01")
    assert set(offered()) == {BERLIN, ANA}
    run("garden", "--again")
    run("garden")
    assert set(offered()) == {HAMBURG, ANA} and not facts()
    assert {hit["path"] for hit in run("search", "Hamburg", "--all", "--json").json["hits"]} <= {
        f"memory/{log.name}" for log in (home / "memory").glob("*.md")
    }
    assert f"Added “{ANA}”" in run("review", typed="take-all\n").out
    (ana,) = facts("Ana")
    assert ana.marked and str(ana.date) == "2025-01-02" and ana.sources[0].startswith("2025-01-02#")
    assert run("review", "--all", "--json").json["items"] == []


def test_what_was_rejected_retired_or_forgotten_is_not_offered(run, garden, say, facts, offered, home):
    garden("2026-03-02", BERLIN, "I drive a Skoda Octavia.")
    garden("2026-03-09", HAMBURG)
    run("review", "--reject", facts("Skoda")[0].ref)
    say("2025-01-02", ANA, "My dog is called Biscuit.")
    say("2025-01-03", ANA)
    run("garden", "--again")
    assert set(offered()) == {ANA, "My dog is called Biscuit."}
    run("forget", "Biscuit", "--yes")
    assert not [file for file in (home / "memory").rglob("*.md") if "Biscuit" in file.read_text()]
    run("review", "--reject", "offered")
    assert "nothing new" in run("garden", "--again").out
    assert not offered()


def test_a_new_wording_is_offered_once_and_never_for_the_owners_own(run, say, facts, offered, home):
    say("2025-01-02", ANA, BERLIN, "I drive a Skoda Octavia.")
    refs = [line.ref for line in parse("memory/2025-01-02.md", (home / "memory/2025-01-02.md").read_text()).entries]
    ana, skoda, own = (
        "Guess my sister Ana is a vet, folks",
        "I drive a Skoda Octavia, folks",
        "I live in lovely Berlin.",
    )
    (home / "MEMORY.md").write_text(
        f"- {ana} <!-- id:a since:2025-01-02 importance:3 sum:{checksum(ana)} from:{refs[0]} -->\n"
        f"- {own} <!-- id:b sum:{checksum(BERLIN)} from:{refs[1]} -->\n"
        f"- {skoda} <!-- id:c sum:{checksum(skoda)} from:{refs[2]} -->\n"
    )
    run("garden", "--again")
    waiting = offered()
    assert [item["texts"][1] for item in waiting.values()] == [f"In place of: {ana}", f"In place of: {skoda}"]
    assert run("review", "--accept", waiting[ANA]["key"]).out == f"Reworded “{ana}” as “{ANA}”\n"
    run("review", "--reject", "offered")
    run("garden", "--again")
    assert not offered() and [fact.text for fact in facts()] == [ANA, own, skoda]
    assert f"- {ANA} <!-- id:a sum:{checksum(ANA)} from:{refs[0]} -->" in (home / "MEMORY.md").read_text()


def test_todays_model_rewords_what_the_rules_once_filed(run, garden, facts, offered, local, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("NIGHTDESK_LOCAL", "none")
        garden("2026-03-02", "i work as nurse at Fontana Labs")
    (before,) = facts()
    local.listing = {"details": {"parameter_size": "3B"}}
    local.reply = {"facts": ["I work as a nurse at Fontana Labs."]}
    run("garden", "--again")
    assert facts() == [before] and list(offered()) == local.reply["facts"]
    run("review", "--accept", "offered")
    assert [(fact.ref, fact.text) for fact in facts()] == [(before.ref, *local.reply["facts"])]
    monkeypatch.setenv("NIGHTDESK_LOCAL", "none")
    run("garden", "--again")
    assert not offered()


def test_an_accepted_offer_archives_what_it_outdates(run, garden, say, facts, offered):
    garden("2026-03-02", BERLIN)
    say("2026-03-09", HAMBURG)
    run("garden", "--again", now="2026-03-10T09:00")
    assert facts("Berlin") and offered()[HAMBURG]["texts"][1] == f"In place of: {BERLIN}"
    said = run("review", "--edit", offered()[HAMBURG]["key"], "I live in Hamburg.").out
    assert said == f"Archived “{BERLIN}” in favour of “I live in Hamburg.”\nAdded “I live in Hamburg.”\n"


def test_an_interrupted_rereading_of_imported_chats_goes_on(run, offered, tmp_path, monkeypatch):
    texts = [ANA, *(f"What is {n} times seven?" for n in range(10)), BERLIN]
    messages = [
        {"uuid": f"m{n}", "sender": "human", "created_at": f"2025-02-03T10:{n:02}:00Z", "text": text}
        for n, text in enumerate(texts)
    ]
    (tmp_path / "conversations.json").write_text(json.dumps([{"uuid": "c", "name": "", "chat_messages": messages}]))
    assert run("import", tmp_path / "conversations.json").code == 0
    read = again.proposed_facts

    def interrupted(editor, lines, should_yield):
        if lines[-1].text == BERLIN:
            raise KeyboardInterrupt
        return read(editor, lines, should_yield)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(again, "proposed_facts", interrupted)
        run("garden", "--again")
    assert set(offered()) == {ANA}
    assert run("garden", "--again", "--json").json["read"] == 4
    assert set(offered()) == {ANA, BERLIN}


@pytest.mark.parametrize("flags", [("--since", "2026-01-01"), ("--again", "--since", "soon")])
def test_a_period_that_cannot_be_used_is_refused(run, flags):
    result = run("garden", *flags)
    assert result.code == 2 and "--since" in result.err


def test_undo_takes_back_a_verdict_and_not_the_turn_before(run, garden, say, facts):
    garden("2026-03-02", BERLIN)
    say("2026-03-09", HAMBURG)
    assert f"Archived “{BERLIN}” in favour of “{HAMBURG}”" in run("garden", now="2026-03-09T23:00").out
    run("ask", "Remember that my dog is called Biscuit")
    key = facts("Hamburg")[0].ref
    assert run("review", "--reject", key).out == f"Took away “{HAMBURG}”\nBrought back “{BERLIN}”\n"
    assert f"Brought back “{HAMBURG}”" in run("undo").out
    run("review", "--accept", key)
    run("undo")
    assert key in run("review", "--list").out
    assert facts("Biscuit") and facts("Hamburg") and not facts("Berlin")


def test_a_comment_holds_no_date_that_its_sources_give(garden, facts, home):
    garden("2026-03-02", ANA)
    garden("2026-03-09", ANA)
    (fact,) = facts()
    assert (str(fact.date), fact.meta["again"]) == ("2026-03-02", "2026-03-09")
    assert not any(key in (home / "MEMORY.md").read_text() for key in ("since:", "again:", "importance:3"))
