"""Reads whether a fact bears on a request: it changes what is good advice there, or is about someone named in it.

An allergy and a recipe are far apart as embeddings. So a head reads in which areas of life a request asks for advice,
and in which a fact sets limits.
"""

from collections.abc import Collection
from functools import cache, lru_cache
from itertools import zip_longest
from pathlib import Path

from nightdesk.embedding.encoder import Encoder, Vector
from nightdesk.embedding.head import Head
from nightdesk.language.languages import ENGLISH
from nightdesk.language.words import base_word, split_words

HEAD_PATH = Path(__file__).with_name("bearing.npz")
AREAS = ("food", "medicine", "exertion", "travel", "money", "work", "family", "home")
SWALLOWED = ("food", "medicine")  # where advice that ignores a fact does the quickest harm
NAME = "name"
_LIKELY = 0.5
_SAME_SUBJECT = 0.45


@cache
def _head() -> Head:
    return Head.load(HEAD_PATH)


@lru_cache(512)
def _read(encoder: Encoder, text: str) -> tuple[Vector, frozenset[str]]:
    vector = encoder.embed(text)
    return vector, frozenset(label for label, score in _head().scores(vector).items() if score >= _LIKELY)


def _asks(encoder: Encoder, request: str) -> list[str]:
    """The ask stands at one end of a long message; the middle is the material."""
    pieces, lines = encoder.pieces(request), request.strip().splitlines()
    return list(dict.fromkeys([pieces[0], pieces[-1], *lines[:1], *lines[-1:]]))


def limits(encoder: Encoder, fact: str, request: str, areas: Collection[str] = AREAS) -> bool:
    """Whether the fact sets limits in one of these areas, and the request asks for advice there."""
    asked = {area for ask in _asks(encoder, request) for area in areas if f"asks {area}" in _read(encoder, ask)[1]}
    return any(f"limits {area}" in _read(encoder, fact)[1] for area in asked)


def shares_a_subject(encoder: Encoder, fact: str, request: str) -> bool:
    vector = _read(encoder, fact)[0]
    return any(float(vector @ _read(encoder, ask)[0]) >= _SAME_SUBJECT for ask in _asks(encoder, request))


def shares_a_person(encoder: Encoder, fact: str, request: str) -> bool:
    """The request may have the name in lower case. With a surname that the fact lacks, it is someone else's."""
    told, words = split_words(fact), split_words(request)
    known = set(map(base_word, told))
    capitals = {base_word(word) for word in told if word[0].isupper()} - ENGLISH.stop_words

    def is_a_surname(word: str) -> bool:
        return word.istitle() and base_word(word) not in known and base_word(word) not in ENGLISH.stop_words

    return any(
        base_word(word) in capitals
        and not (is_a_surname(following) and f"{word} {following}" in request)
        and NAME in _read(encoder, base_word(word))[1]
        for word, following in zip_longest(words, words[1:], fillvalue="")
    )


def bears_on(encoder: Encoder, fact: str, request: str) -> bool:
    return any(test(encoder, fact, request) for test in (limits, shares_a_subject, shares_a_person))
