"""Comparisons of two texts' wording, with which code checks what a model proposes."""

import re
from itertools import groupby, pairwise

from nightdesk.language.languages import ENGLISH
from nightdesk.language.subjects import subject_stems
from nightdesk.language.words import bare_words, is_negated, split_words

_CLAUSE_END = re.compile(r"[.,;:!?\n]| but | and i | - ")
_NAME_OR_NUMBER = re.compile(r"(?<![.!?:\"] )(?<!^)(?<!\")\b[A-Z][a-z]{2,}\b|\b\d{2,}\b")


def grounded(claim: str, source: str) -> bool:
    """Whether `claim` speaks of something in `source`, and brings no name or figure of its own."""
    known = subject_stems(source) | subject_stems(" ".join(bare_words(source)))  # "250" is in "250,000"
    brought = subject_stems(" ".join(_NAME_OR_NUMBER.findall(claim)))
    return bool(subject_stems(claim) & known) and brought <= known


def parrots(claim: str, source: str) -> bool:
    """Whether `claim` only repeats `source`, as when a small model takes the owner's words for its own."""
    own, theirs = (set(pairwise(split_words(text.lower()))) for text in (claim, source))
    return len(own & theirs) >= 0.8 * len(own)


def contrary(first: str, second: str) -> bool:
    """Whether one asks for, or asserts, what the other rules out."""
    (for_first, against_first), (for_second, against_second) = _sides(first), _sides(second)
    if for_first & against_second or for_second & against_first:
        return True
    return any(_pole(for_first, pair) * _pole(for_second, pair) < 0 for pair in ENGLISH.opposites.items())


def _sides(text: str) -> tuple[set[str], set[str]]:
    """The stems of what it wants, and of what it rules out."""
    wanted: set[str] = set()
    unwanted: set[str] = set()
    for clause in _CLAUSE_END.split(text.lower()):
        before, after = _split_at_refusal(split_words(clause))
        wanted |= subject_stems(" ".join(before))
        # In "no emojis in emails" it is not emails that are ruled out.
        runs = groupby(after, ENGLISH.words("circumstances").__contains__)
        unwanted |= next(filter(None, (subject_stems(" ".join(run)) for _, run in runs)), set())
    return wanted - unwanted, unwanted - wanted


def _split_at_refusal(words: list[str]) -> tuple[list[str], list[str]]:
    for at, word in enumerate(words):
        if is_negated(word) or {word, " ".join(words[at : at + 2])} & ENGLISH.words("ruling_out"):
            return words[:at], words[at + 1 :]
    return words, []


def _pole(wanted: set[str], pair: tuple[str, str]) -> int:
    return bool(wanted & subject_stems(pair[0])) - bool(wanted & subject_stems(pair[1]))
