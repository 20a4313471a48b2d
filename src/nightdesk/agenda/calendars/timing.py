"""Works out an event's times from the owner's words: for a new event, and for one that is moved."""

import re
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime, timedelta

from nightdesk.agenda.calendars.events import Event
from nightdesk.agenda.period_days import DAY_FACTS, may_be_a_week_later, named_days
from nightdesk.agenda.period_phrases import time_phrases
from nightdesk.agenda.periods import HOUR_FACTS, Period, find_period, midnight, without
from nightdesk.agenda.when.clocks import TimeOfDay
from nightdesk.agenda.when.days import moved, spell_day, with_figures_read
from nightdesk.agenda.when.hours import USUAL_HOUR, at_clock
from nightdesk.agenda.when.phrases import Facts
from nightdesk.agenda.when.questions import Answers
from nightdesk.agenda.when.vocabulary import LENGTH, Length, length
from nightdesk.errors import UsageError
from nightdesk.language.text import lower_case
from nightdesk.language.words import content_words, has_any

_DAY_CODES = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_SHIFT = re.compile(
    rf"\b(?:(back|forward|up|on|by|earlier|later) (?:by )?({LENGTH})(?: (earlier|later))?|({LENGTH}) (later|earlier|sooner|back|forward))\b"
)
_TOWARDS = re.compile(r"\b(?:to|until|till|for) |(?:->|→) ?")
_INSTEAD_OF = re.compile(r" (?:instead of|rather than|not) ")
_OPEN_START = re.compile(r"\b(from|after|starting|beginning) ")
_ONWARDS = re.compile(r"(?:on|onwards?|for good)\W*")
_ONE_END = re.compile(r"(?:until|till|before|after|since) ")


@dataclass(frozen=True)
class Slot:
    start: datetime
    end: datetime
    all_day: bool
    rest: str  # the words that were not about time
    rule: str = ""  # an RRULE's value


def new_slot(text: str, about: str, now: datetime, answers: Answers) -> Slot | None:
    """None if the text names no time. `about` may tell the half of the day, as "dinner" does."""
    text, repeat, until = _take_repeat(text, now)
    period = find_period(text, now, "ahead")
    if period and about and (hinted := find_period(f'{text} "{about.replace(chr(34), "")}"', now, "ahead")):
        period = replace(hinted, rest=period.rest)
    if not (period or repeat):
        return None
    period = period or Period(midnight(now.date(), now), midnight(now.date() + timedelta(1), now), text)
    facts, start, end = repeat | period.facts, period.start, period.end
    if not repeat and period.is_whole_days and facts.keys() & DAY_FACTS <= {"month", "year", "months_on", "years_on"}:
        raise UsageError("On which day is it? Give the day too, such as “3 May at 2pm”.")
    if "part" in facts and not facts.keys() & {"clocks", "window"}:
        start = start.replace(hour=USUAL_HOUR[facts["part"]])
        end = start + timedelta(seconds=facts.get("lasting", Length(seconds=3600)).seconds)
    day = _checked_day(period, now, answers) if not repeat else start.date()
    if not facts.keys() & DAY_FACTS and period.facts and start < now:
        day += timedelta(1)
    rule = ""
    if repeat:
        rule, day = _rule(repeat, day)
    start, end = (moment + (day - period.start.date()) for moment in (start, end))
    all_day = period.is_whole_days and not facts.keys() & HOUR_FACTS
    if "lasting" in repeat:
        until = moved(day, repeat["lasting"]) - timedelta(1)
    if until:
        last = midnight(until + timedelta(1), now).astimezone(UTC) - timedelta(seconds=1)
        rule += f";UNTIL={until:%Y%m%d}" if all_day else f";UNTIL={last:%Y%m%dT%H%M%SZ}"
    return Slot(start, end, all_day, period.rest, rule)


def _checked_day(period: Period, now: datetime, answers: Answers) -> date:
    day, facts = period.start.date(), period.facts
    if len(facts.get("figures", ())) > 1:
        read = with_figures_read(facts, answers)
        meant = date(facts.get("year", now.year), read["month"], read["monthdays"][0])
        return meant if "year" in facts or meant >= now.date() else moved(meant, Length(months=12))
    if not may_be_a_week_later(facts, day, now.date()):
        return day
    return answers.choose("Which day do you mean?", {spell_day(each): each for each in (day, day + timedelta(7))})


