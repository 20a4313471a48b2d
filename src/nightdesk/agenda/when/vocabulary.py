"""English words for numbers, days, months and lengths of time, as patterns with their readers."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from nightdesk.language.dates import MONTHS, NUMBERS, ORDINALS, TENS, WEEKDAYS

VALUES = (
    {word: value for value, word in enumerate(NUMBERS)}
    | {word: 10 * value for value, word in enumerate(TENS, 2)}
    | {word: value for value, word in enumerate(ORDINALS, 1)}
    | {"thirtieth": 30, "oh": 0, "o": 0}
)


def either(words: Iterable[str]) -> str:
    return "(?:" + "|".join(sorted(words, key=len, reverse=True)) + ")"


DIGIT_WORD = either(NUMBERS[1:10])
NUMBER_WORD = rf"(?:{either(TENS)}(?:[ -]{DIGIT_WORD})?|{either(NUMBERS[1:])})\b"
NUMBER = rf"(?:\d{{1,4}}(?!\d)|{NUMBER_WORD})"
ORDINAL = rf"(?:\d\d?(?:st|nd|rd|th)|(?:twenty|thirty)[ -]{either(ORDINALS[:9])}|thirtieth|{either(ORDINALS)})\b"
DAY_STEM = rf"(?:{'|'.join(WEEKDAYS)}|mon|tues?|weds?|thurs?|thu|fri|sat|sun)"
WEEKDAY = rf"{DAY_STEM}\b\.?"
MONTH = rf"{either([*MONTHS, *(name[:3] for name in MONTHS), 'sept'])}\b\.?"
AND = r"(?:\s*,\s*(?:and |& )?| and |\s*[&/+]\s*)"
THROUGH = r"(?:\s*[-–—]\s*| (?:to|through|thru|till|until) )"
WORKING = r"(?:working|business|work|week)[ -]?"
UNIT = (
    rf"(?:seconds?|secs?|minutes?|mins?|hours?|hrs?|{WORKING}days?|days?|weeks?|wks?|fortnights?|months?|years?|yrs?)"
)
FRACTION = r"(?:(?:a |one )?half|(?:a |one )?quarter|three[ -]quarters|(?:a )?(?:[½¼¾]|1/[24]|3/4))"
AMOUNT = rf"(?:\d{{1,4}}(?:\.\d+|,\d\d?(?!\d)|\s?[½¼¾]| 1/[24]| 3/4)|{NUMBER}|(?:a )?couple(?: of)?|an?\b)"
STRETCH = (
    rf"(?:(?:an? )?{FRACTION}(?: of)?(?: an?)?[ -]{UNIT}\b"
    rf"|{AMOUNT}(?: and {FRACTION})?(?: more)?[ -]?{UNIT}\b(?: and {FRACTION}(?! (?:an? |of |past )))?"
    r"|\d{1,4}(?:\.\d+)? ?[smhdw](?![a-z]))"
)
LENGTH = rf"{STRETCH}(?:(?:,? and |,? ?){STRETCH})*(?:(?<=h)\d\d\b|(?:(?<=hour)|(?<=hours)|(?<=hr)|(?<=hrs)) (?:and )?{NUMBER}(?= to |,|$))?"


def number(text: str) -> int:
    if digits := re.match(r"\d+", text):
        return int(digits[0])
    return sum(VALUES[word] for word in re.split(r"[ -]", text))


def year(text: str) -> int:
    """Of 2028, '28, "twenty twenty-eight" or "two thousand and twenty-eight"."""
    return 2000 + number(re.sub(r"^(?:two thousand(?: and)? |twenty[ -]|['’])", "", text)) % 100


def weekday(text: str) -> int:
    return [name[:3] for name in WEEKDAYS].index(text[:3])


def month(text: str) -> int:
    return [name[:3] for name in MONTHS].index(text[:3]) + 1


def weekdays(text: str) -> frozenset[int]:
    """Every day that a list such as `mon-wed, fri and weekends` names. Monday is 0."""
    days = {weekday(name) for name in re.findall(rf"\b{DAY_STEM}(?=s?\b)", text)}
    for first, last in re.findall(rf"\b({DAY_STEM})s?\.?{THROUGH}({DAY_STEM})", text):
        days |= {(weekday(first) + step) % 7 for step in range((weekday(last) - weekday(first)) % 7)}
    if re.search(rf"{WORKING}day|weeknight|work ?week|during the week\b", text):
        days |= {0, 1, 2, 3, 4}
    return frozenset(days | {5, 6} if "weekend" in text else days)


@dataclass(frozen=True)
class Length:
    """Months and days are kept apart from seconds because they go by the calendar and the wall clock."""

    months: int = 0
    days: int = 0
    working_days: int = 0
    seconds: int = 0

    @property
    def rough_days(self) -> float:
        return self.months * 30 + self.days + self.working_days + self.seconds / 86400


def length(text: str) -> Length:
    months = days = working_days = seconds = 0.0
    end = 0
    for stretch in re.finditer(STRETCH, text):
        unit = re.findall(rf"{UNIT}\b|(?<=[\d ])[smhdw]$", stretch[0])[-1]
        amount, end = _amount(stretch[0]), stretch.end()
        if re.match(rf"{WORKING}day", unit):
            working_days += amount
        elif unit.startswith(("mo", "y")):
            months += amount * (12 if unit[0] == "y" else 1)
        elif unit[0] in "dwf":
            days += amount * {"d": 1, "w": 7, "f": 14}[unit[0]]
        else:
            seconds += amount * {"s": 1, "m": 60, "h": 3600}[unit[0]]
    if bare_minutes := re.search(NUMBER, text[end:]):
        seconds += 60 * number(bare_minutes[0])
    days += months % 1 * 30
    return Length(int(months), int(days), int(working_days), round(seconds + days % 1 * 86400))


def _amount(text: str) -> float:
    fraction = 0.0
    if part := re.search(FRACTION, text):
        fraction = 0.75 if re.search("three|3|¾", part[0]) else 0.25 if re.search("quarter|4|¼", part[0]) else 0.5
        if text[: part.start()] in ("", "a ", "an "):
            return fraction
    if digits := re.match(r"\d+(?:[.,]\d+)?", text):
        return float(digits[0].replace(",", ".")) + fraction
    if word := re.match(NUMBER_WORD, text):
        return number(word[0]) + fraction
    return (2 if "couple" in text else 1) + fraction
