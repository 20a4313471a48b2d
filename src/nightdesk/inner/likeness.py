"""How alike short texts are in meaning; by their words when there is no embedding model."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from nightdesk.language.subjects import subject_stems
from nightdesk.store.mind import Mind

if TYPE_CHECKING:
    from nightdesk.embedding.encoder import Encoder

Compare = Callable[[str, Sequence[str]], list[float]]


def comparer(mind: Mind, encoder: Callable[[], Encoder | None]) -> Compare:
    """`likeness` for one mind. The encoder is loaded only once there is something to compare."""
    return lambda text, others: likeness(mind, encoder(), text, others) if others else []


def likeness(mind: Mind, encoder: Encoder | None, text: str, others: Sequence[str]) -> list[float]:
    """From about 0 to 1 for each of `others`, whose vectors are cached."""
    if not others:
        return []
    from nightdesk.recall.vector_cache import cached_vectors

    if encoder is None:
        own = subject_stems(text)
        return [len(own & theirs) / math.sqrt(len(own) * len(theirs) or 1) for theirs in map(subject_stems, others)]
    return [float(score) for score in cached_vectors(mind, encoder, "inner life", others) @ encoder.embed(text)]
