"""The tone of one message, and the way of answering that a tone calls for."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from nightdesk.inner.tone.signs import DIMENSIONS, signs
from nightdesk.language.text import own_words

if TYPE_CHECKING:
    from nightdesk.embedding.encoder import Encoder
    from nightdesk.embedding.head import Head

HEAD_PATH = Path(__file__).with_name("head.npz")
FRUSTRATED = 0.7
# With no embedding model the signs stand alone, against these odds of a calm message.
_CALM_LOG_ODDS = 2.6
STRATEGIES = (
    (
        "frustration",
        FRUSTRATED,
        "action first",
        "Reply in one or two sentences, and lead with the fix: begin with what to do.",
    ),
    ("urgency", 0.6, "no preamble", "Answer at once, with no preamble."),
    ("fatigue", 0.6, "gentle", "Be gentle and brief; offer to leave the rest for later."),
    ("playfulness", 0.5, "playful", "Be light and playful."),
)


@dataclass(frozen=True)
class Tone:
    """Each dimension runs from 0 to 1."""

    frustration: float = 0.0
    playfulness: float = 0.0
    urgency: float = 0.0
    curiosity: float = 0.0
    fatigue: float = 0.0
    engagement: float = 0.0

    @property
    def strategy(self) -> str:
        return ", ".join(name for name, _ in self._called_for()) or "plain"

    @property
    def advice(self) -> str:
        return " ".join(advice for _, advice in self._called_for())

    def _called_for(self) -> list[tuple[str, str]]:
        found = [(name, advice) for dimension, over, name, advice in STRATEGIES if getattr(self, dimension) > over]
        # Play comes last, and only alone: nobody who is cross, rushed or spent wants a joke.
        return found[:1] + [pair for pair in found[1:] if pair[0] != "playful"]


def score_message(encoder: "Encoder | None", text: str) -> Tone:
    words = own_words(text)
    if not words:
        return Tone()
    scores = _scores(encoder, words)
    fullness = 1 - math.exp(-len(words.split()) / 14)
    liveliness = max(scores["curiosity"], scores["playfulness"])
    engagement = (0.1 + 0.55 * fullness + 0.35 * liveliness) * (1 - 0.5 * scores["fatigue"])
    return Tone(**scores, engagement=engagement)


def features(vector: Iterable[float], words: str) -> list[float]:
    """What the head reads, in training and in use."""
    return [*vector, *signs(words)]


def _scores(encoder: "Encoder | None", words: str) -> dict[str, float]:
    import numpy as np

    if encoder is None:
        evidence = zip(DIMENSIONS, signs(words), strict=True)
        return {name: 1 / (1 + math.exp(_CALM_LOG_ODDS - found)) for name, found in evidence}
    return _head().scores(np.array(features(encoder.embed(words), words), dtype=np.float32))


@cache
def _head() -> "Head":
    from nightdesk.embedding.head import Head

    return Head.load(HEAD_PATH)
