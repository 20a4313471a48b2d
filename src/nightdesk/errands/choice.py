"""Tells which errand a message is, with a head that training/errands/train.py makes."""

from functools import cache
from pathlib import Path

import numpy as np

from nightdesk.embedding.encoder import Encoder, Vector, unit
from nightdesk.embedding.head import Head
from nightdesk.embedding.wording import hashed_wording
from nightdesk.language.languages import Language, load
from nightdesk.language.words import bare_words, has_any, is_negated

HEAD_PATH = Path(__file__).with_name("choice.npz")
OTHER_LANGUAGES_HEAD = "errands"
TAKE_AWAY = ("cancel", "move", "pause", "list_remove", "list_done")  # these errands lose something
_NAMED, _NAMED_FIRST = 4, 8  # what a word for an errand adds to its log odds, inside a message and at its start
_WORDING_SLOTS = 16384
_END_CHARACTERS = 120
_OPENING_TOKENS = slice(1, 4)  # the tokenizer puts a mark of its own first


def two_ends(text: str) -> str:
    """The start and the end of a long message: a request comes before or after what is pasted."""
    if len(text := text.strip()) <= 2 * _END_CHARACTERS:
        return text
    return f"{text[:_END_CHARACTERS]} {text[-_END_CHARACTERS:]}"


def features(model: Encoder, text: str) -> Vector:
    """What the head sees of a message: its meaning, how it opens, what stands out in it, and its wording."""
    text = two_ends(text).rstrip(".!")
    tokens = model.tokens(text)[0]
    meaning = tokens.mean(axis=0)
    opening = tokens[_OPENING_TOKENS].mean(axis=0) - meaning
    peaks = tokens.max(axis=0) - meaning
    return np.concatenate([unit(meaning), 0.6 * unit(opening), 2 * unit(peaks), hashed_wording(text, _WORDING_SLOTS)])


@cache
def _head() -> Head:
    return Head.load(HEAD_PATH)


def likely_errands(encoder: Encoder | None, text: str) -> dict[str, float]:
    """Each errand's probability, likeliest first; "talk" is no errand. Empty if there is no embedding model."""
    if encoder is None:
        return {}
    scores = encoder.in_other_language(OTHER_LANGUAGES_HEAD, two_ends(text)) or _scores(encoder, text)
    if code := encoder.other_language(text):
        scores = _with_its_words(scores, two_ends(text), load(code))
    labels, odds = list(scores), np.exp(np.array(list(scores.values())) - max(scores.values()))
    return {labels[at]: float(odds[at] / odds.sum()) for at in np.argsort(-odds)}


def errands_named(text: str, language: Language) -> dict[str, int]:
    """The errands that the text has one of the language's words for, each with where that stands."""
    said = f" {' '.join(bare_words(text))} "
    return {errand: said.index(f" {start}") for start, errand in language.errands.items() if f" {start}" in said}


def _with_its_words(scores: dict[str, float], text: str, language: Language) -> dict[str, float]:
    """The head for other languages sees no wording. To it, "remind" is much like "remember", and "don't delete" like "delete"."""
    scores = dict(scores)
    for errand, at in errands_named(text, language).items():
        scores[errand] += _NAMED if at else _NAMED_FIRST
    if is_negated(text, language) or has_any(text, "qualifiers", language):
        scores["talk"] = max(scores["talk"], *(scores[errand] for errand in TAKE_AWAY))
        scores |= dict.fromkeys(TAKE_AWAY, min(scores.values()))
    return scores


def _scores(encoder: Encoder, text: str) -> dict[str, float]:
    [(weights, biases)] = _head().layers
    row = features(encoder, text)
    used = np.flatnonzero(row)  # the whole product would start threads, which are slow on a busy machine
    return dict(zip(_head().labels, (row[used] @ weights[used] + biases).tolist(), strict=True))
