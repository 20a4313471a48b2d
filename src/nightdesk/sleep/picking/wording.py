"""Makes a picked statement read as a sentence: no chatter around it, a subject, capitals and a full stop."""

import re

from nightdesk.language.dates import MONTH, WEEKDAY
from nightdesk.language.languages import ENGLISH
from nightdesk.sleep.change.cues import ended_things
from nightdesk.sleep.head.prediction import Head

_SPELLINGS = {"i": "I", "im": "I'm", "ive": "I've"} | {
    word.replace("'", ""): word for word in ("don't", "can't", "doesn't", "didn't", "isn't", "she's", "he's", "that's")
}
_ADVERBS = r"(?:(?:just|finally|recently|officially|also|really|absolutely|never|always) )*"


def without_chatter(text: str, head: Head) -> str:
    """Drops remarks at either end, as in "Long day, moved to Ghent, still no sofa". A list, a name or a figure stays."""

    def idle(part: str) -> bool:
        return not re.search(r"(?<=.)\b(?!I\b)[A-Z]|\d", part) and not ended_things(part) and head.is_a_remark(part)

    parts = text.split(", ")
    while len(parts) > 1 and parts[-1][:1].islower() and idle(parts[-1]):
        parts.pop()
    while len(parts) > 1 and idle(parts[0]) and " " in parts[0] and " " in parts[1]:
        parts.pop(0)
    return ", ".join(parts)


def written_out(text: str) -> str:
    text = re.sub(r"^note to self\W+(?=\w)", "", text, flags=re.I)
    text = text.lower() if text.isupper() and " " in text else text
    text = re.sub(
        r"(?<![\w.'/-])[a-z]+\b(?![./-]\w)", lambda word: _SPELLINGS.get(word[0], word[0]), _with_subject(text)
    )
    text = re.sub(
        rf"\b(?!may|march)(?:{WEEKDAY}|{MONTH})(?=s?\b)",
        lambda word: word[0].title(),
        re.sub(r" (?:btw|fyi|lol)\b", "", text),
    )
    first = text.split()[0]
    return f"{text[0].upper() if first[1:] == first[1:].lower() else text[0]}{text[1:]}."


def _with_subject(text: str) -> str:
    """People leave themselves out, as in a diary: "Passed my test", "Allergic to cats"."""
    for subject, openers in (("I", "diary_verbs"), ("I'm", "diary_states")):
        opening = rf"{_ADVERBS}(?:{'|'.join(sorted(ENGLISH.words(openers)))}) (?!(?:\w+ ){{0,2}}(?:is|are|was|were)\b)"
        if re.match(opening, text, re.I):
            return f"{subject} {text[0].lower()}{text[1:]}"
    return text
