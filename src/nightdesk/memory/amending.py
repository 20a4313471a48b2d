"""Applies a correction to a fact, so that whatever else the fact says is kept."""

import re
from difflib import SequenceMatcher
from itertools import takewhile

from nightdesk.language.text import sentences
from nightdesk.language.words import content_words

# Saying a thing anew may drop this many more words than it brings.
_SLACK = 1


def amended(fact: str, wrong: str, right: str) -> str | None:
    """`wrong` quotes the fact or a part of it, and `right` restates either. None if more than that would be lost."""
    wrong, right = wrong.strip().rstrip("."), right.strip()
    at = fact.casefold().find(wrong.casefold()) if wrong else -1
    rest = fact[:at] + fact[at + len(wrong) :]
    if at >= 0 and content_words(rest) and not content_words(rest) & content_words(right):
        part = _restated(wrong, right.rstrip("."))
        return None if part is None else fact[:at] + part + fact[at + len(wrong) :]
    if len(parts := sentences(fact)) == 1 or all(content_words(part) & content_words(right) for part in parts):
        return _restated(fact, right)
    named = content_words(right) | (content_words(wrong) if content_words(rest) else set())
    part = max(parts, key=lambda part: (len(content_words(part) & named), _alike(part, right)))
    if (restated := _restated(part, right)) is None:
        return None
    return fact.replace(part, restated.rstrip(".") + "." * part.endswith("."), 1)


def _alike(one: str, other: str) -> float:
    return SequenceMatcher(None, one.casefold(), other.casefold()).ratio()


def _restated(old: str, new: str) -> str | None:
    lost, gained = content_words(old) - content_words(new), content_words(new) - content_words(old)
    lost_values = [word for word in _words(old)[1:] if _is_value(word[0]) and content_words(word[0]) & lost]
    gained_values = [word for word in _words(new) if _is_value(word[0]) and content_words(word[0]) & gained]
    if len(lost) <= len(gained) + _SLACK and (not gained_values or len(lost_values) <= len(gained_values) + _SLACK):
        return new
    return _with_value_swapped(old, new, gained)


def _words(text: str) -> list[re.Match[str]]:
    return list(re.finditer(r"\w+(?:[-'’:]\w+)*", text))


def _is_value(word: str) -> bool:
    return word[0].isdigit() or (word[0].isupper() and len(word) > 1)


def _with_value_swapped(old: str, new: str, gained: set[str]) -> str | None:
    """Puts the new name or number where the old one stood: after the word that leads up to it in both."""
    new_words, old_words = _words(new), _words(old)
    start = next((at for at, word in enumerate(new_words) if _is_value(word[0]) and content_words(word[0]) & gained), 0)
    if not start:
        return None
    value = _value_at(new, new_words, start)
    places = [
        span
        for at in range(1, len(old_words))
        if old_words[at - 1][0].casefold() == new_words[start - 1][0].casefold() and _is_value(old_words[at][0])
        for span in [_value_at(old, old_words, at)]
    ]
    if len(places) != 1:
        return None
    return old[: places[0].start] + new[value] + old[places[0].stop :]


def _value_at(text: str, words: list[re.Match[str]], start: int) -> slice:
    """The run of names and numbers from this word on, up to any punctuation."""
    run = list(
        takewhile(
            lambda at: (
                _is_value(words[at][0]) and (at == start or text[words[at - 1].end() : words[at].start()] == " ")
            ),
            range(start, len(words)),
        )
    )
    return slice(words[start].start(), words[run[-1]].end())
