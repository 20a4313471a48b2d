"""Finds the owner's name in the ways that people introduce themselves."""

import re

from nightdesk.sleep.head.prediction import Head
from nightdesk.sleep.picking.clauses import is_hearsay

_WORD = r"(?!(?:and|but|so|from|i|im|my|here|by|btw|please|now|not|for|nice|speaking|though)\b)[^\W\d_]+(?:(?:-|'(?!s\b))[^\W\d_]+)*"
_NAME = rf"(?P<name>(?:(?:dr|mrs?|ms|prof)\.? )?{_WORD}(?: {_WORD}){{0,3}})"
_END = (
    r"(?=\s*(?:$|[^\w\s'-]|- )| (?:and|but|so|from|i|im|my|here|by the way|btw|please|now|not|for short|nice|though)\b)"
)
_GREETING = r"\b(?:hi|hiya|hello|hey|yo|howdy|morning|afternoon|evening|greetings)(?: there| again| \w+(?=,))?\W+"
_OPENING = rf"(?:^|[,;:!—-] |{_GREETING}|\b(?:and|but|so|btw|fyi|well|ok|oh|by the way) )"
_IS, _CALL, _GO_BY = "My name is {}", "Call me {}", "I go by {}"
# Each with the head's margin that a name needs when it has capitals, and when it has none.
_CERTAIN, _LIKELY, _POSSIBLE = (-9.0, -0.5), (-0.45, 0.0), (0.0, 0.3)
_WAYS = [
    (re.compile(pattern, re.I), wording, needed)
    for pattern, wording, needed in (
        (rf"(?:\bmy (?:first |full |real )?|{_OPENING}(?:the )?)name(?: is|'?s|:) {_NAME}{_END}", _IS, _CERTAIN),
        (rf"{_OPENING}i(?:'?m| am) (?:called|named) {_NAME}{_END}", _IS, _CERTAIN),
        (rf"{_OPENING}{_NAME}(?: is|'s) (?:the|my) name{_END}", _IS, _LIKELY),
        (rf"{_OPENING}(?:(?:you (?:can|may)|please|just|feel free to) )*(?:call me|address me as) {_NAME}{_END}", _CALL, _LIKELY),
        (rf"{_OPENING}(?:(?:\w+ ){{1,3}}calls? me|i (?:\w+ )?go by|i(?:'?m| am) known as|i (?:prefer|like) to be called) {_NAME}{_END}", _GO_BY, _LIKELY),
        (rf"{_OPENING}(?:i(?:'?m| am)|you(?:'re| are) (?:talking|speaking) (?:to|with)|introduce myself\W+) ?\b{_NAME}{_END}", _IS, _LIKELY),
        (rf"{_GREETING}(?:this is|it'?s) {_NAME}{_END}(?!, (?:my|our)\b)", _IS, _LIKELY),
        (rf"^(?:this is|it'?s) {_NAME}(?:,? (?:here|speaking|by the way|btw)\b|, your [\w ]+)", _IS, _LIKELY),
        (rf"(?:^|{_GREETING}){_NAME} (?:here|speaking){_END}", _IS, _POSSIBLE),
    )
]  # fmt: skip


def introductions(sentence: str, head: Head) -> tuple[list[str], str]:
    """The statements of the owner's name, and what is left of the sentence."""
    found = []
    for pattern, wording, (with_capitals, without) in _WAYS:
        match = pattern.search(sentence)
        if not match or _is_not_meant(sentence[: match.start("name")], sentence[match.end() :]):
            continue
        name = match["name"]
        capitals = name[0].isupper() and name.split()[-1][0].isupper() and not name.isupper()
        if head.is_a_name(name) < (with_capitals if capitals else without):
            continue
        found.append(wording.format(name if capitals else name.title()))
        sentence = ", ".join(filter(None, (sentence[: match.start()].strip(" ,"), _going_on(sentence[match.end() :]))))
    return found, sentence


def _is_not_meant(before: str, after: str) -> bool:
    supposed = re.search(
        r"\b(?:if|whether|that|say|saying|think|write|why|(?:don'?t|never|not) (?:\w+ )?call)\b", before, re.I
    )
    return (
        bool(supposed and not re.search(r"\b(?:remember|know|note|mention)\b", before, re.I))
        or is_hearsay(before)
        or after == "?"
    )


def _going_on(rest: str) -> str:
    """In "I'm Sam, a nurse" the rest needs its subject back."""
    rest = re.sub(r"^\W*(?:(?:and|here|please|for short|short for \w+)\b\W*)*", "", rest, flags=re.I)
    return f"I'm {rest}" if re.match(r"\d\d\b|(?:an?|from) ", rest) else rest
