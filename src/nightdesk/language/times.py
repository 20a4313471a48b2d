"""Puts the words that tell a time into English, one by one, from the language's table."""

import re
from dataclasses import dataclass
from functools import cache

from nightdesk.language.languages import ENGLISH, Language
from nightdesk.language.words import bare_words

_TOKEN = re.compile(r"\d{1,2}[:h]\d\d\b|\d+(?:[./]\d+)*|[^\W\d_]+")
_DOUBT = "?"
_LONGEST_PHRASE = 4
_LEADING = frozenset("at in every next last this".split())
_UNITS = frozenset("minutes hours days weeks months o'clock".split())


@dataclass(frozen=True)
class EnglishTime:
    words: str
    complete: bool  # False if a number, or a word such as "half", was left out


def english_time(text: str, language: Language) -> EnglishTime:
    """ "Erinnere mich morgen um 9 an Oma" gives "tomorrow at 9"."""
    tokens, kept, complete = _TOKEN.findall(text.lower()), list[str](), True
    words = _word_for_word(tokens, language)
    for at, (word, in_digits) in enumerate(words):
        before = words[at - 1][0] if at else ""
        after = next((other for other, _ in words[at + 1 :] if other != " "), "")
        if word == _DOUBT:
            complete = False
        elif word[:1].isdigit():
            if before == "at" or ":" in word or after in _UNITS or after in ENGLISH.months:
                kept += [before, word] if before in _LEADING else [word]
            else:
                complete &= not in_digits  # a number in letters is often only an article
        elif word == "hours" and before[:1].isdigit() and kept[-2:-1] not in (["in"], ["every"]):
            kept[-1:] = kept[-1:] if kept[-2:-1] == ["at"] else ["at", *kept[-1:]]  # "9 heures" is a time of day
        elif word in _UNITS and not before[:1].isdigit():
            kept += [before, *["1"] * (before == "in"), word.removesuffix("s")] * (before in _LEADING - {"at"})
        elif word.strip() and word not in _LEADING:
            kept += [before, word] if before in _LEADING - {"at", "in"} else [word]
    return EnglishTime(" ".join(kept), complete)


def _word_for_word(tokens: list[str], language: Language) -> list[tuple[str, bool]]:
    """Each with whether it was written in digits. A stop word gives a space, and any other unknown word nothing."""
    table, found, at = _table(language), [], 0
    while at < len(tokens):
        size = next((n for n in range(_LONGEST_PHRASE, 1, -1) if " ".join(tokens[at : at + n]) in table), 1)
        said = " ".join(tokens[at : at + size])
        if said[0].isdigit():
            found.append((said.replace("h", ":"), True))
        else:
            found.append((table.get(said, " " * (said in language.stop_words)), False))
        at += size
    return found


@cache
def _table(language: Language) -> dict[str, str]:
    names = zip(language.weekdays + language.months, ENGLISH.weekdays + ENGLISH.months, strict=False)
    return {" ".join(bare_words(name)): english for name, english in names} | dict(language.times)
