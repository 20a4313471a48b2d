"""Finds the time phrases in a sentence: those that reminders know, and those for the past and for stretches of time."""

import re
from datetime import datetime
from functools import cache

from nightdesk.agenda.when.clocks import ANY_CLOCK, PLAIN_CLOCK, read_clock
from nightdesk.agenda.when.phrases import Facts, Phrase, Reader, phrase_at
from nightdesk.agenda.when.vocabulary import (
    LENGTH,
    MONTH,
    ORDINAL,
    THROUGH,
    UNIT,
    WEEKDAY,
    Length,
    length,
    month,
    number,
    weekdays,
)
from nightdesk.language.dates import SEASONS

_STEPS = {"last": -1, "past": -1, "previous": -1, "this": 0, "the": 0, "next": 1, "coming": 1, "following": 1}
_SEASON = f"({'|'.join(SEASONS)})"
_UNIT_FACTS = {"day": "day", "week": "week", "month": "months_on", "year": "years_on"}
_YEAR = r"((?:19|20)\d\d)"
_DAY = rf"(?:the )?({ORDINAL}|\d\d?)"
_AMOUNT = rf"(?:{LENGTH}|(?:a )?(?:few|several) (?:hour|day|week|month|year)s)"
_IN = r"(?:(?:in|during|over|for|within|of|on|at) )?"
_AFTER_A_BOUND = r"(?:(?<=since )|(?<=from )|(?<=between )|(?<=until )|(?<=before )|(?<=after ))"
_GLUE = re.compile(r"(?:[\s,()]|\b(?:on|of)\b)*")
_CONNECTOR = re.compile(rf"{THROUGH}|\s*(?:/|\.\.)\s*| (?:and|or) ")
# A bare number is a time only where no noun follows it: not "at 5 Elm Street".
_NO_NOUN = re.compile(
    r"$|\s*[^\w\s]| (?:to|that|about|on|in|at|and|or|for|with|so|i|we|if|is|was|please|instead|until|till|then|free|ok)\b"
)


def _length(text: str) -> Length:
    return length(re.sub(r"(?:a )?few|several", "4", text))


def _which(word: str | None) -> Facts:
    return {"which": {-1: "last", 0: "this", 1: "next"}[_STEPS[word]]} if word in _STEPS and word != "the" else {}


def _year(text: str | None) -> Facts:
    return {"year": int(text)} if text else {}


def _days(first: str, last: str, name: str, year: str | None) -> Facts:
    return {"monthdays": (number(first), number(last)), "month": month(name)} | _year(year)


def _window(match: re.Match[str]) -> Facts | None:
    sure = match[1] or re.search(PLAIN_CLOCK, match[0])
    minutes_to = match[1] in (None, "at") and re.fullmatch("five|ten|twenty|20|25", match[2]) and " to " in match[0]
    return {"window": (read_clock(match[2]), read_clock(match[3]))} if sure and not minutes_to else None


