"""Runs the trained head on one statement."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path

from nightdesk.embedding.encoder import Encoder, Vector
from nightdesk.errors import NightdeskError
from nightdesk.sleep.head.features import meaning, wording
from nightdesk.sleep.head.kernel_machine import KernelMachine

WEIGHTS = Path(__file__).with_name("weights.npz")
LASTING, NAME, REMARK = "lasting", "is name", "is remark"
TOPIC = "under "
OTHER_LANGUAGES_HEAD = "facts"
_STEEPNESS = 3
# A slot has few examples against many, so its margins run low.
_SLOT_FROM = -0.45
_HINT_FROM = -0.7
_TOPIC_FROM = -0.5
_REMARK_FROM = 0.1


@dataclass(frozen=True)
class Prediction:
    lasting: float  # from 0 to 1
    slot: str | None
    hint: str | None  # the likeliest slot, on evidence good enough for a question
    ruled_out: frozenset[str]  # slots that it is sure are not meant, because another clearly is


class Head:
    """Predicts and embeds statements. The encoder is loaded when first needed, as many runs have nothing to read."""

    def __init__(self, load_encoder: Callable[[], Encoder | None]) -> None:
        self._load_encoder = load_encoder

    @cached_property
    def encoder(self) -> Encoder:
        if encoder := self._load_encoder():
            return encoder
        raise NightdeskError(
            "The gardener and sleep need the embedding model. Nothing was changed; they will catch up once it is there."
        )

    def predict(self, text: str) -> Prediction:
        return _predict(text, self.encoder)

    def is_a_name(self, words: str) -> float:
        """Above 0 if "I'm WORDS" gives a name sooner than a mood, a trade or a nationality. Capitals are not looked at."""
        return _margins(as_introduction(words), self.encoder)[NAME]

    def is_a_remark(self, words: str) -> bool:
        """Whether words beside a fact only comment on it ("so relieved"), and add no detail ("top floor")."""
        return _margins(words.lower(), self.encoder)[REMARK] > _REMARK_FROM

    def topic(self, text: str) -> str | None:
        """The heading that the statement resembles most, if any."""
        margins = _margins(text.rstrip("."), self.encoder)
        best = max((label for label in margins if label.startswith(TOPIC)), key=margins.__getitem__)
        return best.removeprefix(TOPIC) if margins[best] >= _TOPIC_FROM else None

    def other_language(self, text: str) -> str | None:
        return self.encoder.other_language(text)

    def vector(self, text: str) -> Vector:
        return _embed(text, self.encoder)


def as_introduction(words: str) -> str:
    return f"i'm {words.lower()}"


@lru_cache(maxsize=4096)
def _margins(text: str, encoder: Encoder) -> dict[str, float]:
    if odds := encoder.in_other_language(OTHER_LANGUAGES_HEAD, text):
        return {NAME: -1.0, REMARK: -1.0} | {label: value / _STEEPNESS for label, value in odds.items()}
    return _machine().margins(meaning(text, encoder), wording(text))


@lru_cache(maxsize=4096)
def _predict(text: str, encoder: Encoder) -> Prediction:
    every = _margins(text, encoder)
    lasting = 1 / (1 + math.exp(-_STEEPNESS * every[LASTING]))
    margins = {
        label: margin
        for label, margin in every.items()
        if label not in (LASTING, NAME, REMARK) and not label.startswith(TOPIC)
    }
    slot = max(margins, key=margins.__getitem__)
    best = margins[slot]
    ruled_out = frozenset(other for other, margin in margins.items() if best >= 0 and margin < _SLOT_FROM)
    return Prediction(lasting, slot if best >= _SLOT_FROM else None, slot if best >= _HINT_FROM else None, ruled_out)


@lru_cache(maxsize=4096)
def _embed(text: str, encoder: Encoder) -> Vector:
    return encoder.embed(text)


@cache
def _machine() -> KernelMachine:
    return KernelMachine.load(WEIGHTS)
