"""Turns "next Friday" into a date that is still right next year, and finds when a temporary fact ends."""

import calendar
import re
from collections.abc import Callable
from datetime import date, timedelta

from nightdesk.language.dates import MONTH, NUMBERS, WEEKDAY

_WEEKDAYS, _MONTHS = WEEKDAY.split("|"), MONTH.split("|")
_NUMBERS = NUMBERS[1:13]
_COUNT = rf"(?P<count>\d{{1,2}}|an?|a couple of|{'|'.join(_NUMBERS)}) (?P<unit>day|week|month|year)s?"
_UNIT_DAYS = {"day": 1, "week": 7, "month": 30.44, "year": 365.25}
_SHIFT = {"last": -1, "this": 0, "next": 1}
_HAS_PREPOSITION = re.compile(r"\b(?:on|in|by|until|till|since|from|of|for|before|after|through|to|starting)\s$", re.I)
_HABIT = re.compile(r"\b(?:every|each|always|usually|weekly|from now on|moved to|now)\b|days\b", re.I)
_PAST = re.compile(
    r"\b(?:\w{2,}ed|was|were|had|got|went|took|ran|won|met|made|bought|sold|left|quit|began|came|did)\b", re.I
)
_FUTURE = re.compile(r"\b(?:will|\w+'ll|(?:i|we)'d|going to|starts?|due|flying|leaving|moving|until|till|by)\b", re.I)
_WRITTEN = rf"(?:(?P<day>\d{{1,2}})(?:st|nd|rd|th)? (?:of )?)?(?P<month>{MONTH})(?: (?P<late>\d{{1,2}})(?:st|nd|rd|th)?\b)?(?:,? (?P<year>20\d\d))?"


def spelled(day: date) -> str:
    return f"{day.day} {month_of(day)}"


def month_of(day: date) -> str:
    return f"{_MONTHS[day.month - 1].title()} {day.year}"


def absolute(text: str, today: date) -> str:
    """Habits ("on Fridays", "the last Friday of the month") and phrases that are not dates stay as they are."""
    rules: list[tuple[str, Callable[[re.Match[str]], tuple[str, str] | None]]] = [
        (r"(?:the )?day after tomorrow", lambda _: ("on", spelled(today + timedelta(2)))),
        (r"(?:the )?day before yesterday", lambda _: ("on", spelled(today - timedelta(2)))),
        (
            r"yesterday(?: (?:morning|afternoon|evening))?|(?<!the )last night",
            lambda _: ("on", spelled(today - timedelta(1))),
        ),
        (r"tomorrow(?: (?:morning|afternoon|evening))?", lambda _: ("on", spelled(today + timedelta(1)))),
        (r"today|tonight|this (?:morning|afternoon|evening)", lambda _: ("on", spelled(today))),
        (rf"for (?:the next|another) {_COUNT}", lambda m: ("", f"until {spelled(today + _span(m))}")),
        (rf"{_COUNT} ago", lambda m: _roughly(today - _span(m), m["unit"])),
        (
            rf"in {_COUNT}(?:' time)?",
            lambda m: _roughly(today + _span(m), m["unit"]) if not _PAST.search(text) else None,
        ),
        (
            r"(?<!the )(?<!my )(?P<which>last|this|next) (?P<unit>weekend|week|month|year)(?! of)",
            lambda m: _period(m, today),
        ),
        (rf"(?<!the )(?P<which>last|this|next) (?P<name>{WEEKDAY})(?! of)", lambda m: _weekday(m, text, today)),
        (
            rf"(?:(?<=\bon )|(?<=\bby )|(?<=until )|(?<=till ))(?P<which>)(?P<name>{WEEKDAY})(?!,? (?:\d|the \d|and|morning|evening|night))",
            lambda m: _weekday(m, text, today),
        ),
    ]
    for pattern, resolve in rules:
        for found in reversed(list(re.finditer(rf"\b(?:{pattern})\b(?!')", text, re.I))):
            if resolved := resolve(found):
                before = text[: found.start()]
                phrase = resolved[1] if _HAS_PREPOSITION.search(before) else " ".join(resolved).strip()
                text = before + phrase + text[found.end() :]
    return text


def last_day(text: str, today: date) -> date | None:
    """When a state that is said to hold only for a while ends. `text` has been through `absolute`."""
    if week := re.search(rf"\b(?:i'?m|i am|we're|we are)\b.*\bthe week of {_WRITTEN}", text, re.I):
        start = _written_day(week, today)
        return (
            start + timedelta(6)
            if start and re.search(r"\b(?:away|off|staying|working|visiting|covering|on|(?:in|at) [A-Z]\w+)\b", text)
            else None
        )
    until = re.search(r"\b(?:until|till|through)\b(?: the end of)?(?: the week of)? (.*)", text, re.I)
    if not until:
        return None
    if written := re.match(rf"(?:(?:{WEEKDAY}),? )?(?:the )?{_WRITTEN}", until[1], re.I):
        return _written_day(written, today)
    if until[1].lower().startswith("the month"):
        return _in_month(today.year, today.month, 31)
    if ordinal := re.match(r"the (\d{1,2})(?:st|nd|rd|th)\b", until[1]):
        return _in_month(today.year, today.month + (int(ordinal[1]) < today.day), int(ordinal[1]))
    return None


def _in_month(year: int, month: int, day: int) -> date:
    year, month = year + (month - 1) // 12, (month - 1) % 12 + 1
    return date(year, month, max(1, min(day, calendar.monthrange(year, month)[1])))


def _written_day(found: re.Match[str], today: date) -> date:
    month, day = _MONTHS.index(found["month"].lower()) + 1, int(found["day"] or found["late"] or 31)
    ending = _in_month(int(found["year"] or today.year), month, day)
    return ending if found["year"] or ending >= today else _in_month(today.year + 1, month, day)


def _span(found: re.Match[str]) -> timedelta:
    word = found["count"].lower()
    count = int(word) if word.isdigit() else _NUMBERS.index(word) + 1 if word in _NUMBERS else 1 + ("couple" in word)
    return timedelta(round(count * _UNIT_DAYS[found["unit"].lower()]))


def _roughly(day: date, unit: str) -> tuple[str, str]:
    exact = {"day": ("on", spelled(day)), "week": ("around", spelled(day)), "month": ("in", month_of(day))}
    return exact.get(unit.lower(), ("in", str(day.year)))


def _period(found: re.Match[str], today: date) -> tuple[str, str]:
    shift, unit = _SHIFT[found["which"].lower()], found["unit"].lower()
    monday = today - timedelta(today.weekday()) + timedelta(weeks=shift)
    if unit == "weekend":
        behind = shift == 0 and today.weekday() < 5 and _PAST.search(found.string)
        return "on", f"the weekend of {spelled(monday + timedelta(-2 if behind else 5))}"
    if unit == "week":
        return "in", f"the week of {spelled(monday)}"
    return "in", month_of(_in_month(today.year, today.month + shift, 1)) if unit == "month" else str(today.year + shift)


def _weekday(found: re.Match[str], text: str, today: date) -> tuple[str, str] | None:
    which, ahead = found["which"].lower(), (_WEEKDAYS.index(found["name"].lower()) - today.weekday()) % 7
    future, past = _FUTURE.search(text), _PAST.search(text)
    if not which and (_HABIT.search(text) or not (future or past)):
        return None
    if which == "last" or (which != "next" and past and not future):
        day = today - timedelta((7 - ahead) % 7 or 7 * (which == "last"))
    else:
        day = today + timedelta(ahead or 7 * (which != "this"))
    return "on", f"{found['name'].title()} {spelled(day)}"
