"""Finds the days that a text speaks of: "in May", "last Tuesday", "3 June 2025"."""

import calendar
import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta

from nightdesk.language.dates import MONTHS, NUMBERS, SEASONS, WEEKDAYS

_MONTH = rf"(?P<month>{'|'.join(MONTHS)}|jan|feb|mar|apr|jun|jul|aug|sept?|oct|nov|dec)\b\.?"
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>(?:19|20)\d\d)\b"
_SEASON = rf"(?P<season>{'|'.join(SEASONS)})"
_COUNTS = {word: n for n, word in enumerate(NUMBERS[1:11], 1)}
_COUNTS |= {"a": 1, "a couple of": 2, "a few": 3}
_COUNT = rf"(?P<count>\d{{1,3}}|{'|'.join(_COUNTS)})"
_UNIT_DAYS = {"day": 1, "week": 7, "month": 30, "year": 365}
_NEAR = {"day before yesterday": -2, "yesterday": -1, "last night": -1, "tomorrow": 1, "day after tomorrow": 2}
_STEPS = {"last": -1, "past": -1, "next": 1, "coming": 1}
# Most texts name no time, and this one look spares them all the patterns.
_ANY = re.compile(
    rf"\d{{4}}|day|week|month|year|night|morrow|morning|noon|evening|{'|'.join(SEASONS)}|\b(?:{'|'.join(m[:3] for m in MONTHS)})"
)

_OTHER_YEARS = tuple(round(365.25 * years) for years in (-1, *range(1, 11)))
_OPEN_END = re.compile(r"(?<!day )(?<!week )(?<!weekend )(?<!month )\b(since|before)(?: the)? $")

Days = tuple[date, date]


@dataclass(frozen=True)
class Period:
    first: date
    last: date
    phrase: str
    earlier_by: tuple[int, ...] = ()  # days; it may also mean these, as "in May" may mean any year's


def _month(year: int, month: int, length: int = 1) -> Days:
    (year, month), (end_year, end_month) = (divmod(year * 12 + month - 1 + n, 12) for n in (0, length - 1))
    return date(year, month + 1, 1), date(end_year, end_month + 1, calendar.monthrange(end_year, end_month + 1)[1])


def _calendar(named: dict[str, str], today: date) -> Days:
    if "month" in named:
        given = named["month"]
        month = int(given) if given.isdigit() else [name[:3] for name in MONTHS].index(given[:3]) + 1
    elif "season" in named:
        month = SEASONS[named["season"]]
    else:
        return _month(int(named["year"]), 1, 12)
    year = int(named.get("year") or today.year - (month > today.month))
    if named.get("step") == "last" and month + 2 * ("season" in named) >= today.month and year == today.year:
        year -= 1
    elif named.get("step") == "next":
        year += 1
    if "day" in named:
        return (date(year, month, int(named["day"])),) * 2
    return _month(year, month, 3 if "season" in named else 1)


def _near(named: dict[str, str], today: date) -> Days:
    return (today + timedelta(_NEAR.get(named["near"], 0)),) * 2


def _weekday(named: dict[str, str], today: date) -> Days:
    ahead = (WEEKDAYS.index(named["weekday"]) - today.weekday()) % 7
    step = named.get("step")
    days = ahead or 7 if step in ("next", "coming") else ahead if step == "this" else ahead - 7
    return (today + timedelta(days),) * 2


def _unit(named: dict[str, str], today: date) -> Days:
    step, unit = _STEPS.get(named["step"], 0), named["unit"]
    if unit == "year":
        return _month(today.year + step, 1, 12)
    if unit == "month":
        return _month(today.year, today.month + step)
    monday = today + timedelta(7 * step - today.weekday())
    return monday + timedelta(5 * (unit == "weekend")), monday + timedelta(6)


def _counted(named: dict[str, str], today: date) -> Days:
    size = _UNIT_DAYS[named["unit"]]
    day = today - timedelta(size * (_COUNTS.get(named["count"]) or int(named["count"])))
    return (day - timedelta(size // 2), day + timedelta(size // 2)) if "ago" in named else (day, today)


_READERS: list[tuple[re.Pattern[str], Callable[[dict[str, str], date], Days]]] = [
    (re.compile(rf"\b{pattern}\b"), reader)
    for pattern, reader in (
        (rf"{_YEAR}-(?P<month>\d\d)(?:-(?P<day>\d\d))?", _calendar),
        (rf"{_DAY} ?(?:of )?{_MONTH}(?:,? ?{_YEAR})?", _calendar),
        (rf"{_MONTH} (?:the )?{_DAY}\b(?:,? ?{_YEAR})?", _calendar),
        (rf"(?:{_MONTH}|{_SEASON}),? (?:of )?{_YEAR}", _calendar),
        (
            rf"(?:(?P<step>in|of|during|from|last|next|this|early|late|mid)[ -]|(?<=since )|(?<=before ))(?:{_MONTH}|(?:the )?{_SEASON})",
            _calendar,
        ),
        (rf"(?P<near>{'|'.join(_NEAR)}|today|tonight|this (?:morning|afternoon|evening))", _near),
        (rf"(?P<step>last|past|next|coming|this|on) (?P<weekday>{'|'.join(WEEKDAYS)})", _weekday),
        (rf"{_COUNT} (?P<unit>day|week|month|year)s? (?P<ago>ago)", _counted),
        (rf"(?:last|past) {_COUNT} (?P<unit>day|week|month|year)s", _counted),
        (r"(?P<step>last|past|next|coming|this) (?P<unit>weekend|week|month|year)", _unit),
        (rf"(?:(?:in|of|during|from|early|late) |(?<=since )|(?<=before )){_YEAR}", _calendar),
    )
]


def find_period(text: str, today: date) -> Period | None:
    """The most exact period that the text names, seen from `today`."""
    text = text.lower()
    if not _ANY.search(text):
        return None
    for pattern, reader in _READERS:
        for found in pattern.finditer(text):
            named = {key: value for key, value in found.groupdict().items() if value}
            try:
                first, last = reader(named, today)
            except (ValueError, OverflowError):
                continue  # such as 31 June
            period, step = Period(first, last, found[0]), named.get("step")
            if edge := _OPEN_END.search(text, max(0, found.start() - 12), found.start()):
                return _open_ended(replace(period, phrase=edge[0] + found[0]), edge[1], today)
            if reader is _calendar and "year" not in named and step not in ("last", "next", "this"):
                return replace(period, earlier_by=_OTHER_YEARS)
            # On a Wednesday, "last Tuesday" may be yesterday or a week before it.
            this_week = reader is _weekday and step == "last" and first.weekday() < today.weekday()
            return replace(period, earlier_by=(7,)) if this_week else period
    return None


def _open_ended(period: Period, word: str, today: date) -> Period:
    if word == "since":
        return replace(period, last=max(today, period.last))
    return replace(period, first=date.min, last=period.first - timedelta(1))
