"""Finds the languages of a body of notes, which their owner may want to list."""

from collections import Counter
from collections.abc import Sequence

from nightdesk.language.detection import likeliest_language

_FEWEST_CHARACTERS = 40
_MOST_READ = 300
_FEWEST_TEXTS, _LEAST_SHARE = 2, 0.1


def languages_of_many(texts: Sequence[str]) -> list[str]:
    """The codes of those in which a fair share is written, the commonest first."""
    telling = [text for text in texts if len(text.encode(errors="replace")) >= _FEWEST_CHARACTERS]
    sample = telling[:: 1 + len(telling) // _MOST_READ]
    counts = Counter(map(likeliest_language, sample)).most_common()
    return [code for code, count in counts if count >= max(_FEWEST_TEXTS, _LEAST_SHARE * len(sample))]
