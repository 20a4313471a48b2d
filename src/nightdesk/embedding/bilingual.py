"""The encoder of a mind that lists other languages. English text is read exactly as in any other mind."""

from collections.abc import Callable
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from nightdesk.embedding.encoder import MULTILINGUAL_MODEL, Encoder, Vector, encoder, unit
from nightdesk.embedding.head import Head

HEADS = Path(__file__).with_name("heads")
TO_ENGLISH = "to-english"


def features(tokens: Vector) -> Vector:
    """What the heads for other languages see. Nothing of the wording, since they are trained on English alone."""
    return unit(tokens.mean(axis=0))


@cache
def trained(name: str) -> Head:
    """One of the heads that training/languages/train.py makes."""
    return Head.load(HEADS / f"{name}.npz")


class BilingualEncoder(Encoder):
    """Text in a listed language is read by the multilingual model, and a linear map brings it among English vectors."""

    def __init__(self, english: Encoder, codes: tuple[str, ...], language_of: Callable[[str], str | None]) -> None:
        self.name, self.codes = " ".join([english.name, *codes]), codes
        self._english, self._language_of = english, language_of
        self._tokenizer = english._tokenizer
        self.tokens = lru_cache(32)(self._tokens)

    def _tokens(self, text: str) -> tuple[Vector, list[tuple[int, int]]]:
        if not (model := self._multilingual_for(text)):
            return self._english.tokens(text)
        tokens, spans = model.tokens(text)
        [(weights, biases)] = trained(TO_ENGLISH).layers
        return np.asarray(tokens @ weights + biases, np.float32), spans

    def in_other_language(self, head: str, text: str) -> dict[str, float] | None:
        model = self._multilingual_for(text)
        return trained(head).log_odds(features(model.tokens(text)[0])) if model else None

    def other_language(self, text: str) -> str | None:
        return self._language_of(text)

    def _multilingual_for(self, text: str) -> Encoder | None:
        return encoder(MULTILINGUAL_MODEL) if self.other_language(text) else None