_RULES: list[tuple[str, Reader]] = [
    (r"\d{4}-\d\d-\d\d(?:t| (?=\d\d:\d\d:))\d\d:\d\d(?::\d\d(?:\.\d+)?(?:-\d\d:\d\d)?)?(?:z|\+\d\d:\d\d|-0[0-8]:00)?",
     lambda m: {"exactly": datetime.fromisoformat(m[0].upper())}),
    (rf"{_IN}{_YEAR}-(\d\d)(?:-(\d\d))?",
     lambda m: {"year": int(m[1]), "month": int(m[2])} | ({"monthdays": (int(m[3]),)} if m[3] else {})),
    (r"(?:the )?day before yesterday", lambda m: {"day": -2}),
    (r"last night", lambda m: {"day": -1, "part": "night"}),
    (r"(?:right |just )now|at the moment|^now$", lambda m: {"offset": Length(seconds=1)}),
    (r"all[ -]day(?: long)?", lambda m: {"all_day": True}),
    (rf"{_IN}(?:this )?(?:(last|past|previous) )?({WEEKDAY})", lambda m: {"weekdays": weekdays(m[2])} | _which(m[1])),
    (rf"(?:the )?({WEEKDAY}) before last", lambda m: {"weekdays": weekdays(m[1]), "which": "last", "later": Length(days=-7)}),
    (rf"{_IN}(?:the |this )?(?:(last|past|previous|next|coming) )?week-?end",
     lambda m: {"weekend": True} | ({} if m[1] == "coming" else _which(m[1]))),
    (r"(?:the )?weekend (after next|before last)", lambda m: {"weekend": True, "week": 2 if "next" in m[1] else -2}),
    (rf"{_IN}(?:earlier |later )?(this|last|next|the previous|the following) (week|month|year)",
     lambda m: {_UNIT_FACTS[m[2]]: _STEPS[m[1].split()[-1]]}),
    (r"(?:the )?(week|month|year) (after next|before last)", lambda m: {_UNIT_FACTS[m[1]]: 2 if "next" in m[2] else -2}),
    (rf"{_IN}(?:the )?(?:rest|remainder) of (?:the |this |my |to)(day|week|month|year)",
     lambda m: {_UNIT_FACTS[m[1]]: 0, "from_now": True}),
    (r"(?:the )?week (?:of|beginning|starting|commencing)", lambda m: {"whole_week": True}),
    (rf"({_AMOUNT}) (?:ago|back)", lambda m: {"ago": _length(m[1])}),
    (rf"{_IN}(?:the |these )?(last|past|previous|next|coming) ({_AMOUNT})", lambda m: {"span": (_STEPS[m[1]], _length(m[2]))}),
    (rf"{_IN}(?:the (last|next)|(?:the |this )?(past|coming)) (hour|day|week|fortnight|month|year)",
     lambda m: {"span": (_STEPS[m[1] or m[2]], length(f"1 {m[3]}"))}),
    (r"(?:the )?(?:(week|month) ahead|(?:coming|next) days)", lambda m: {"span": (1, length(f"1 {m[1] or 'week'}"))}),
    (rf"{_IN}(?:my|the) (day|week|month)(?=$|[?.!]| (?:look|like))", lambda m: {_UNIT_FACTS[m[1]]: 0, "vague": True}),
    (rf"(?:on |from |between )?{_DAY}(?:{THROUGH}| and ){_DAY}(?: of)? ({MONTH})(?:,? {_YEAR})?", lambda m: _days(m[1], m[2], m[3], m[4])),
    (rf"(?:on |from )?({MONTH}) {_DAY}{THROUGH}{_DAY}(?![:.]\d|\s?[ap]\.?m\b| {MONTH})(?:,? {_YEAR})?", lambda m: _days(m[2], m[3], m[1], m[4])),
    (rf"{_IN}{_DAY}(?: of)? ({MONTH}),? {_YEAR}", lambda m: _days(m[1], m[1], m[2], m[3])),
    (rf"{_IN}({MONTH}),? (?:of )?{_YEAR}", lambda m: {"month": month(m[1])} | _year(m[2])),
    (rf"(?:(in|during|for|last|next|this|early|late|mid)[ -]|{_AFTER_A_BOUND}|^(?=\w+$)|(?<=to )(?=\w+\W*$)|(?<=and )(?=\w+\W*$))({MONTH})(?! ?(?:the )?\d\d?(?!\d))",
     lambda m: {"month": month(m[2])} | _which(m[1])),
    (rf"(last|next|this|in the|over the|during the|in) {_SEASON}(?: (?:of )?{_YEAR})?",
     lambda m: {"month": SEASONS[m[2]], "months": 3} | _which(m[1]) | _year(m[3])),
    (rf"(?:(?:in|during|for) |{_AFTER_A_BOUND}|^(?=\d+$)){_YEAR}(?!-\d\d\b)(?:(?:{THROUGH}| and ){_YEAR})?",
     lambda m: {"year": int(m[1]), "months": 12 * max(1, int(m[2] or m[1]) - int(m[1]) + 1)}),
    (rf"(?:(from|between|at) )?({ANY_CLOCK})(?:{THROUGH}|(?<=[\dm]) and (?={PLAIN_CLOCK}))({ANY_CLOCK})", _window),
    (rf"(after|before) (?!\d{{4}})({ANY_CLOCK})(?!\w| {MONTH}| {UNIT})", lambda m: {"clocks": (read_clock(m[2]),), "side": m[1]}),
    (rf"(?:for|lasting) ({LENGTH})", lambda m: {"lasting": length(m[1])}),
]  # fmt: skip
_WEAK_RULES: list[tuple[str, Reader]] = [
    (r"(?:on )?(?:the )?(\d\d?(?:st|nd|rd|th))", lambda m: {"monthdays": (number(m[1]),)}),
    (rf"{_AFTER_A_BOUND}(?!\d{{4}})({ANY_CLOCK})", lambda m: {"clocks": (read_clock(m[1]),)}),
]
_TRAILING_RULES: list[tuple[str, Reader]] = [
    (rf"()({ANY_CLOCK}){THROUGH}({ANY_CLOCK})", lambda m: {"window": (read_clock(m[2]), read_clock(m[3]))}),
]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern})(?:(?<!\w)|(?!\w))")


