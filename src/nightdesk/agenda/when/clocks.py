"""Times of day as people write them, and which half of the day a bare hour means."""

import re
from dataclasses import dataclass, replace

from nightdesk.agenda.when.vocabulary import DIGIT_WORD, NUMBER_WORD, either, number
from nightdesk.language.dates import NUMBERS

HOUR_WORD = either(NUMBERS[1:13]) + r"\b"
NAMED = r"(?:(?:12(?::00)? |twelve )?(?:noon|mid-?day|midnight))\b"
HOUR = rf"(?:\d\d?(?!\d)|{HOUR_WORD})"
MERIDIEM = r"(?:\s?[ap]\.\s?m\b\.?|\s?[ap]m\b|(?<=\d)[ap]\b)"
OCLOCK = r"\s?o['’ ]?\s?clock\b"
MINUTES = rf"(?:(?:a )?quarter|half|(?:\d\d?|{NUMBER_WORD}) min(?:ute)?s?|5|10|20|25|twenty[ -]five|twenty|ten|five)"
FROM_HOUR = (
    rf"(?:(?:{MINUTES}[ -](?:past|after|to|till?|of|before)|(?:\d\d?|{NUMBER_WORD}) past)[ -](?:{NAMED}|{HOUR})"
    rf"(?![:.]\d)|half[ -]{HOUR})"
)
SPOKEN = rf"{HOUR_WORD}[ -](?:oh?[ -]{DIGIT_WORD}\b|(?!{DIGIT_WORD}\b){NUMBER_WORD})"
WITH_COLON = r"\d\d?:\d\d(?::00)?(?!\d)(?:\s?(?:h|hrs|hours)\b)?"
MILITARY = r"(?:[012]\d[0-5]\d\s?(?:h|hrs|hours)\b|\d\d?h(?:\d\d)?\b)"
LOOSE = rf"(?:{SPOKEN}|\d\d?[. ][0-5]\d(?!\d|:\d)|[012]?\d[0-5]\d(?!\d)|{HOUR})"
# A plain clock is a time wherever it stands. A bare number is one only after "at" or beside a day.
PLAIN_CLOCK = (
    rf"(?:(?:{FROM_HOUR}|{WITH_COLON})(?:{OCLOCK})?{MERIDIEM}?|{LOOSE}(?:{OCLOCK}{MERIDIEM}?|{MERIDIEM})|{NAMED})"
)
ANY_CLOCK = rf"(?:{PLAIN_CLOCK}|{MILITARY}|{LOOSE})"

MORNING_TASK = re.compile(r"\b(wake|get up|breakfast|alarm|sunrise|morning)\b")
EVENING_TASK = re.compile(
    r"\b(dinner|supper|bed|bedtime|sleep\w*|sunset|evening|tonight|night|pub|bar|drinks|party|match|game|film|movies?|cinema"
    r"|concert|gig|show(?! me)|theat(?:re|er)|restaurant|date|lock up)\b"
)
PLAINLY_EVENING = re.compile(
    r"\b(?:(?:to|for) bed|bedtime|lock up|(?:(?:leave|dress|ready|meet \w+) for|(?:go|head) to) (?:the )?(?:dinner|supper|pub|drinks|party))\b"
)
# To be told of the day is for its start, unless that looks back or on to the next.
_DAY_AHEAD = re.compile(
    r"\b(?:(?:my|the) day|today|agenda|schedule|calendar|diary|brief\w*|rundown|weather|headlines)\b"
)
_DAY_BEHIND = re.compile(r"\b(?:tomorrow|next day|did|done|went|was|recap|review|reflect|journal|log|write|end of)\b")
MAY_BE_EARLY = re.compile(r"\b(flight|airport|taxi|run|running|jog|gym|shift)\b")


@dataclass(frozen=True)
class TimeOfDay:
    """`hour` is as it was said; `shift` holds the minutes, negative for "ten to"."""

    hour: int
    shift: int
    settled: bool
    in_digits: bool = False
    midnight: bool = False

    @property
    def minutes(self) -> int:
        return (self.hour * 60 + self.shift) % 1440

    def in_half(self, afternoon: bool) -> "TimeOfDay":
        return replace(self, hour=self.hour % 12 + 12 * afternoon, settled=True)

    def __str__(self) -> str:
        return f"{self.minutes // 60:02}:{self.minutes % 60:02}"


