"""Tells which language a text is in."""

from functools import cache, lru_cache
from typing import Any

from nightdesk.language.languages import ENGLISH, Language, codes, load
from nightdesk.language.words import base_word, split_words

_READ_CHARACTERS = 2000
_PLAINLY_ENGLISH = 0.3  # the share of stop words
_FEWEST_SIGNS = 2
# In py3langid's log odds. A few words fit many related languages, so a listed one need not be the likeliest.
_CLOSE, _CLOSE_SHARE = 3, 0.03
_STOP_WORD_WORTH = 2


def language_of(text: str) -> Language:
    """English, unless both the stop words and py3langid say otherwise. The library is slow to load, so it goes last."""
    text = text[:_READ_CHARACTERS]
    words = [base_word(word) for word in split_words(text)]
    if _is_plainly_english(words):
        return ENGLISH
    english = [word for word in words if word in ENGLISH.stop_words]
    # Single letters are as likely to be initials or variables.
    others = {word for word in words if len(word) > 1} - ENGLISH.stop_words - ENGLISH.negations
    signs = max(len(others & (language.stop_words | language.negations)) for language in _languages())
    if signs < _FEWEST_SIGNS or signs <= len(set(english)):
        return ENGLISH
    scores = _scores(text)
    return load(max(codes(), key=scores.__getitem__))


@lru_cache(256)
def languages_in(text: str, listed: tuple[str, ...]) -> tuple[str, ...]:
    """Which of English and the `listed` languages the text may be in, likeliest first. Empty if it is in another."""
    text = text[:_READ_CHARACTERS]
    words = [base_word(word) for word in split_words(text) if not word[0].isdigit()]
    if not listed or not words or _is_plainly_english(words):
        return (ENGLISH.code,)
    scores = _scores(text)
    best = max(scores.values())
    signs = {code: len(load(code).stop_words.intersection(words)) for code in (ENGLISH.code, *listed)}
    close = [code for code in signs if best - scores[code] <= _CLOSE + _CLOSE_SHARE * abs(best)]
    return tuple(sorted(close, key=lambda code: -scores[code] - _STOP_WORD_WORTH * signs[code]))


def other_language(text: str, listed: tuple[str, ...]) -> str | None:
    """The code of the listed language that the text is in, if that is not English."""
    return next((code for code in languages_in(text, listed)[:1] if code != ENGLISH.code), None)


def likeliest_language(text: str) -> str:
    """Among all that py3langid knows, so it takes a sentence or two."""
    text = text[:_READ_CHARACTERS]
    if _is_plainly_english([base_word(word) for word in split_words(text)]):
        return ENGLISH.code
    scores = _scores(text)
    return max(scores, key=scores.__getitem__)


def _is_plainly_english(words: list[str]) -> bool:
    english = [word for word in words if word in ENGLISH.stop_words]
    return len(set(english)) > 2 and len(english) >= _PLAINLY_ENGLISH * len(words)


def _scores(text: str) -> dict[str, float]:
    """A language with two scripts is ranked twice, and its better score counts."""
    return dict(reversed(_identifier().rank(text.encode(errors="replace").decode())))


@cache
def _languages() -> list[Language]:
    return [load(code) for code in codes()]


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    return LanguageIdentifier.from_model_file(MODEL_FILE)
