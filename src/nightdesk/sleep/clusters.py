"""Finds topics among memories, and the words that mark each one."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from nightdesk.embedding.encoder import Vector
from nightdesk.language.dates import is_calendar_word
from nightdesk.language.statements import statement_words, term_of, terms
from nightdesk.recall.specialists import centroid

BELONGS_FROM = 0.55
_NEIGHBOURS_FROM = 0.38
_MAX_TRIGGERS = 5
_EVERYDAY = terms(
    "like need want make give tell show help find write good best long many time week year month new old use know think "
    "remind thanks thank hello live work take keep try look first last next every today tomorrow morning night idea"
)


def clusters(vectors: Vector, smallest: int) -> Iterator[list[int]]:
    """Rows that lie around one centre, the densest first. No row is in two."""
    close = vectors @ vectors.T >= _NEIGHBOURS_FROM
    free = np.ones(len(vectors), bool)
    for seed in np.argsort(-close.sum(axis=1), kind="stable"):
        if free[seed] and (neighbours := close[seed] & free).sum() > smallest // 2:
            members = (vectors @ centroid(vectors[neighbours]) >= BELONGS_FROM) & free
            if members.sum() >= smallest:
                free &= ~members
                yield np.flatnonzero(members).tolist()


def marking_words(members: Sequence[str], everything: Sequence[str]) -> list[str]:
    """Words that many members hold and little else does, the commonest first. With none, it is no topic."""
    inside = Counter(term for text in members for term in terms(text))
    overall = Counter(term for text in everything for term in terms(text))
    spellings = {term_of(word): word.lower() for text in reversed(members) for word in statement_words(text)}
    marking = [
        term
        for term, count in sorted(inside.items(), key=lambda item: (-item[1], -len(item[0]), item[0]))
        if count >= max(2, len(members) / 3) and count >= 0.6 * overall[term] and term not in _EVERYDAY
    ]
    words = (spellings[term] for term in marking)
    return [word for word in words if word.isalpha() and len(word) > 2 and not is_calendar_word(word)][:_MAX_TRIGGERS]
