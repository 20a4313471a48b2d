"""Splits text into words, and finds their stems and negations."""

import re
import threading
from functools import cache, lru_cache

from Stemmer import Stemmer

from nightdesk.language.languages import ENGLISH, Language

_ENDINGS = "|".join(ENGLISH.lists["contraction_endings"])
_WORD = re.compile(rf"\d+(?:[.:,]\d+)*|[^\W\d_]+(?:'(?:{_ENDINGS})\b)*", re.I)
_RUN = re.compile(r"[^\W_]+")
_STEMMING = threading.Lock()  # a Stemmer keeps state, and turns run in several threads


def split_words(text: str) -> list[str]:
    """In their order and spelling. "Don't", "7:30" and "2.5" are one word each."""
    return _WORD.findall(text.replace("’", "'"))


def bare_words(text: str) -> list[str]:
    """Runs of letters and digits in lower case, for looking up in a list. "It's" gives "it" and "s"."""
    return _RUN.findall(text.lower())


def has_any(text: str, list_name: str, language: Language = ENGLISH) -> bool:
    """Whether the text holds a word or phrase of that list, as whole words in any case."""
    said = f" {' '.join(bare_words(text))} "
    return any(f" {phrase} " in said for phrase in language.words(list_name))


def base_word(word: str) -> str:
    """In lower case, without an ending such as 's or 'll."""
    return word.casefold().partition("'")[0]


@cache
def _stemmer(algorithm: str) -> Stemmer:
    return Stemmer(algorithm)


@lru_cache(20_000)
def stem(word: str, language: Language = ENGLISH) -> str:
    """What a word shares with its plural and its tenses."""
    word = base_word(word)
    if not word.isalpha():
        return word
    with _STEMMING:
        return str(_stemmer(language.stemmer).stemWord(word))


def without_stop_words(text: str, light: str, language: Language = ENGLISH) -> list[str]:
    """The words in their order and spelling, less stop words, "isn't" and its like, and the list named `light`."""
    skipped = language.words(light)
    return [
        word
        for word in split_words(text)
        if (base := base_word(word)) not in language.stop_words
        and base not in skipped
        and not word.lower().endswith(language.negating_endings)
    ]


def content_words(text: str, language: Language = ENGLISH) -> set[str]:
    """The stems of the words that say what a text is about."""
    return {stem(word, language) for word in without_stop_words(text, "light_in_requests", language)}


def negations(text: str, language: Language = ENGLISH) -> int:
    """How many of its words negate."""
    words = split_words(text.lower())
    return sum(word in language.negations or word.endswith(language.negating_endings) for word in words)


def is_negated(text: str, language: Language = ENGLISH) -> bool:
    return negations(text, language) > 0
