"""The words that carry a statement's meaning, so that code can compare two statements."""

import re
from functools import lru_cache

from nightdesk.language.dates import is_calendar_word
from nightdesk.language.languages import ENGLISH
from nightdesk.language.text import plain
from nightdesk.language.words import base_word, stem, without_stop_words

_FIRST_WORD = re.compile(r"(?:^|[.!?] )\W*\w+")
_WORD_OR_SIGN = re.compile(r"\w+|[^\w\s.,']")


def statement_words(text: str) -> list[str]:
    """In their order and spelling."""
    return without_stop_words(text, "light_in_statements")


def term_of(word: str) -> str:
    """Its stem, or that of its synonym: "boss" and "managers" are one term."""
    return stem(ENGLISH.synonyms.get(base_word(word), word))


@lru_cache(maxsize=4096)
def terms(text: str) -> frozenset[str]:
    return frozenset(map(term_of, statement_words(text)))


def names(text: str) -> frozenset[str]:
    """Words with a capital that does not merely open a sentence; days, months and titles are left out."""
    words = statement_words(_FIRST_WORD.sub(" ", plain(text)))
    found = (word for word in words if word != word.lower() and not is_calendar_word(word))
    return frozenset(map(term_of, found)).difference(map(term_of, ENGLISH.words("titles")))


def adds_only_grammar(rewritten: str, *originals: str) -> bool:
    """Whether a rewording keeps to the originals' words and signs, so that no tense, person or hedge has changed."""
    before, after = (set(_WORD_OR_SIGN.findall(plain(text).lower())) for text in (" ".join(originals), rewritten))
    return after - before <= ENGLISH.words("grammar") and before - after <= ENGLISH.words("grammar", "padding")
