"""Finds the item that the owner's loose words name: a list item, a reminder, an event or a file."""

from __future__ import annotations

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import TYPE_CHECKING

from nightdesk.language.words import content_words

if TYPE_CHECKING:
    from nightdesk.embedding import LoadEncoder
    from nightdesk.embedding.encoder import Encoder

_SAME_SPELLING = 0.82
_SHORTEST_MISSPELT = 5
# By meaning alone, a text must be this alike, and this far ahead of the next.
_SAME_MEANING, _CLEAR_LEAD = 0.55, 0.1


def best_matches(words: str, texts: Sequence[str], encoder: Encoder | None = None) -> list[int]:
    """The indexes of the texts that fit best: none, one, or several if they tie.

    Texts are compared by meaning only if none shares a word, and an encoder is given.
    """
    if not (wanted := content_words(words)) or not texts:
        return []
    owned = [content_words(text) for text in texts]
    shared = [{word for word in own if _is_among(word, wanted)} for own in owned]
    # A word that only one text has says more than one that several share.
    scores = [sum(1 / sum(word in own for own in owned) for word in found) for found in shared]
    if not max(scores):
        return _by_meaning(encoder, words, texts) if encoder else []
    best = [at for at, score in enumerate(scores) if score >= max(scores) - 1e-9]
    return [at for at in best if shared[at] == owned[at]] or best


def best_matches_lazily(words: str, texts: Sequence[str], load_encoder: LoadEncoder) -> list[int]:
    """As `best_matches`, but the encoder is loaded only if no text shares a word."""
    if not texts or not words.strip():
        return []
    return best_matches(words, texts) or best_matches(words, texts, load_encoder())


def _is_among(word: str, others: set[str]) -> bool:
    return word in others or any(
        min(len(word), len(other)) >= _SHORTEST_MISSPELT
        and word[0] == other[0]
        and not word[0].isdigit()
        and SequenceMatcher(None, word, other).ratio() >= _SAME_SPELLING
        for other in others
    )


def _by_meaning(encoder: Encoder, words: str, texts: Sequence[str]) -> list[int]:
    wanted = encoder.embed(words)
    ranked = sorted(((float(wanted @ encoder.embed(text)), at) for at, text in enumerate(texts)), reverse=True)
    (alike, best), runner_up = ranked[0], ranked[1][0] if len(ranked) > 1 else 0.0
    return [best] if alike >= _SAME_MEANING and alike - runner_up >= _CLEAR_LEAD else []
