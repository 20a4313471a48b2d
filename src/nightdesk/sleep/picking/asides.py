"""Facts that a request only brushes against: "a gift for my sister Ana", "as a vegetarian, ..."."""

import re

from nightdesk.language.dates import MONTH, WEEKDAY
from nightdesk.memory.vocabulary import CAR, COMPANION, COMPUTER, DIET, KIN, PET, PHONE, ROLE

NAME = rf"(?!(?:{WEEKDAY}|{MONTH}|i)\b)(?-i:(?:(?:Dr|Mr|Mrs|Ms|Prof)\.? )?[A-ZÀ-Þ][^\W\d_]+(?:[ -][A-ZÀ-Þ][^\W\d_]+)?)"
WHOSE = r"\b(?:my|our) (?P<who>(?:(?:new|line|family|little|big|older|younger|best|twin|\d+[ -]year[ -]old) )*"
_REST = r"(?P<rest>[^,.?!;()]+)"
_ASIDES = [
    (re.compile(pattern, re.I), wording)
    for pattern, wording in (
        (
            rf"{WHOSE}(?:{KIN}|{PET}|{ROLE}|{COMPANION})(?:,? {NAME})?),? \(?who(?P<verb>'s| \w+) {_REST}",
            "my {who}{verb} {rest}",
        ),
        (
            rf"{WHOSE}(?:{KIN}|{COMPANION}),? {NAME}),? (?:up |down |over |out )?in (?P<name>{NAME})",
            "my {who} is in {name}",
        ),
        (r"\bi(?:'?m| am) (?P<what>(?:\w+ly )?allergic to (?:(?!\b(?:so|as|and|but|too)\b)\w+ ?){1,2})", "I'm {what}"),
        *(
            (pattern, f"my {{who}} {verb} {{name}}")
            for who, verb in ((f"{KIN}|{PET}", "is called"), (f"{ROLE}|best friend|(?:flat|room|house)mate", "is"))
            for pattern in (
                rf"{WHOSE}(?:{who})),? \(?(?P<name>{NAME})",
                rf"(?P<name>{NAME})(?:, | \(){WHOSE}(?:{who}))(?:[,).?!]|$)",
            )
        ),
        (
            rf"\b(?:my|our|the(?= new)) (?P<what>(?:new )?(?:flat|apartment|house|office|job|gym)) (?P<at>in|at) (?P<name>{NAME})",
            "my {what} is {at} {name}",
        ),
        (r"\bmy (?P<what>(?:severe )?\w+ (?:allergy|intolerance))\b", "I have a {what}"),
        (
            rf"\b(?:my|our) (?P<what>(?:\d{{4}} )?(?:{CAR}|{PHONE}|{COMPUTER})\b(?: (?-i:[A-Z\d])\w*){{0,2}})",
            "I have a {what}",
        ),
        (
            rf"\b(?:my|our) (?!(?:{KIN}|\w+(?:ish|ese|an|ch))\b)(?P<what>(?=\w[a-z]){NAME})(?=[,.?!]|$| (?:is|has|keeps|needs|won't)\b)",
            "I have a {what}",
        ),
        (
            rf"(?:^|, )(?:as|being) (?P<what>an? (?:{DIET}|[\w -]{{3,30}}?))(?=,| (?:i|what|how|which|should|can)\b)(?!,? i (?:\w+ed|was|had|would|used)\b)(?<!result)(?<!rule)(?<!joke)",
            "I'm {what}",
        ),
    )
]


def asides(text: str) -> list[str]:
    """Statements made of the owner's words, with only a verb put in."""
    found, taken = [], set[int]()
    for pattern, wording in _ASIDES:
        for match in pattern.finditer(text):
            if taken.isdisjoint(span := range(*match.span())):
                taken.update(span)
                found.append(re.sub(r"\ba (?=[aeiouAEIOU])", "an ", wording.format(**match.groupdict())).strip())
    return found
