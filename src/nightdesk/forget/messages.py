"""Tells the part of a message that is to be forgotten from the other things that it says."""

import re
from collections.abc import Callable, Iterator

from nightdesk.language.languages import ENGLISH
from nightdesk.language.words import bare_words, content_words, has_any, stem, without_stop_words

# The stems of the part that goes, and of the rest. The rest is None if the message itself is no longer there.
Parts = tuple[list[str], list[str] | None]

_BREAK = re.compile(rf"(?<=[.!?])\s+|[;\n]|\b(?:{'|'.join(ENGLISH.lists['joining'])})\b", re.I)
_SHORTEST_CLAUSE = 3


def divide(message: str, about: str, has_it: Callable[[str], bool]) -> Parts:
    """If no clause has the very words, those that share a word with `about` go; failing that, all do."""
    clauses, wanted = list(_clauses(message)), content_words(about)
    going = [has_it(clause) for clause in clauses]
    if not any(going):
        going = [bool(wanted & content_words(clause)) for clause in clauses]
    its, rest, in_view = set(wanted), set[str](), False
    for clause, goes in zip(clauses, going, strict=True):
        # "She has lupus" goes on about whoever was last spoken of.
        goes = goes or not any(going) or (in_view and has_any(clause, "pointing_back"))
        (its if goes else rest).update(content_words(clause))
        in_view = goes or (in_view and (_opens_with(clause, "as_subject") or not content_words(clause)))
    return sorted(its), sorted(rest)


def is_about_the_rest(fact: str, parts: Parts) -> bool:
    """In doubt it is not: it may be what is forgotten, in other words."""
    words = [stem(word) for word in without_stop_words(fact, "light_in_requests")]
    its, rest = set(parts[0]), parts[1]
    if rest is None:
        return its.isdisjoint(words)
    only_its, only_rest = its.difference(rest), set(rest) - its
    return len(only_rest.intersection(words)) > len(only_its.intersection(words)) and words[0] not in only_its


def _clauses(message: str) -> Iterator[str]:
    """A comma parts two whole clauses, but not "Ana, my sister," or "Acme, a firm in Leeds"."""
    for stretch in _BREAK.split(message):
        clause, *pieces = stretch.split(",")
        for piece in pieces:
            is_whole = min(len(clause.split()), len(piece.split())) >= _SHORTEST_CLAUSE
            if is_whole and (_opens_with(piece, "about_oneself") or piece.split()[0].istitle()):
                yield clause
                clause = piece
            else:
                clause += f",{piece}"
        yield clause


def _opens_with(clause: str, list_name: str) -> bool:
    return not ENGLISH.words(list_name).isdisjoint(bare_words(clause)[:1])
