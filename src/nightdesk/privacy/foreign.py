"""Tells text that the privacy head cannot read, however short. Stop words and py3langid both need a sentence."""

import re
import zlib
from functools import cache
from pathlib import Path

import numpy as np

from nightdesk.embedding.encoder import Encoder, Vector, unit
from nightdesk.embedding.head import Head
from nightdesk.privacy.disclosure import pieces_of

WEIGHTS = Path(__file__).with_name("foreign.npz")
FOREIGN = "foreign"
_WORD = re.compile(r"[^\W\d_]+")
_SLOTS = 8192
_READ_CHARACTERS = 600
_THRESHOLD = 0.5
# A lone word may be a name, and every further sentence is a further chance of a false alarm.
_CLEAR_THRESHOLD = 0.95
_PIECE_WORDS = 3
_STRANGE_SHARE = 0.25


def is_foreign(text: str, encoder: Encoder) -> bool:
    """Whether the text, or one of its sentences, is not English."""
    if not (words := _WORD.findall(text)):
        return False
    if _foreignness(text, encoder) >= (_THRESHOLD if len(words) > 1 else _CLEAR_THRESHOLD):
        return True
    suspects = (piece for piece in dict.fromkeys(pieces_of(text)) if piece != text and _is_strange(piece, encoder))
    return any(_foreignness(piece, encoder) >= _CLEAR_THRESHOLD for piece in suspects)


def features(text: str, encoder: Encoder) -> Vector:
    """Its embedding, its runs of letters, and how many of its words are common in English."""
    words = _WORD.findall(text[:_READ_CHARACTERS])
    return np.concatenate([encoder.embed(text), _letter_runs(words), _familiarity(words, encoder)], dtype=np.float32)


def _letter_runs(words: list[str]) -> Vector:
    """Hashed. Those of a capitalised word count less: it may be a name."""
    slots = np.zeros(_SLOTS, np.float32)
    for word in words:
        edged = f" {word.lower()} "
        for run in {edged, *(edged[at : at + size] for size in (2, 3, 4) for at in range(len(edged) - size + 1))}:
            slots[zlib.crc32(run.encode(errors="replace")) % _SLOTS] += 1 if word.islower() else 0.5
    return unit(slots)


def _familiarity(words: list[str], encoder: Encoder) -> Vector:
    """Words counted by whether they are known, lower case and long: as shares, and as counts up to three."""
    counts = np.zeros(8, np.float32)
    for word in words:
        counts[4 * encoder.knows(word) + 2 * word.islower() + (len(word) > 3)] += 1
    return np.concatenate([counts / max(len(words), 1), counts.clip(max=3) / 3])


def _is_strange(piece: str, encoder: Encoder) -> bool:
    """A quick look, which spares plain English a second embedding."""
    words = _WORD.findall(piece)
    return len(words) >= _PIECE_WORDS and sum(not encoder.knows(word) for word in words) >= _STRANGE_SHARE * len(words)


@cache
def _trained() -> Head:
    return Head.load(WEIGHTS)


def _foreignness(text: str, encoder: Encoder) -> float:
    return _trained().scores(features(text, encoder))[FOREIGN]
