import json

import pytest

from nightdesk.embedding.encoder import Encoder, encoder
from nightdesk.memory import profile
from nightdesk.memory.profile import profile_facts
from nightdesk.store.mind import Mind


@pytest.fixture
def chosen(home):
    """Writes these bullets as MEMORY.md, and gives the profile's texts."""

    def chosen(*bullets, load_encoder=encoder):
        (home / "MEMORY.md").write_text("# Memory\n\n" + "".join(f"- {bullet}\n" for bullet in bullets))
        mind = Mind(home)
        return [fact.text for fact in profile_facts(mind, load_encoder(), mind.document("MEMORY.md").entries)]

    return chosen


@pytest.fixture
def saved(home):
    return Mind(home).index_dir / "profile.json"


def test_the_most_essential_come_first_in_any_voice(chosen):
    facts = [
        "**Name:** Sam",
        "Lives in Leeds",
        "The user is a plumber.",
        "My wife is called Ida.",
        "Answer in Finnish.",
    ]
    assert chosen(*reversed(facts)) == facts


def test_other_people_the_past_and_odds_and_ends_are_left_out(chosen):
    assert not chosen("My sister lives in Split.", "Ida is a nurse.", "I used to live in Cork.", "I own a canoe.")


def test_the_newest_wins_by_date_and_then_by_place(chosen):
    assert chosen("I live in Oslo.", "I live in Turin.") == ["I live in Turin."]
    dated = ["I live in Oslo. <!-- since:2026-02-01 -->", "I live in Turin. <!-- since:2024-05-01 -->"]
    assert chosen(*dated) == ["I live in Oslo."]


def test_a_bullet_of_several_facts_fills_each_place_and_comes_once(chosen):
    both = "My name is Ida and I live in Turin."
    assert chosen("I live in Oslo.", both) == [both]


def test_a_warm_call_embeds_nothing(chosen, monkeypatch):
    first = chosen("My name is Ida.", "I own a canoe.")
    monkeypatch.delattr(Encoder, "embed")
    assert chosen("My name is Ida.", "I own a canoe.") == first == ["My name is Ida."]


def test_the_cache_holds_no_text_and_only_present_facts(chosen, saved):
    chosen("My name is Ida.", "I live in Turin.")
    assert "Turin" not in saved.read_text()
    chosen("My name is Ida.")
    assert list(json.loads(saved.read_text()).values()) == [["name"]]
    chosen()
    assert json.loads(saved.read_text()) == {}


def test_other_weights_do_not_use_the_old_verdicts(chosen, saved, monkeypatch):
    chosen("My name is Ida.")
    saved.write_text(saved.read_text().replace('["name"]', "[]"))
    head, _ = profile._head()
    monkeypatch.setattr(profile, "_head", lambda: (head, b"retrained"))
    assert chosen("My name is Ida.") == ["My name is Ida."]


@pytest.mark.parametrize("damage", [b"", b"[1]", b"\xff{"])
def test_a_damaged_cache_is_rebuilt(chosen, saved, damage):
    chosen("My name is Ida.")
    saved.write_bytes(damage)
    assert chosen("My name is Ida.") == ["My name is Ida."]


def test_there_is_no_profile_without_an_embedding_model(chosen):
    assert chosen("My name is Ida.", load_encoder=lambda: None) == []
