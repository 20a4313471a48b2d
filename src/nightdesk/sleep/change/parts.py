"""Cuts a fact into the things that it says, so that one of them can be retired alone."""

import re

from nightdesk.language.languages import ENGLISH
from nightdesk.language.statements import term_of, terms
from nightdesk.memory.vocabulary import COMPANION, KIN, PET
from nightdesk.sleep.change.figures import figures_in

SOMEONE = rf"(?:{KIN}|{COMPANION}|{PET})s?"
_PREPOSITION = "|".join(ENGLISH.lists["prepositions"])
_VERB = rf"(?:{'|'.join(ENGLISH.lists['plain_verbs'])})(?:e?s)?"
_NAME = r"(?-i:[A-ZÀ-Þ][\w'&-]*)"
_JOINT = re.compile(r"(?<!\b[A-Z][a-z])(?<!Mrs)[.;] |,? (?:and|but) |, (?=(?:I|[Ww]e|[Mm]y|[Oo]ur)\b)")
_OWN_SUBJECT = re.compile(rf"(?:i|we)(?:'\w+| \w+)|(?:my|our) (?:[\w'-]+ ){{1,3}}?{_VERB}\b|{_NAME} {_VERB}\b", re.I)
_SUBJECT = re.compile(rf"(?:i|we)\b|(?:my|our) (?:\w+ )?{SOMEONE}(?: {_NAME})?|{_NAME}(?= {_VERB}\b)", re.I)
_LIST_OPENING = re.compile(
    rf"(?:{_SUBJECT.pattern})(?:(?:'m|'re| am| are| is)(?: \w+ing| \w+(?= (?:to|of)\b))?| \w+)(?: (?:{_PREPOSITION})\b)? ",
    re.I,
)
_COMPANY = re.compile(rf",? (?:together )?with (?:[\w-]+ ){{0,3}}?{SOMEONE}\b.*|,? with {_NAME}.*", re.I)
_DWELLING = re.compile(rf"(.*?\b(?:lives?|living|shares? an? \w+))\b(.*?)(?:{_COMPANY.pattern})", re.I)
_TRADE = re.compile(
    r"(.*?(?:'m|\bam|\bis|\bworks? as) an? [\w -]+?)(?: (?:at|for|with|living|based) .*)?|(.*?\bworks?) (?:at|for) .*?( as an? [\w -]+)",
    re.I,
)
_INTRODUCED = re.compile(rf"\b((?:my|our) (?:\w+ )??({SOMEONE})),? ({_NAME})", re.I)


def parts_of(text: str) -> list[str]:
    """Each is a sentence. "I live in Tartu and work at Veriko" has two, and what cannot be cut safely has one."""
    text = text.rstrip(".!")
    pieces, parts = _JOINT.split(text), list[str]()
    for joint, piece in zip(["", *_JOINT.findall(text)], pieces, strict=True):
        if parts and not (alone := _standing_alone(piece, joint, parts[-1])):
            parts[-1] += joint + piece
        else:
            parts.append(alone if parts else piece)
    return [_sentence(part) for part in parts]


def _standing_alone(piece: str, joint: str, before: str) -> str:
    if re.match(r"(?:it|its|that|this|he|she|they)\b", piece, re.I) or _INTRODUCED.fullmatch(before):
        return ""
    if _OWN_SUBJECT.match(piece):
        return "" if _SUBJECT.fullmatch(before) else piece  # "Noor and I" is one subject
    if joint[0] in ".;" or not (subject := _SUBJECT.match(before)):
        return ""
    if re.match(rf"{_VERB} \w", piece):
        return f"{subject[0]} {piece}"
    if not (opening := _LIST_OPENING.match(before)) or "and" not in joint:
        return ""
    first = before[opening.end() :]
    inside = [re.findall(rf"\b(?:{_PREPOSITION})\b", item) for item in (first, piece)]
    one_thing = (first[0].isupper() and piece[:1].isupper()) or "," in first or figures_in(piece)
    return "" if one_thing or inside[0] not in ([], inside[1]) else opening[0] + piece


def apart_from_the_place(text: str, slot: str) -> str | None:
    """Whom one lives with, or what one works as: that outlasts a move or a new employer."""
    text = text.rstrip(".")
    if slot == "home" and (found := _DWELLING.fullmatch(text)):
        company = text[found.end(2) :].lstrip(",")
        return _sentence(found[1] + re.sub(rf" (?:in|at|on|near|outside) (?:an? |the |{_NAME}).*", "", company))
    if (slot == "employer" or re.search(r"\w (?:living|based) ", text)) and (found := _TRADE.fullmatch(text)):
        return _sentence(found[1] or found[2] + found[3])
    return None


def apart_from_the_company(text: str) -> str | None:
    """Where one lives, without whom with."""
    found = _DWELLING.fullmatch(text.rstrip("."))
    return _sentence(found[1] + found[2]) if found and terms(found[2]) else None


def introductions(text: str, told: frozenset[str]) -> list[str]:
    """ "Tom is my brother", for each person whom the text introduces and the terms in `told` do not."""
    return [
        _sentence(f"{name.removesuffix(chr(39) + 's')} is {who[0].lower()}{who[1:]}")
        for who, relation, name in _INTRODUCED.findall(text)
        if terms(name) and not terms(name) | {term_of(relation)} <= told
    ]


def _sentence(text: str) -> str:
    return f"{text[:1].upper()}{text[1:]}."
