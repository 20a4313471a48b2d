"""Tells which errand a message is, with a head that training/errands/train.py makes."""

from functools import cache
from pathlib import Path

import numpy as np

from nightdesk.embedding.encoder import Encoder, Vector, encoder
from nightdesk.embedding.head import Head
from nightdesk.embedding.wording import hashed_wording

HEAD_PATH = Path(__file__).with_name("choice.npz")
WORDING_SLOTS = 8192
_END_CHARACTERS = 160


def two_ends(text: str) -> str:
    """The start and the end of a long message: a request comes before or after what is pasted."""
    if len(text := text.strip()) <= 2 * _END_CHARACTERS:
        return text
    return f"{text[:_END_CHARACTERS]} {text[-_END_CHARACTERS:]}"


def features(model: Encoder, text: str) -> Vector:
    """What the head sees of a message: its meaning and its wording."""
    text = two_ends(text)
    return np.concatenate([model.embed(text), hashed_wording(text, WORDING_SLOTS)])


@cache
def _head() -> Head:
    return Head.load(HEAD_PATH)


def likely_errands(text: str) -> dict[str, float]:
    """Each errand's probability, likeliest first; "talk" is no errand. Empty if there is no embedding model."""
    if (model := encoder()) is None:
        return {}
    [(weights, biases)] = _head().layers
    scores = (features(model, text) @ weights + biases).astype(float)
    odds = np.exp(scores - scores.max())
    return {_head().labels[at]: float(odds[at] / odds.sum()) for at in np.argsort(-odds)}
