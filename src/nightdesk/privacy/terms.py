"""Finds the names and words of `privacy.terms` in a text."""

import re
import unicodedata
from functools import lru_cache

from nightdesk.privacy.patterns import plain


def holds_a_term(terms: tuple[str, ...], text: str) -> bool:
    return bool(terms and _any_of(terms).search(_folded(text)))


def _folded(text: str) -> str:
    """Without case and accents."""
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text.casefold()))


@lru_cache(4)
def _any_of(terms: tuple[str, ...]) -> re.Pattern[str]:
    """Whole words, however they are joined, with a plural ending or none."""
    spelled = (r"[\s_-]*".join(map(re.escape, re.split(r"[\s_-]+", _folded(plain(term)).strip()))) for term in terms)
    return re.compile(rf"(?<![a-z])(?:{'|'.join(spelled)})(?:e?s)?(?![a-z])")
