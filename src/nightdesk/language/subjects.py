"""Finds what a message is about, loosely enough that two messages on one subject match."""

import re
from itertools import dropwhile, takewhile

from nightdesk.language.languages import ENGLISH
from nightdesk.language.words import base_word, stem, without_stop_words

_PHRASE = re.compile(rf"\b({'|'.join(ENGLISH.lists['determiners'])}) (?=((?:[^\W\d][\w'-]* ?){{1,4}}))", re.I)
_VERB = re.compile(r"\S+(?:ed|ly|[^s]s (?:an?|the|my|our|me))(?: |$)")
_NOT_THINGS = frozenset(
    word + ending for word in (*ENGLISH.weekdays, *ENGLISH.words("not_things")) for ending in ("", "s", "ing")
)


def subject_words(text: str) -> list[str]:
    """The words that could name a subject, in lower case and in order."""
    return [word for word in map(base_word, without_stop_words(text, "light_in_subjects")) if len(word) > 2]


def subject_stems(text: str) -> set[str]:
    """Stems cut shorter still, so that "print", "printers" and "printing" are one subject."""
    return {(root.removesuffix("er") if len(root) > 4 else root)[:7] for root in map(stem, subject_words(text))}


def subjects(text: str) -> list[tuple[str, str]]:
    """The things that it names, each as its "the" or "my" and up to two words: a rough stand-in for a parser."""
    found = []
    for match in _PHRASE.finditer(text.replace("’", "'")):
        run = list(dropwhile(lambda word: word.lower() in ENGLISH.words("epithets"), match[2].split()))
        if named := list(takewhile(_may_name, run[:2])):
            ends_in_verb = _VERB.match(" ".join(run[len(named) - 1 :]))
            found.append((match[1].lower(), " ".join(named[: 1 if ends_in_verb else 2])))
    return found


def _may_name(word: str) -> bool:
    return bool(subject_words(word)) and "'" not in word and word.lower() not in _NOT_THINGS
