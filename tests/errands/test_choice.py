"""The head that tells which errand a message is."""

from pathlib import Path

import pytest

from nightdesk.embedding.encoder import encoder
from nightdesk.errands.choice import likely_errands
from nightdesk.errands.dispatch import asks_for_a_change

TRAINING = Path(__file__).parents[2] / "training" / "errands"


def likeliest(text):
    return next(iter(likely_errands(encoder(), text)))


@pytest.mark.parametrize(
    ("text", "errand"),
    [
        ("add capers to the shopping list", "list_add"),
        ("take capers off the shopping list", "list_remove"),
        ("ping me at 4 about the kiln", "remind"),
        ("actually make it 11", "move"),
        ("am I free on Monday evening?", "calendar_show"),
        ("what did I do last Sunday", "past_day"),
        ("how deep is the Baltic", "talk"),
    ],
)
def test_plain_requests_get_their_errand(text, errand):
    assert likeliest(text) == errand


@pytest.mark.parametrize("text", ["remind me at 5", "", " \n", "\ud800 🙂", "x" * 1_000_000], ids=range(5))
def test_any_text_gets_every_errand_with_a_probability_likeliest_first(text):
    errands = likely_errands(encoder(), text)
    assert set(errands) == {file.stem for file in (TRAINING / "examples").glob("*.txt")}
    assert sum(errands.values()) == pytest.approx(1)
    assert list(errands.values()) == sorted(errands.values(), reverse=True)


def test_a_request_is_found_at_either_end_of_a_long_message():
    story = "The valley was quiet that year, and the harvest came in late. " * 80
    request = "Remind me tomorrow at 9 to ring the bank."
    assert likeliest(f"{request} {story}") == "remind"
    assert likeliest(f"{story} {request}") == "remind"
    assert likeliest(story) == "talk"


def test_without_an_embedding_model_there_is_no_guess():
    assert likely_errands(None, "remind me at 5") == {}


def test_the_shipped_weights_fit_the_features():
    held_out = [line.split("\t") for line in (TRAINING / "held-out.txt").read_text(encoding="utf-8").splitlines()][::4]
    assert sum(likeliest(text) == errand for errand, text in held_out) / len(held_out) > 0.75


@pytest.mark.parametrize(
    "said",
    ["I walk the dog every morning before work", "I restore old clocks and come from Tralee", "liver makes me gag"],
)
def test_telling_of_ones_life_asks_for_no_change(said):
    assert asks_for_a_change(likely_errands(encoder(), said)) < 0.6
