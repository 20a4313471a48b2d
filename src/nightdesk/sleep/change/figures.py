"""The days, times, dates and numbers in a statement, and putting new ones in their place."""

import re
from dataclasses import dataclass

from nightdesk.language.dates import MONTH, NUMBERS, WEEKDAY
from nightdesk.language.languages import ENGLISH
from nightdesk.language.statements import terms

_PARTS_OF_THE_DAY = "|".join(ENGLISH.lists["parts_of_the_day"])
_KINDS = {
    "date": rf"(?:\d\d?(?:st|nd|rd|th)? (?:of )?(?:{MONTH})|(?:{MONTH}) \d\d?(?:st|nd|rd|th)?\b|(?!may (?:be|have|not)\b)(?:{MONTH}))(?: \d{{4}})?|(?:(?<=in )|(?<=since ))(?:19|20)\d\d",
    "week": rf"(?:first|second|third|fourth|last)(?= (?:{WEEKDAY}) of)",
    "day": rf"(?:{WEEKDAY})s?",
    "part": rf"(?:{_PARTS_OF_THE_DAY})s?",
    "time": r"\d\d?(?:[:.]\d\d)? ?[ap]m|(?!1:1)\d\d?:\d\d|(?<=\bat )\d\d?(?![.,]\d| (?-i:[A-Z]))|noon",
    "number": rf"(?P<sign>[$£€])?\d+(?:[.,]\d+)*(?!:)(?:st|nd|rd|th|(?P<suffix>[a-z]+|%))?|{'|'.join(NUMBERS[1:])}",
}
_FIGURE = re.compile("|".join(rf"(?<![\w:-])(?P<{kind}>{form})(?![\w-])" for kind, form in _KINDS.items()), re.I)
_NEXT_WORD = re.compile(r" (?!years? old)(\w+)")


@dataclass(frozen=True)
class Figure:
    kind: str
    value: str  # the same however it is written
    unit: frozenset[str]  # what a number counts
    written: str
    start: int
    end: int


def figures_in(text: str) -> list[Figure]:
    return [_figure(found) for found in _FIGURE.finditer(text)]


def without_figures(text: str) -> str:
    return _FIGURE.sub(" ", text)


def _figure(found: re.Match[str]) -> Figure:
    kind, value, unit = str(found.lastgroup), found[0].lower(), frozenset[str]()
    if kind == "number":
        value = str(NUMBERS.index(value)) if value in NUMBERS else re.sub(r"[^\d.]", "", value)
        following = _NEXT_WORD.match(found.string, found.end())
        mark = found["sign"] or found["suffix"]
        unit = frozenset([mark.lower()]) if mark else terms(following[1] if following else "")
    elif kind == "time":
        value = re.sub(r"[:.]00| ?[ap]m", "", value).replace(".", ":")
    elif kind == "date":
        value = " ".join(sorted(re.findall(rf"\b\d\d?(?!\d)|{MONTH}", value))) or value
    return Figure(kind, value.removesuffix("s"), unit, found[0], *found.span())


def rivals(new: Figure, old: list[Figure]) -> list[Figure]:
    """The old figures whose place it could take. In "moved to 11" a bare number is a time."""
    alike = [one for one in old if one.kind == new.kind and (one.unit == new.unit or not (one.unit and new.unit))]
    if not alike and new.kind == "number" and not new.unit:
        return [one for one in old if one.kind == "time"]
    return [one for one in alike if one.unit == new.unit] or alike


def changes(new: list[Figure], old: list[Figure]) -> dict[Figure, Figure] | None:
    """Each old figure that has changed, with its successor. None if it is unclear which of several has."""
    found: dict[Figure, Figure] = {}
    for figure in new:
        before = rivals(figure, old)
        told = [other for other in new if rivals(other, old) == before]
        if not before or figure.value in {one.value for one in before}:
            continue
        named = [one for one in before if one.value in {other.value for other in told}]
        fresh = [other for other in told if other.value not in {one.value for one in before}]
        # Either the list is given anew, or the one that has moved is named.
        gone = [one for one in before if one not in named] if len(told) == len(before) else named or before
        if len(gone) != len(fresh):
            return None
        found |= zip(gone, fresh, strict=True)
    return found


def with_changes(text: str, changed: dict[Figure, Figure]) -> str:
    for old, new in sorted(changed.items(), key=lambda pair: -pair[0].start):
        written = new.written
        if old.kind in ("day", "part"):  # "every Tuesday" and "on Tuesdays" keep their number
            written = (new.value.title() if old.kind == "day" else new.value) + "s" * old.written.endswith("s")
        elif old.kind == "number" and written[0].isdigit() and written[-1].isdigit():
            written = re.sub(r"[\d.,]+", written, old.written) if old.unit and not old.written.isalpha() else written
        text = text[: old.start] + written + text[old.end :]
    return text
