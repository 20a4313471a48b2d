"""How alike short texts are in meaning; by their words when there is no embedding model."""

import math
from collections.abc import Sequence

from nightdesk.inner.affect.wording import stems
from nightdesk.store.mind import Mind


def likeness(mind: Mind, text: str, others: Sequence[str]) -> list[float]:
    """From about 0 to 1 for each of `others`, whose vectors are cached."""
    if not others:
        return []
    from nightdesk.embedding.encoder import encoder
    from nightdesk.recall.vector_cache import cached_vectors

    if (model := encoder()) is None:
        own = stems(text)
        return [len(own & theirs) / math.sqrt(len(own) * len(theirs) or 1) for theirs in map(stems, others)]
    return [float(score) for score in cached_vectors(mind, model, "inner life", others) @ model.embed(text)]
