"""What the owner's other languages add to a search: their stems and their stop words."""

from functools import cache, lru_cache

from Stemmer import Stemmer

from nightdesk.language.languages import ENGLISH, load
from nightdesk.language.search import fold, index_words
from nightdesk.language.words import stem


@lru_cache(50_000)
def other_stems(word: str, codes: tuple[str, ...]) -> tuple[str, ...]:
    """An index word's stem in each of these languages, marked so that it can match no plain word."""
    languages = [load(code) for code in codes if _has_a_stemmer(code)] if word.isalpha() else []
    # Twice, because an ending that has lost its accent comes off in two steps.
    return tuple(f"{language.code}0{stem(stem(word, language), language)}" for language in languages)


def other_stop_words(text: str, codes: tuple[str, ...]) -> frozenset[str]:
    """Those of the language that the text has most of. None for English text: "die" and "war" mean something there."""
    if not codes:
        return frozenset()
    words = set(index_words(text))
    likeliest = max(map(_stop_words, codes), key=lambda listed: len(words & listed))
    return likeliest if len(words & likeliest) > len(words & ENGLISH.stop_words) else frozenset()


@cache
def _stop_words(code: str) -> frozenset[str]:
    language = load(code)
    return frozenset(map(fold, language.stop_words | language.words("light_in_searches")))


@cache
def _has_a_stemmer(code: str) -> bool:
    try:
        Stemmer(load(code).stemmer)
    except KeyError:
        return False
    return True