def _take_repeat(text: str, now: datetime) -> tuple[str, Facts, date | None]:
    """The text without its words on repeating, what they say, and the last day."""
    words = lower_case(text)
    phrases = time_phrases(words)
    # In "weekly review on Friday", the word belongs to the title.
    said = [
        each
        for each in phrases
        if each.facts.keys() & {"repeat", "habit"}
        and (" " in words[each.start : each.end] or each is not phrases[0] or not re.match(r" (?!at |on |from )[a-z]", words[each.end :]))
    ]  # fmt: skip
    if not said:
        return text, {}, None
    said += [each for each in phrases if each not in said and _belongs_to_rule(each.facts)]
    repeat = {key: value for each in said for key, value in each.facts.items()}
    text, until = without(text, [(each.start, each.end) for each in said]), None
    for bound in re.finditer(r"\b(?:until|till|through) (.+)", lower_case(text)):
        if (last := find_period(bound[1], now, "ahead")) and last.facts.keys() & DAY_FACTS:
            text, until = text[: bound.start()], last.last_day
    return re.sub(r"(?i)\b(?:starting|beginning|repeating)\b", "", text), repeat, until


def _belongs_to_rule(facts: Facts) -> bool:
    return "nth" in facts or "skipped" in facts or ("lasting" in facts and not facts["lasting"].seconds)