def read_clock(text: str) -> TimeOfDay:
    """Raises ValueError for a time that no clock shows."""
    meridiem = re.search(rf"{MERIDIEM}$", text)
    bare = re.sub(rf"{OCLOCK}|{MERIDIEM}$", "", text).strip()
    hour, shift, whole_day = _hour_and_shift(bare)
    named = re.search("noon|mid-?day|midnight", bare)
    if hour > 24 or abs(shift) > 59 or (hour == 24 and shift > 0):
        raise ValueError(f"“{text}” is not a time of day")
    clock = TimeOfDay(
        hour % 24, shift, bool(whole_day or named or not 0 < hour <= 12), bool(re.match(r"\d+[:.]", bare))
    )
    if hour == 24 or "midnight" in bare:
        return replace(clock, hour=0, midnight=True)
    if meridiem and hour > 12 and "a" in meridiem[0]:
        raise ValueError(f"“{text}” is not a time of day")
    return clock.in_half("p" in meridiem[0]) if meridiem else clock


def _hour_and_shift(text: str) -> tuple[int, int, bool]:
    if match := re.fullmatch(r"(.+?)[ -](past|after|to|till?|of|before)[ -](.+)", text):
        amount = re.sub(r" min\w*", "", match[1])
        minutes = 15 if "quarter" in amount else 30 if amount == "half" else number(amount)
        return _hour_and_shift(match[3])[0], minutes if match[2] in ("past", "after") else -minutes, False
    if re.fullmatch(NAMED, text):
        return 12, 0, True
    if text.startswith("half"):
        return number(text[5:]), 30, False
    if match := re.fullmatch(r"(\d\d?)[:.h ]?(\d\d)(?::00)?\s?(h\w*)?|(\d\d?)(h?)", text):
        hour = match[1] or match[4]
        return int(hour), int(match[2] or 0), hour.startswith("0") or "h" in text
    hour, *minutes_said = re.split(r"[ -]", text, maxsplit=1)
    return number(hour), number(minutes_said[0]) if minutes_said else 0, False


def in_part_of_day(clock: TimeOfDay, part: str) -> TimeOfDay:
    """Raises ValueError when the two disagree, as in "tomorrow morning at 8pm"."""
    small_hours = part == "night" and (clock.hour == 12 or clock.hour < 5)
    lunch = part == "lunch" and clock.hour == 11
    placed = clock if clock.settled else clock.in_half(part != "morning" and not small_hours and not lunch)
    if part == "evening" and clock.hour == 12 and not clock.settled:
        return TimeOfDay(0, clock.shift, settled=True, midnight=True)
    if (part == "morning" and placed.hour > 12) or (part in ("afternoon", "evening") and 0 < placed.hour < 12):
        raise ValueError(f"{placed} is not in the {part}")
    return placed


def by_habit(clock: TimeOfDay, task: str) -> TimeOfDay | None:
    """A bare hour in waking hours: 7 to 11 in the morning, 12 to 6 after noon. None where that is a toss-up."""
    morning, evening = MORNING_TASK.search(task.lower()), EVENING_TASK.search(task.lower())
    opens_the_day = clock.hour >= 6 and clock.in_digits and _DAY_AHEAD.search(task.lower())
    if (morning or (opens_the_day and not _DAY_BEHIND.search(task.lower()))) and not evening and 4 <= clock.hour <= 11:
        return clock.in_half(False)
    if evening and not morning:
        return (
            clock.in_half(True)
            if clock.hour <= 6 or (clock.hour < 12 and PLAINLY_EVENING.search(task.lower()))
            else None
        )
    if (clock.hour == 6 and clock.in_digits) or (4 <= clock.hour <= 6 and MAY_BE_EARLY.search(task.lower())):
        return None
    return clock.in_half(clock.hour == 12 or clock.hour <= 6)
