"""Text to the words of the search index: accents folded, identifiers split, unspaced scripts cut into pairs."""

import re
import unicodedata
from functools import lru_cache

from nightdesk.language.languages import ENGLISH

SEARCH_STOP_WORDS = ENGLISH.stop_words | ENGLISH.words("light_in_searches")
_UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff"
_LETTER = rf"(?:[^\W{_UNSPACED}]|[\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff])"
_TOKEN = re.compile(
    rf"([{_UNSPACED}]+)|({_LETTER}+(?:(?:\+\+|(?<=\b[CcFf])#)(?!\w))?)|([\u2600-\u27bf\U0001f300-\U0001faff])"
)
_PARTS = re.compile(r"_+|(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ACCENTS = re.compile("[\u0300-\u036f\u0591-\u05c7\u064b-\u065f]")
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i", "+": "plus", "#": "sharp", "_": ""}
)
_LONGEST = 64


def fold(text: str) -> str:
    """Without case and accents."""
    return _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold())).translate(_PLAIN)


@lru_cache(50_000)
def _forms(token: str) -> tuple[str, ...]:
    forms = dict.fromkeys(fold(part)[:_LONGEST] for part in (token, *_PARTS.split(token)))
    return tuple(ENGLISH.forms.get(form, form) for form in forms if form)


def index_words(text: str, singles: bool = False) -> list[str]:
    """With `singles`, as for the index, unspaced scripts give each character too."""
    found: list[str] = []
    for run, token, symbol in _TOKEN.findall(unicodedata.normalize("NFKC", text)):
        if run:
            found += [run[at : at + 2] for at in range(len(run) - 1)]
            found += run if singles or len(run) == 1 else ()
        else:
            found += _forms(token) if token else (symbol,)
    return found


def search_words(text: str) -> list[str]:
    """Each index word that is worth searching for, once. The index stems them itself."""
    return [word for word in dict.fromkeys(index_words(text)) if word not in SEARCH_STOP_WORDS]