def adjoin(text: str, end: int, start: int) -> bool:
    return bool(_GLUE.fullmatch(text, end, start))


def connects(text: str, end: int, start: int) -> bool:
    """Whether what stands between two phrases makes them the ends of a range."""
    return bool(_CONNECTOR.fullmatch(text, end, start))


def time_phrases(text: str) -> list[Phrase]:
    """In order. `text` is in lower case. Words in double quotes are never a time."""
    found: list[Phrase] = []
    for word in re.finditer(r"(?<![\w'’$€£#])(?<!\d[.:,])[\w@]", text):
        start = word.start()
        if (found and start < found[-1].end) or text.count('"', 0, start) % 2:
            continue
        follows = bool(found) and adjoin(text, found[-1].end, start)
        if phrase := _longest(text, start, follows):
            found.append(phrase)
    kept: list[Phrase] = []
    for phrase in reversed(found):
        leads_on = bool(kept) and adjoin(text, phrase.end, kept[-1].start)
        said = text[phrase.start : phrase.end]
        if said in ("sat", "sun", "wed", "am"):  # these are words too
            is_time = leads_on or not text[phrase.end :].strip("?.! ")
        else:
            is_time = leads_on or not phrase.weak or bool(_NO_NOUN.match(text, phrase.end))
        if is_time:
            kept.append(phrase)
    return kept[::-1]


def _longest(text: str, start: int, follows: bool) -> Phrase | None:
    options = []
    for rules, weak in ((_RULES, False), (_WEAK_RULES, True), (_TRAILING_RULES * follows, True)):
        for pattern, read in rules:
            if match := _compiled(pattern).match(text, start):
                try:
                    facts = read(match)
                except ValueError as error:
                    facts = {"impossible": str(error)}
                options += [Phrase(start, match.end(), facts, weak)] if facts else []
    if options and "exactly" in options[0].facts:
        return options[0]  # in "T14:00-15:30", what follows is an end and not an offset
    if (usual := phrase_at(text, start, follows)) and usual.facts and not usual.facts.keys() & {"marker", "lead"}:
        # "Monday to Friday" is read as two days, unless it is said to repeat.
        repeats = re.search(r"every|each|weekday|days\b|ends\b", text[start : usual.end])
        if len(usual.facts.get("weekdays", ())) < 2 or repeats:
            options.append(usual)
    return max(options, key=lambda phrase: phrase.end, default=None)
