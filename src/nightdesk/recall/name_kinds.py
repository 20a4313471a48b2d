"""Tells a name from a word that merely has a capital, and says what it names, with a head on the encoder's vectors."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from nightdesk.embedding.encoder import Encoder, Vector, unit
from nightdesk.embedding.head import Head

HEAD_PATH = Path(__file__).parents[1] / "embedding/heads/names.npz"
NO_NAME = "none"
_CONTEXT_CHARACTERS = 70
_NEAR_TOKENS = 3
_SHAPE_WEIGHT = 0.3
# What it adds to a kind that the words around the name spell out, as in "my sister Ana". Anything may follow "in".
_PATTERN_ODDS, _PLACE_ODDS = 5.0, 1.0
_OPENS = re.compile(r"(?:^|[.!?:\n])\W*$")


@cache
def _head() -> Head:
    return Head.load(HEAD_PATH)


def features(encoder: Encoder, text: str, start: int, end: int) -> Vector:
    """The name in its line, the words next to it, the name alone, and its capitals, which the encoder does not see."""
    name = text[start:end]
    before = text[max(0, start - _CONTEXT_CHARACTERS) : start].rpartition("\n")[2]
    after = text[end : end + _CONTEXT_CHARACTERS].partition("\n")[0]
    vectors, spans = encoder.tokens(before + name + after)
    own = [at for at, (first, last) in enumerate(spans) if first < len(before) + len(name) and last > len(before)]
    own = own or [0]
    around = [*range(max(0, own[0] - _NEAR_TOKENS), own[0]), *range(own[-1] + 1, own[-1] + 1 + _NEAR_TOKENS)]
    in_line, near = (unit(vectors.take(at, axis=0, mode="clip").mean(axis=0)) for at in (own, around))
    opens, is_word = bool(_OPENS.search(before)), all(map(encoder.knows, name.split()))
    shape = (opens, is_word, opens and is_word, name.isupper(), name.isupper() and is_word, " " in name)
    return np.concatenate([in_line, near, encoder.embed(name), _SHAPE_WEIGHT * np.array(shape, np.float32)])


def kind_of(encoder: Encoder, uses: Sequence[tuple[str, int, int]], spelt_out: str = "") -> str:
    """`uses` are texts with the name's place in each. `spelt_out` is the kind that a pattern found, if any."""
    odds = np.mean([list(_head().log_odds(features(encoder, *use)).values()) for use in uses], axis=0)
    odds += (_PLACE_ODDS if spelt_out == "place" else _PATTERN_ODDS) * np.array(
        [label == spelt_out for label in _head().labels]
    )
    chances = dict(zip(_head().labels, np.exp(odds - odds.max()).tolist(), strict=True))
    # Doubt about what it names is no doubt that it is a name.
    if chances.pop(NO_NAME) > sum(chances.values()):
        return NO_NAME
    return spelt_out if spelt_out not in ("", "place") else max(chances, key=lambda kind: chances[kind])
