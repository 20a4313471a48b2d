"""Tells which language a text is in."""

from functools import cache
from typing import Any

from nightdesk.language.languages import ENGLISH, Language, codes, load
from nightdesk.language.words import base_word, split_words

_READ_CHARACTERS = 2000
_PLAINLY_ENGLISH = 0.3  # the share of stop words
_FEWEST_SIGNS = 2


def language_of(text: str) -> Language:
    """English, unless both the stop words and py3langid say otherwise. The library is slow to load, so it goes last."""
    text = text[:_READ_CHARACTERS]
    words = [base_word(word) for word in split_words(text)]
    english = [word for word in words if word in ENGLISH.stop_words]
    if len(set(english)) > 2 and len(english) >= _PLAINLY_ENGLISH * len(words):
        return ENGLISH
    # Single letters are as likely to be initials or variables.
    others = {word for word in words if len(word) > 1} - ENGLISH.stop_words - ENGLISH.negations
    signs = max(len(others & (language.stop_words | language.negations)) for language in _languages())
    if signs < _FEWEST_SIGNS or signs <= len(set(english)):
        return ENGLISH
    return load(_identifier().classify(text.encode(errors="replace").decode())[0])


@cache
def _languages() -> list[Language]:
    return [load(code) for code in codes()]


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE)
    identifier.set_languages(codes())
    return identifier
