"""Reads a text with the trained head, whole and piece by piece, for a disclosure."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from nightdesk.embedding.encoder import Encoder
from nightdesk.embedding.head import Head
from nightdesk.privacy.features import Landmarks, Spotter, has_subject_cue

WEIGHTS = Path(__file__).with_name("disclosure.npz")
LANDMARKS = Path(__file__).with_name("landmarks.npz")
SPOTTER = Path(__file__).with_name("spotter.npz")
PRIVATE = "private"
# Training moves the head so that this is the line for a whole message.
THRESHOLD = 0.5
# Every further piece is a further chance of a false alarm, so pieces must be clearer.
_PIECE_THRESHOLD = 0.8
_LONG_TEXT_THRESHOLD = 0.93
_LONG_TEXT_PIECES = 12
_CLEARLY_HARMLESS = 0.1
# A mix of harmless subjects resembles nothing harmless that is known, so one of its sentences must agree.
_HINT = 0.3
_DOUBT = 1.0
_MESSAGE_WORDS = 50
_PASSAGE_WORDS = 120
# Long text scores higher, whether private or not. The odds that a passage needs grow with the number of passages.
_PASSAGE_ODDS = 3
_PIECE_WORDS = 32
_SENTENCE_END = re.compile(r"(?<=[.!?;])\s+|\n")
_WORD = re.compile(r"[^\W\d_]{2,}")
_TOKEN = re.compile(r"\S{1,24}")


@cache
def _trained() -> tuple[Head, Landmarks, Spotter]:
    return Head.load(WEIGHTS), Landmarks.load(LANDMARKS), Spotter.load(SPOTTER)


@dataclass(frozen=True, order=True)
class Reading:
    margin: float  # how far the score lies above its line, in log odds
    nearest: str = ""

    @property
    def subject(self) -> str | None:
        """What the text discloses (a label of the head), or None."""
        return self.nearest if self.margin >= 0 else None

    @property
    def unsure(self) -> bool:
        return abs(self.margin) < _DOUBT


def read(text: str, encoder: Encoder) -> Reading:
    """The most private of the readings of a text. It stops at the first that leaves no doubt."""
    worst = Reading(-math.inf)
    for reading in _readings(text, encoder) if _WORD.search(text) else ():
        if (worst := max(worst, reading)).margin >= _DOUBT:
            break
    return worst


def _readings(text: str, encoder: Encoder) -> Iterator[Reading]:
    pieces = list(dict.fromkeys(pieces_of(text)))
    if len(text.split()) <= _MESSAGE_WORDS and len(text) <= _MESSAGE_WORDS * 10:
        whole = _read(text, encoder, THRESHOLD)
        if len(pieces) == 1:
            yield whole
            return
        if whole.subject:
            hint = max(_read(piece, encoder, _HINT).margin for piece in pieces)
            yield Reading(min(whole.margin, hint), whole.nearest)
            return
        yield whole
        if whole.margin < _log_odds(_CLEARLY_HARMLESS):
            pieces = [piece for piece in pieces if has_subject_cue(piece)]
    else:
        # A letter or a CV can be private as a whole while none of its sentences is.
        passages = list(dict.fromkeys(_stretches(text, _PASSAGE_WORDS)))
        odds = _PASSAGE_ODDS * len(passages)
        line = odds / (odds + 1)
        yield from (_read(passage, encoder, line) for passage in passages)
    threshold = _LONG_TEXT_THRESHOLD if len(pieces) > _LONG_TEXT_PIECES else _PIECE_THRESHOLD
    yield from (_read(piece, encoder, threshold) for piece in pieces if len(_WORD.findall(piece)) > 1)


def _log_odds(share: float) -> float:
    return math.log(max(share, 1e-9) / max(1 - share, 1e-9))


def clear_subject_of(piece: str, encoder: Encoder, threshold: float = _PIECE_THRESHOLD) -> str | None:
    """The same for a sentence or heading that is read without its context."""
    if len(_WORD.findall(piece)) < 2:
        return None
    return _read(piece, encoder, threshold).subject


def _read(text: str, encoder: Encoder, line: float) -> Reading:
    head, landmarks, spotter = _trained()
    seen = landmarks.features(text, encoder.embed(text)), spotter.pooled(encoder.tokens(text)[0])
    scores = head.scores(np.concatenate(seen))
    return Reading(_log_odds(scores.pop(PRIVATE)) - _log_odds(line), max(scores, key=scores.__getitem__))


def pieces_of(text: str) -> Iterator[str]:
    """Sentences; a long one in overlapping stretches, so that no part of it is drowned by the rest."""
    for sentence in _SENTENCE_END.split(text):
        yield from _stretches(sentence, _PIECE_WORDS)


def _stretches(text: str, size: int) -> Iterator[str]:
    words, step = _TOKEN.findall(text), size // 2
    for start in range(0, max(len(words) - step, bool(words)), step):
        yield " ".join(words[start : start + size])
