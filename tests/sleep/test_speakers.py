"""Only the owner's lines are evidence: receipts and other speakers reach neither facts, specialists nor dreams."""

import json

import pytest

from nightdesk.memory.strength import Strength
from nightdesk.sleep.recent_lines import recent_lines
from nightdesk.store.records import PROGRAM

OTHERS = [PROGRAM, "bob", "Bob Stone", "nightdesk"]


@pytest.mark.parametrize("speaker", OTHERS)
def test_another_speaker_neither_adds_nor_replaces_a_fact(run, garden, say, facts, speaker):
    garden("2026-03-01", "I live in Ghent <!-- chat:a1 -->")
    before = facts()
    assert [fact.text for fact in facts("Ghent")] == ["I live in Ghent."]
    say("2026-03-02", "I live in Oslo", "I moved to Oslo <!-- chat:a1 -->", "My name is Bob", speaker=speaker)
    for command in ("garden", "sleep"):
        assert run(command, now="2026-03-02T23:00").code == 0
    assert facts() == before


@pytest.mark.parametrize("speaker", OTHERS)
def test_much_use_does_not_promote_the_line_of_another_speaker(run, desk, say, facts, speaker):
    day = desk.mind.clock.now().date()
    say(day, "I live in Oslo", speaker=speaker)
    say(day, "I play the oboe")
    for _ in range(12):
        desk.strength.used([line.ref for line in desk.mind.document(f"memory/{day}.md").entries])
    assert [line.text for line in recent_lines(desk.mind, Strength(desk.mind)).promotable] == ["I play the oboe"]
    assert run("sleep").code == 0
    assert facts("oboe") and not facts("Oslo")


def test_a_dream_quotes_only_the_owner(run, home, say):
    say("2026-03-01", "Our kayak race in Oslo is on Wednesday", speaker=PROGRAM)
    say("2026-03-01", "My kayak exam in Oslo is on Wednesday", speaker="bob")
    assert "Nothing new" in run("dream", now="2026-03-01T23:00").out
    say("2026-03-01", "My allotment inspection is on Wednesday")
    assert run("dream", now="2026-03-01T23:30").code == 0
    dreamt = (home / "dreams/2026-03-01.md").read_text()
    assert "allotment" in dreamt and "Oslo" not in dreamt and "kayak" not in dreamt


def test_export_tells_the_speakers_apart(run, say):
    for speaker in ("you", PROGRAM, "bob"):
        say("2026-03-01", "The kettle is on", speaker=speaker)
    records = map(json.loads, run("export").out.splitlines())
    origins = {record["speaker"]: record["origin"] for record in records if record["speaker"]}
    assert origins == {"you": "owner", PROGRAM: "assistant", "bob": "outside"}


def test_of_imported_chats_and_logs_only_the_owners_side_becomes_facts(run, facts, tmp_path):
    sides = [("human", "I live in Ghent"), ("assistant", "I work at Fontana Labs")]
    messages = [
        {"uuid": sender, "sender": sender, "text": text, "created_at": "2026-03-01T09:00:00Z"} for sender, text in sides
    ]
    export, notes = tmp_path / "conversations.json", tmp_path / "2026-03-02.md"
    export.write_text(json.dumps([{"uuid": "c", "name": "Home", "chat_messages": messages}]))
    notes.write_text(f"- 09:00 bob: I live in Oslo\n- 09:01 {PROGRAM}: I drive a Kia\n- 09:02 you: My name is Ines\n")
    for command in (("import", export), ("import", notes), ("garden",)):
        assert run(*command, now="2026-03-03T23:00").code == 0
    assert facts("Ghent") and facts("Ines")
    assert not facts("Fontana") + facts("Oslo") + facts("Kia")
