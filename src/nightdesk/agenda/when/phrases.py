"""The phrases that speak of time, each with the facts that it states."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cache
from typing import Any

from nightdesk.agenda.when.clocks import (
    ANY_CLOCK,
    LOOSE,
    MERIDIEM,
    MILITARY,
    OCLOCK,
    PLAIN_CLOCK,
    TimeOfDay,
    read_clock,
)
from nightdesk.agenda.when.vocabulary import (
    AND,
    DAY_STEM,
    LENGTH,
    MONTH,
    NUMBER,
    NUMBER_WORD,
    ORDINAL,
    THROUGH,
    WEEKDAY,
    WORKING,
    Length,
    either,
    length,
    month,
    number,
    weekday,
    weekdays,
    year,
)
from nightdesk.agenda.when.zones import SHORT_NAMES, find_zone

Facts = dict[str, Any]
Reader = Callable[[re.Match[str]], Facts | None]

AT = r"(?:(?:at|by) (?:about |around |approx\w* |exactly |precisely )?|@ ?|around )"
EXACTLY = r"(?: ?-?ish\b| sharp\b| on the dot\b| exactly\b)?"
EVERY = r"(?:every single|every|each)"
PART = r"(?:morning|afternoon|evening|night|lunch ?time)"
DAY_SET = rf"(?:{DAY_STEM}s?\b\.?|{WORKING}days?\b|weekends?\b(?: days?\b)?|weeknights?\b)"
DAY_LIST = rf"{DAY_SET}(?:(?:{THROUGH}|{AND}(?:on |every )?| ){DAY_SET})*"
DATE = rf"(?:{ORDINAL}|\d\d?\b(?![:.]\d|\s?[ap]\.?m\b))"
YEAR = rf"(?:(?:,? |-| of | in )(20\d\d|['’]\d\d|two thousand(?: and)? {NUMBER_WORD}|twenty[ -](?=twenty|thirty){NUMBER_WORD})\b)?"
ISO = rf"20\d\d-\d\d-\d\d[t ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?:z|[+-]\d\d:?\d\d)?(?!{MERIDIEM}|:\d| in the | at night)"
TOMORROW = r"(?:tomm?orr?ow|tmrw?|tmw|tomoz|2morr?ow?|tomm?orr?o|tomo)"
WEEKS = rf"(?:(?:an?|{NUMBER}) (?:weeks?|fortnight))"
HOLIDAYS = {
    "christmas eve": (12, 24),
    "christmas day": (12, 25),
    "christmas": (12, 25),
    "boxing day": (12, 26),
    "new years eve": (12, 31),
    "new years day": (1, 1),
    "valentines day": (2, 14),
    "halloween": (10, 31),
}
HOLIDAY = either([re.sub("s(?= )(?<!christmas)", "['’]?s", name) for name in HOLIDAYS])
LAST_DAY, LAST_WORKING_DAY = "L", "LW"


@dataclass(frozen=True)
class Phrase:
    """A `weak` phrase is a time only beside another, or where no noun follows it: not "at 5 Elm Street"."""

    start: int
    end: int
    facts: Facts
    weak: bool = False


def _part(text: str) -> str:
    return "lunch" if text.startswith("lunch") else text.removesuffix("s")


def _clocks(text: str) -> Facts:
    clocks = [read_clock(found[0]) for found in re.finditer(ANY_CLOCK, text)]
    return {"clocks": tuple(clocks)}


def _days(match: re.Match[str]) -> Facts:
    text = match[0]
    facts: Facts = {"weekdays": weekdays(text)} | ({"part": "night"} if "weeknight" in text else {})
    if re.search(rf"\b(?:every|each)\b|days\b|ends\b|nights\b|{DAY_STEM}\.?{THROUGH}", text):
        facts["habit"] = True
    return facts


def _repeat(count: int, unit: str) -> Facts:
    unit = unit.removesuffix("s")
    if unit in ("morning", "afternoon", "evening", "night"):
        return {"repeat": Length(days=count), "part": unit}
    return {"repeat": Length(months=3 * count) if unit == "quarter" else length(f"{count} {unit}")}


def _date(day: str, name: str, in_year: str | None = None) -> Facts:
    return {"monthdays": (number(day),), "month": month(name)} | ({"year": year(in_year)} if in_year else {})


def on_date(moment: datetime) -> Facts:
    return {"figures": ((moment.day, moment.month),), "year": moment.year}


def _iso(match: re.Match[str]) -> Facts:
    moment, absolute = datetime.fromisoformat(match[1].upper()), {}
    if moment.tzinfo:
        moment, absolute = moment.astimezone(UTC), {"zone": find_zone("utc"), "absolute": True}
    return on_date(moment) | {"clocks": (TimeOfDay(moment.hour, moment.minute, True),)} | absolute


def _number_after_a_day(match: re.Match[str]) -> Facts | None:
    """In "Monday 13" and "Monday 6 at noon" it is the date. In "Monday 6" it may be that, or the hour."""
    if not re.search(rf"\b{WEEKDAY},? $", match.string[: match.start()]):
        return None
    if int(match[0]) > 12 or re.match(rf",? (?:{AT}{ANY_CLOCK}|{PLAIN_CLOCK})", match.string[match.end() :]):
        return {"monthdays": (int(match[0]),)}
    return _clocks(match[0]) | {"or_monthday": int(match[0])}


def _bare_clock(match: re.Match[str]) -> Facts | None:
    """After a date, "2027" or "18" is more likely its year."""
    after_a_date = re.search(rf"(?:\d|{ORDINAL}|{MONTH}),? $", match.string[: match.start()])
    return None if after_a_date and re.fullmatch(r"20[2-9]\d|1[3-9]|[2-9]\d", match[1]) else _clocks(match[1])


def _figures(first: str, second: str, year: str | None, day_first: bool) -> Facts | None:
    pairs = [(int(first), int(second))] + ([] if day_first else [(int(second), int(first))])
    possible = tuple(dict.fromkeys((day, month) for day, month in pairs if 1 <= day <= 31 and 1 <= month <= 12))
    return {"figures": possible} | ({"year": 2000 + int(year) % 100} if year else {}) if possible else None


def _holiday(match: re.Match[str]) -> Facts:
    month, day = HOLIDAYS[re.sub("['’]", "", match[2])]
    return {"monthdays": (day,), "month": month} | ({"habit": True} if match[1] else {})


def _monthdays(text: str) -> Facts:
    days = re.findall(rf"{ORDINAL}|last", text)
    return {"monthdays": tuple(LAST_DAY if day == "last" else number(day) for day in days)}


def _nth(match: re.Match[str]) -> Facts:
    ranks = tuple(-1 if rank == "last" else number(rank) for rank in re.findall(rf"{ORDINAL}|last", match[1]))
    return {"nth": (ranks, weekday(match[2]))} | ({"habit": True} if re.match(EVERY, match[0]) else {})


def _zone(name: str) -> Facts | None:
    if name in ("local", "my", "our"):
        return {}
    return {"zone": zone} if (zone := find_zone(name)) else None


OF_MONTH = rf"(?= (?:of|in) (?:(?:the|this|next) month|{EVERY}|{MONTH})| (?:{EVERY}|this|next) month)"
ADVERBS = {"hourly": "hour", "daily": "day", "everyday": "day", "nightly": "night", "weekly": "week"}
ADVERBS |= {
    "fortnightly": "fortnight",
    "monthly": "month",
    "quarterly": "quarter",
    "yearly": "year",
    "annually": "year",
}
SHORT_PARTS = {"am": "morning", "morn": "morning", "at lunch": "lunch", "arvo": "afternoon", "nite": "night"}
ON = r"(?:on |by )?"
RULES: list[tuple[str, Reader]] = [
    # Times of day
    (rf"{AT}?((?:{ANY_CLOCK}{AND}(?:again )?(?:at )?)*{PLAIN_CLOCK}){EXACTLY}", lambda m: _clocks(m[1])),
    (rf"{AT}({MILITARY})", lambda m: _clocks(m[1])),
    (rf"{AT}?(\d\d:?\d\d)z", lambda m: _clocks(f"{m[1]}h") | {"zone": find_zone("utc")}),
    (rf"({LOOSE})(?<=[.][0-5]\d)(?= (?:on )?(?:today|tonight|{TOMORROW}|{WEEKDAY}))", lambda m: _clocks(m[1])),
    (rf"when it(?:['’]?s| is) ({ANY_CLOCK})", lambda m: _clocks(m[1])),
    (
        rf"(?:from|between) ({ANY_CLOCK})(?:{THROUGH}| and )({ANY_CLOCK})",
        lambda m: {"window": (read_clock(m[1]), read_clock(m[2]))},
    ),
    (r"(?:at )?the top of the hour|on the hour", lambda m: {"on_the_hour": True}),
    (rf"(?:in the |at |during the )({PART})", lambda m: {"part": _part(m[1])}),
    (rf"on the ({PART}) of", lambda m: {"part": _part(m[1])}),
    (rf"(?:first thing|early)(?: in the morning|(?= (?:on )?(?:{TOMORROW}|{WEEKDAY}) (?:morning )?at ))", lambda m: {"part": "morning"}),
    (rf"(?:in the |on )?({PART}s)", lambda m: {"part": _part(m[1]), "habit": True}),
    (rf"(?:later )?this ({PART})", lambda m: {"part": _part(m[1]), "day": 0}),
    (r"(?:later )?(?:to|2)(?:night|nite)", lambda m: {"part": "night", "day": 0}),
    # Counting from now
    (rf"(?:in|after|within) (?:about |around |exactly |another |like |roughly |approx\w* |~ ?)?({LENGTH})(?:['’]s?)?(?: time| from now)?",
     lambda m: {"offset": length(m[1])}),
    (rf"({LENGTH}) (?:from now|later)", lambda m: {"offset": length(m[1])}),
    (rf"(?:in )?({LENGTH}) (?:from|after)(?= today| {TOMORROW}| (?:this |next )?{WEEKDAY}| {MONTH} \d| (?:the )?{DATE}(?: of)? {MONTH})",
     lambda m: {"later": length(m[1])}),
    (rf"({WEEKS}) (?:(?=today|{TOMORROW})|on(?= {WEEKDAY}))", lambda m: {"later": length(m[1])}),
    (rf"({LENGTH}) (?:before(?:hand)?|ahead(?: of)?|in advance(?: of)?|prior to)", lambda m: {"lead": length(m[1])}),
    (r"(?:on )?the day before", lambda m: {"lead": Length(days=1)}),
    (r"(?:at )?(?:this|the same|same) time", lambda m: {"same_time": True}),
    # Days
    (r"(?:later )?(?:to|2)day", lambda m: {"day": 0}),
    (rf"(?:by )?{TOMORROW}", lambda m: {"day": 1}),
    (rf"(?:on )?(?:the )?day after {TOMORROW}|overmorrow", lambda m: {"day": 2}),
    (r"yesterday", lambda m: {"day": -1}),
    (rf"{ON}(this coming|this|the coming|coming|next) ({WEEKDAY})",
     lambda m: {"weekdays": weekdays(m[2]), "which": m[1].split()[-1]}),
    (rf"{ON}(?:the )?({WEEKDAY}) after next", lambda m: {"weekdays": weekdays(m[1]), "which": "next", "later": Length(days=7)}),
    (rf"{ON}({WEEKDAY}) week", lambda m: {"weekdays": weekdays(m[1]), "later": Length(days=7)}),
    (rf"(?:only )?(?:on |by |from (?={WEEKDAY}{THROUGH}{WEEKDAY}))?(?:{EVERY} )?(?<!the ){DAY_LIST}(?: only)?", _days),
    (r"(?:this|at the|on the|over the) weekend", lambda m: {"weekdays": weekdays(m[0])}),
    (r"(?:at|on) (?:the )?weekends", _days),
    (rf"(?:{EVERY} |on )?m ?- ?f", lambda m: {"weekdays": weekdays("mon-fri"), "habit": True}),
    (r"during the (?:work ?)?week", lambda m: {"weekdays": weekdays(m[0]), "habit": True}),
    (rf"(?:except|excluding|but not|not|apart from|other than|but)(?: for)?(?: on| at)?(?: the)? ({DAY_LIST})",
     lambda m: {"skipped": weekdays(m[1])}),
    (r"(?:of )?(this|next) week", lambda m: {"week": int(m[1] == "next")}),
    (r"(?:of )?(?:the )?week after next", lambda m: {"week": 2}),
    # Dates
    (rf"(?:{AT}|{ON})({ISO})", _iso),
    (rf"(?:at |{ON})(20\d\d)[-/](\d\d?)[-/](\d\d?)", lambda m: _figures(m[3], m[2], m[1], True) or {"figures": ()}),
    (rf"(?:at (?=\S+\.20\d\d)|{ON})(\d\d?)\.(\d\d?)\.(20\d\d|\d\d\b)?(?!\d)", lambda m: _figures(m[1], m[2], m[3], True)),
    (rf"{ON}(\d\d?)[/-](\d\d?)[/-](20\d\d|\d\d)", lambda m: _figures(m[1], m[2], m[3], False)),
    (rf"(?:on |^(?=\S+,? {AT}?{ANY_CLOCK}))(\d\d?)/(\d\d?)", lambda m: _figures(m[1], m[2], None, False)),
    (r"on (\d\d?)\.(\d\d?)(?=,? at )", lambda m: _figures(m[1], m[2], None, True)),
    (rf"{ON}(?:the )?({DATE})\.?(?: of)?[ -]?({MONTH}){YEAR}", lambda m: _date(m[1], m[2], m[3])),
    (rf"{ON}({MONTH}) ?(?:the )?({DATE}){YEAR}", lambda m: _date(m[2], m[1], m[3])),
    (rf"(?:on |^|({EVERY}) )({HOLIDAY})", _holiday),
    (rf"{ON}(?:the )?({ORDINAL}(?:{AND}(?:the )?{ORDINAL})*(?:{AND}(?:the )?last)?)(?: days?)?{OF_MONTH}", lambda m: _monthdays(m[1])),
    (rf"{EVERY} ({ORDINAL}(?:{AND}{ORDINAL})*)(?: day)?{OF_MONTH}", lambda m: _monthdays(m[1]) | {"habit": True}),
    (rf"{ON}(?:the |({EVERY}) )?(?:last|final) ({WORKING})?day(?:{OF_MONTH}|(?! of | in | before | after ))",
     lambda m: {"monthdays": (LAST_WORKING_DAY if m[2] else LAST_DAY,)} | ({"habit": True} if m[1] else {})),
    (rf"(?:at |on |by )?(?:the )?(end|start|beginning)(?= of (?:the |this |next |{EVERY} )?month| of {MONTH})",
     lambda m: {"monthdays": (LAST_DAY if m[1] == "end" else 1,)}),
    (rf"{ON}(?:the |{EVERY} )?((?:{ORDINAL}|last)(?:{AND}(?:{ORDINAL}|last))*) ({DAY_STEM})s?\b{OF_MONTH}", _nth),
    (rf"(?:on the|{EVERY}(?= first| 1st| last)) ((?:{ORDINAL}|last)(?:{AND}(?:{ORDINAL}|last))*) ({DAY_STEM})\b", _nth),
    (rf"{ON}(?:the |{EVERY} )?(?:(?:{ORDINAL}|next)[ -](?:to[ -])?last|penultimate) (?:(?:{WORKING})?day|{DAY_STEM})",
     lambda m: {"impossible": "I can count only from the start of a month, or take its last day"}),
    (r"(?:of|in) (?:the )?month", lambda m: {}),
    (r"(?:of |in )?(this|next) month", lambda m: {"months_on": int(m[1] == "next")}),
    (rf"(?:of|in) ({MONTH}){YEAR}", lambda m: {"month": month(m[1])} | ({"year": year(m[2])} if m[2] else {})),
    (r"(?:of )?(this|next) year", lambda m: {"years_on": int(m[1] == "next")}),
    # Repeating
    (rf"(?:of |in )?(?:{EVERY}|once (?:a|an|per|every)) (minute|hour|day|week|fortnight|month|quarter|year|{PART})",
     lambda m: _repeat(1, m[1]) if "lunch" not in m[1] else {"repeat": Length(days=1), "part": "lunch"}),
    (rf"(?:of )?(?:{EVERY}|once every) ({LENGTH})", lambda m: {"repeat": length(m[1])}),
    (rf"{EVERY} (half|quarter)[ -]hour", lambda m: {"repeat": length(f"{m[1]} hour")}),
    (rf"(?:of )?(?:{EVERY} (other|alternate|{ORDINAL})|(?:on )?alternate) (hour|day|week|month|year|morning|evening|night)s?",
     lambda m: _repeat(2 if m[1] in (None, "other", "alternate") else number(m[1]), m[2])),
    (rf"(?:{EVERY} (?:other|alternate|second|2nd)|(?:on )?alternate) ({DAY_STEM})s?",
     lambda m: {"repeat": Length(days=14), "weekdays": weekdays(m[1])}),
    (rf"bi-?weekly(?= on {DAY_STEM}s?\b(?!{AND}{DAY_STEM}))", lambda m: {"repeat": Length(days=14)}),
    (either(list(ADVERBS)), lambda m: _repeat(1, ADVERBS[m[0]])),
    (rf"(twice|{NUMBER} times) (?:a day|daily|per day|every day)",
     lambda m: {"repeat": Length(days=1), "times_a_day": 2 if m[1] == "twice" else number(m[1][:-6])}),
    (rf"for (?:the next )?({LENGTH})", lambda m: {"lasting": length(m[1])}),
    (r"for the next (week|month|fortnight|year|hour)", lambda m: {"lasting": length(f"1 {m[1]}")}),
    (r"(?:starting|beginning|from) (?:from )?now(?: on)?", lambda m: {}),
    # Zones
    (r"(?:in )?((?:utc|gmt) ?[+-] ?[\d:]+|[a-z]+/[a-z_/]+)(?: time)?", lambda m: _zone(m[1])),
    *((rf"(?:in )?((?:[^\W\d]+ ){{{words}}})time(?: ?zone)?", lambda m: _zone(m[1].strip())) for words in (1, 2, 3)),
]  # fmt: skip
WEAK_RULES: list[tuple[str, Reader]] = [
    (rf"{AT}((?:{ANY_CLOCK}{AND}(?:again )?(?:at )?)*{ANY_CLOCK}){EXACTLY}", lambda m: _clocks(m[1])),
    (
        rf"(?:on |(?<=day )|(?<=day, ))({MONTH}) ({NUMBER_WORD})(?!{MERIDIEM}|{OCLOCK}){YEAR}",
        lambda m: _date(m[2], m[1], m[3]),
    ),
    (r"^in (\d\d?)(?= to | about |$)", lambda m: {"offset": length(f"{m[1]} minutes")}),
    (
        rf"(?:(?:on|by) the |^(?:the )?(?={ORDINAL},? {AT}?{ANY_CLOCK})|the (?={ORDINAL} at ))({ORDINAL}(?:{AND}(?:the )?{ORDINAL})*)",
        lambda m: _monthdays(m[1]),
    ),
    (rf"{EVERY} (\d\d?(?:st|nd|rd|th)(?:{AND}{ORDINAL})*)", lambda m: _monthdays(m[1]) | {"habit": True}),
    (r"(?:starting|beginning|commencing|from|as of)(?: from| with)?", lambda m: {"marker": "start"}),
    (r"(?:until|till?|through|up to|ending)(?: and including)?", lambda m: {"marker": "until"}),
    (rf"{EVERY}(?= {MONTH} \d| {DATE} (?:of )?{MONTH})", lambda m: {"repeat": Length(months=12)}),
]
# These mean something only straight after another phrase: "Friday 9", "tomorrow morning", "3pm ET".
TRAILING_RULES: list[tuple[str, Reader]] = [
    (r"[1-9]\d?", _number_after_a_day),
    (rf"({MILITARY}|{LOOSE}){EXACTLY}", _bare_clock),
    (PART, lambda m: {"part": _part(m[0])}),
    (either(list(SHORT_PARTS)), lambda m: {"part": SHORT_PARTS[m[0]]}),
    (rf"(?:(?<=starting )|(?<=from )|(?<=beginning ))({MONTH})", lambda m: {"month": month(m[1])}),
    (rf"(?:the )?({ORDINAL})", lambda m: _monthdays(m[1])),
    (r"(\d\d?)/(\d\d?)", lambda m: _figures(m[1], m[2], None, False)),
    (either(list(SHORT_NAMES)), lambda m: _zone(m[0])),
    *((rf"(?:(?:time )?in |(?<=\())((?:[^\W\d]+ ){{{words}}}[^\W\d]+)", lambda m: (zone := _zone(m[1])) and zone | {"place": True}) for words in (0, 1, 2)),
]  # fmt: skip


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern})(?:(?<![\w])|(?!\w))")


def phrase_at(text: str, start: int, follows_phrase: bool) -> Phrase | None:
    """The longest phrase that begins at `start` in lower-case `text`."""
    tables = [(RULES, False), (WEAK_RULES, True)] + ([(TRAILING_RULES, True)] if follows_phrase else [])
    matches = [
        (match, read, weak)
        for rules, weak in tables
        for pattern, read in rules
        if (match := _compiled(pattern).match(text, start))
    ]
    for match, read, weak in sorted(matches, key=lambda found: -found[0].end()):
        try:
            facts = read(match)
        except ValueError as error:
            facts = {"impossible": str(error)}
        if facts is not None:
            return Phrase(start, match.end(), facts, weak)
    return None