def _rule(facts: Facts, earliest: date) -> tuple[str, date]:
    """The rule, and the first day that it gives."""
    monthly = facts.keys() & {"nth", "monthdays"}
    step = facts.get("repeat") or (Length(months=1) if monthly else Length(days=7 if "weekdays" in facts else 1))
    if step.seconds or not (step.days or step.months or step.working_days):
        raise UsageError("An event can repeat at most daily. For anything more often, set a reminder.")
    days = facts.get("weekdays", set(range(5 if step.working_days else 7))) - facts.get("skipped", set())
    parts = ""
    if step.months:
        unit, count = ("YEARLY", step.months // 12) if step.months % 12 == 0 else ("MONTHLY", step.months)
        if "nth" in facts:
            parts = ";BYDAY=" + ",".join(f"{rank}{_DAY_CODES[facts['nth'][1]]}" for rank in facts["nth"][0])
        elif "monthdays" in facts and unit == "MONTHLY":
            parts = ";BYMONTHDAY=" + ",".join(str(day if isinstance(day, int) else -1) for day in facts["monthdays"])
    else:
        unit, count = ("WEEKLY", step.days // 7) if step.days % 7 == 0 else ("DAILY", step.days)
        parts = f";BYDAY={','.join(_DAY_CODES[day] for day in sorted(days))}" if 0 < len(days) < 7 else ""
    first = earliest
    if parts and step.months:
        picked = {key: facts[key] for key in monthly}
        each = [{"monthdays": (day,)} for day in picked["monthdays"]] if "nth" not in picked else [picked]
        first = min(named_days(one, earliest, ahead=True)[0] for one in each)
    elif parts:
        first += timedelta(min((day - earliest.weekday()) % 7 for day in days))
    return f"FREQ={unit}{f';INTERVAL={count}' * (count > 1)}{parts}", first


def split_move(text: str, now: datetime) -> tuple[str, str]:
    """The words that name the event, and those that give its new time, which may be empty."""
    words = lower_case(text)
    if shift := _SHIFT.search(words):
        sooner = has_any(words, "moving_earlier")
        return without(text, [shift.span()]), f"{shift[2] or shift[4]} {'earlier' if sooner else 'later'}"
    if (other := _INSTEAD_OF.search(words)) and find_period(text[other.end() :], now, "ahead"):
        which, new = split_move(text[: other.start()], now)
        return f"{which} {text[other.end() :]}", new
    for towards in _TOWARDS.finditer(words):
        new = as_a_time(text[towards.end() :])
        if (
            (phrases := time_phrases(lower_case(new)))
            and phrases[0].start <= len("the ")
            and find_period(new, now, "ahead")
        ):
            return text[: towards.start()], new
    if not (period := find_period(text, now, "ahead")):
        hour = re.search(r"(?<=\b(?:it|at) )\d\d?\W*(?:instead\W*)?$|(?<=that )\d\d?\W*$", words)
        return (text[: hour.start()], text[hour.start() :]) if hour else (text, "")
    new = period.rest if find_period(period.rest, now, "ahead") else text
    return (text if new != text else period.rest), new


def is_a_rule(text: str, now: datetime) -> bool:
    """As "every Thursday" is."""
    return bool(_take_repeat(text, now)[1])


def split_onwards(text: str, now: datetime, means_all: bool) -> tuple[str, datetime] | None:
    """Of "choir from 1 April on": the words before, and the first moment meant. None if there is no such open end.

    A bare "from Tuesday" has one only with `means_all`, as it may be that day's event.
    """
    words = lower_case(text)
    for found in _OPEN_START.finditer(words):
        period = find_period(words[found.start() if found[1] == "after" else found.end() :], now, "ahead")
        if not period or period.facts.keys() & HOUR_FACTS:
            continue
        is_one_day = period.last_day == period.start.date()
        is_open = found[1] != "from" or (means_all and is_one_day)
        if _ONWARDS.fullmatch(period.rest) or (is_open and not period.rest.strip(" .!?")):
            return text[: found.start()], period.start
    return None


def as_a_time(text: str) -> str:
    """A bare "3" is an hour where a time is expected."""
    return (
        f"at {text}"
        if re.match(r"(?:\d\d?(?:\.\d\d)?|half \w+)(?:\W*$| (?:on|instead|please|today|tomorrow)\b)", text)
        else text
    )


def moved_to(event: Event, text: str, now: datetime, answers: Answers) -> Event | None:
    """Keeps whichever of the day, the hour and the length the words leave out. None if they name no time."""
    span = event.end - event.start
    if shift := _SHIFT.search(lower_case(text)):
        by, sign = length(shift[2] or shift[4]), -1 if re.search("earlier|sooner|forward|up", shift[0]) else 1
        start = event.start + (moved(event.start.date(), by, sign) - event.start.date())
        start += timedelta(seconds=sign * by.seconds * (not event.all_day))
        return replace(event, start=start, end=start + span)
    if not (period := find_period(as_a_time(text), now, "ahead")):
        return None
    if "side" in period.facts or _ONE_END.match(lower_case(text)):
        raise UsageError("Nothing was moved. Give its new start, or its start and its end: “Friday 2 to 4pm”.")
    facts, day = period.facts, _new_day(event, period, now, answers)
    offset, one_day = day - period.start.date(), period.last_day == period.start.date()
    if period.is_whole_days and ("all_day" in facts or (event.all_day and not one_day and "week" not in facts)):
        return replace(event, start=period.start + offset, end=period.end + offset, all_day=True)
    if not (facts.keys() & HOUR_FACTS or period.is_moment):
        start = event.start + (day - event.start.date())
        return replace(event, start=start, end=start + span)
    start, span = period.start + offset, timedelta(hours=1) if event.all_day else span
    if not facts.keys() & {"clocks", "window", "exactly"} and "part" in facts:
        same = event.start + (day - event.start.date())
        start = (
            same
            if not event.all_day and start <= same < period.end + offset
            else start.replace(hour=USUAL_HOUR[facts["part"]])
        )
    elif not period.is_moment:
        span = period.end - period.start
    elif "clocks" in facts and not facts["clocks"][0].settled and "part" not in facts and not event.all_day:
        start = at_clock(day, _in_same_half(facts["clocks"][0], event.start.hour), now)
    return replace(event, start=start, end=start + span, all_day=False)


def unread_words(text: str, now: datetime) -> str:
    """What `moved_to` would pass over, in words that should be a time and nothing else."""
    period = None if _SHIFT.search(lower_case(text)) else find_period(as_a_time(text), now, "ahead")
    return period.rest.strip() if period and content_words(period.rest) else ""


def _in_same_half(clock: TimeOfDay, old_hour: int) -> TimeOfDay:
    """An evening event moved "to 8" is at 20:00, and a morning one moved "to 3" is at 15:00."""
    if 7 <= clock.hour <= 11:
        return clock.in_half(old_hour >= (20 if clock.hour == 11 else 17))
    return clock.in_half(not (4 <= clock.hour <= 6 and old_hour < 8))


def _new_day(event: Event, period: Period, now: datetime, answers: Answers) -> date:
    """A bare weekday or day of the month is in the event's own week or month, unless that has passed."""
    facts, old, named = period.facts, event.start.date(), period.facts.keys() & DAY_FACTS
    if not named:
        return old
    if named == {"week"}:
        return period.start.date() + timedelta(old.weekday())
    near = None
    if named == {"weekdays"} and not facts.keys() & {"which", "later"}:
        near = old + timedelta(period.start.weekday() - old.weekday())
    elif named == {"monthdays"}:
        near = old.replace(day=1) + timedelta(period.start.day - 1)
        near = near if near.month == old.month else None
    return near if near and near >= now.date() else _checked_day(period, now, answers)
