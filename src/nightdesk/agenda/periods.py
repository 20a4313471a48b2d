"""The day, moment or period that a sentence names, in the past or the future."""

import re
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta
from itertools import pairwise
from typing import Literal

from nightdesk.agenda.period_days import DAY_FACTS, named_days
from nightdesk.agenda.period_phrases import adjoin, connects, time_phrases
from nightdesk.agenda.when.clocks import EVENING_TASK, TimeOfDay, by_habit, in_part_of_day
from nightdesk.agenda.when.days import moved, spell_day
from nightdesk.agenda.when.hours import at_clock
from nightdesk.agenda.when.phrases import Facts, Phrase
from nightdesk.agenda.when.vocabulary import Length
from nightdesk.language.text import lower_case

Looking = Literal["back", "ahead"]
LONGEST_TEXT = 2000  # time words further in are not looked for
_PARTS = {"morning": (0, 12), "lunch": (12, 14), "afternoon": (12, 18), "evening": (17, 24), "night": (17, 24)}
_HOUR = timedelta(hours=1)
HOUR_FACTS = {"clocks", "window", "part", "exactly"}
# Not "up to": "what was I up to yesterday" sets no limit.
_BOUND = re.compile(r"\b(since|until|till|before|after|from|between)(?: the)? $")


@dataclass(frozen=True)
class Period:
    """A moment, such as "Friday at 3", lasts an hour."""

    start: datetime
    end: datetime  # exclusive
    rest: str = ""  # the text without its time words
    is_moment: bool = False
    facts: Facts = field(default_factory=dict, compare=False, repr=False)  # what was said, as in when/phrases.py

    @property
    def last_day(self) -> date:
        return max(self.start, self.end - timedelta(seconds=1)).date()

    @property
    def is_whole_days(self) -> bool:
        return self.start.time() == self.end.time() == time()

    def __str__(self) -> str:
        first, last = spell_day(self.start.date()), spell_day(self.last_day)
        if self.is_moment:
            return f"{first}, {self.start:%H:%M}"
        if self.is_whole_days:
            return first if first == last else f"{first} to {last}"
        ends = f"{self.end:%H:%M}".replace("00:00", "24:00")
        return f"{first}, {self.start:%H:%M}" + (f"–{ends}" if first == last else f" to {last}, {ends}")


def midnight(day: date, now: datetime) -> datetime:
    return datetime.combine(day, time(), now.tzinfo)


def find_period(text: str, now: datetime, looking: Looking) -> Period | None:
    """`looking` decides which Friday, 14th or March a bare one is. None if there is no time, or an impossible one."""
    text = " ".join(text.split())
    words = lower_case(text[:LONGEST_TEXT])
    phrases = [phrase for phrase in time_phrases(words) if not phrase.facts.keys() & {"repeat", "habit", "skipped"}]
    # "Friday's" and "my week" count only where nothing else names a day.
    plain = [each for each in phrases if "vague" not in each.facts and not words.startswith(("'s", "’s"), each.end)]
    first, second, used = _gather(words, plain if any(DAY_FACTS & each.facts.keys() for each in plain) else phrases)
    if not first.keys() & (DAY_FACTS | HOUR_FACTS) or "impossible" in first | second:
        return None
    bound = _BOUND.search(words, max(0, used[0].start - 12), used[0].start)
    try:
        if second:
            period = _range(first, second, now, looking, words)
        else:
            period = _one(first, now, "back" if bound and bound[1] == "since" else looking, words)
            period = _bounded(period, bound[1], now, looking) if bound else period
        start, end = period.start.astimezone(now.tzinfo), period.end.astimezone(now.tzinfo)
    except (ValueError, OverflowError):
        return None
    cuts = [(bound.start(), bound.end())] if bound else []
    cuts += [(a.end, b.start) for a, b in pairwise(used) if connects(words, a.end, b.start)]
    rest = without(text, cuts + [(each.start, each.end) for each in used])
    return Period(start, end, rest, period.is_moment, second | first) if start < end else None


def without(text: str, cuts: list[tuple[int, int]]) -> str:
    for start, end in sorted(cuts, reverse=True):
        text = text[:start] + " " + text[end:].removeprefix("'s").removeprefix("’s")
    return re.sub(r" (?=[?!.,]+(?: |$))", "", " ".join(text.split())).strip(" ,")


def _gather(words: str, phrases: list[Phrase]) -> tuple[Facts, Facts, list[Phrase]]:
    """What is said of the start, and of the end if it is a range. A second, separate time stays in the text."""
    first: Facts = {}
    second: Facts = {}
    used: list[Phrase] = []
    for phrase in phrases:
        if used and not second and connects(words, used[-1].end, phrase.start):
            second = dict(phrase.facts)
        else:
            beside = bool(used) and adjoin(words, used[-1].end, phrase.start)
            target = second or first
            other_day = not beside and DAY_FACTS & phrase.facts.keys() and _names_a_day(target, phrase.facts)
            if other_day or any(target.get(key, value) != value for key, value in phrase.facts.items()):
                continue
            target |= phrase.facts
        used.append(phrase)
    return first, second, used


def _names_a_day(said: Facts, more: Facts) -> bool:
    """Whether `more` is another day. "Next week, am I free on Monday?" has only one."""
    keys = (said.keys() | more.keys()) & DAY_FACTS
    return bool(DAY_FACTS & said.keys()) and keys not in ({"week", "weekdays"}, {"months_on", "monthdays"})


def _one(facts: Facts, now: datetime, looking: Looking, words: str, after: date | None = None) -> Period:
    if exact := facts.get("exactly"):
        return _moment(exact.replace(tzinfo=exact.tzinfo or now.tzinfo), facts)
    sign, reach = facts.get("span") or (-1 if "ago" in facts else 1, facts.get("ago") or facts.get("offset"))
    if reach and reach.seconds:
        then = datetime.fromtimestamp(now.timestamp() + sign * (reach.seconds + 86400 * reach.days), now.tzinfo)
        return Period(min(now, then), max(now, then)) if "span" in facts else _moment(then.replace(second=0), facts)
    now = now.astimezone(facts.get("zone") or now.tzinfo)
    first, last = named_days(facts, now.date(), looking == "ahead", after)
    if "window" in facts:
        opens, closes = _window(facts["window"][0], facts["window"][1], facts, words)
        end = at_clock(last + timedelta(closes.minutes <= opens.minutes), closes, now)
        return Period(at_clock(first, opens, now), end)
    if "clocks" in facts:
        return _at_hours(facts, first, last, now, looking, words)
    if "part" in facts and first == last:
        start, end = (midnight(first, now) + timedelta(hours=hour) for hour in _PARTS[facts["part"]])
        return Period(start, end)
    if "lasting" in facts and first == last:
        last = max(first, moved(first, facts["lasting"]) - timedelta(1))
    return Period(now if "from_now" in facts else midnight(first, now), midnight(last + timedelta(1), now))


def _at_hours(facts: Facts, first: date, last: date, now: datetime, looking: Looking, words: str) -> Period:
    clock, *others = (daytime(clock, facts, words) for clock in facts["clocks"])
    if side := facts.get("side"):
        edge = at_clock(first, clock, now)
        return (
            Period(edge, midnight(last + timedelta(1), now)) if side == "after" else Period(midnight(first, now), edge)
        )
    if first != last or others:
        return Period(at_clock(first, clock, now), at_clock(last, max([clock, *others], key=str), now) + _HOUR)
    day = first + timedelta(clock.midnight or (facts.get("part") == "night" and clock.hour < 5))
    if looking == "ahead" and day == now.date() and at_clock(day, clock, now) + _HOUR < now:
        if facts.keys() & (DAY_FACTS | {"which"}) == {"weekdays"}:
            day += timedelta(7)
        elif not facts["clocks"][0].settled and "part" not in facts and clock.hour < 11:
            clock = clock.in_half(True)
    return _moment(at_clock(day, clock, now), facts)


def _moment(start: datetime, facts: Facts) -> Period:
    lasting = facts.get("lasting", Length(seconds=3600))
    end = datetime.combine(moved(start.date(), lasting), start.timetz()) + timedelta(seconds=lasting.seconds)
    return Period(start, end, is_moment="lasting" not in facts)


def daytime(clock: TimeOfDay, facts: Facts, words: str) -> TimeOfDay:
    """A bare hour is in waking hours: "at 3" is 15:00, and "dinner at 8" is 20:00."""
    if "part" in facts:
        return in_part_of_day(clock, facts["part"])
    if clock.settled:
        return clock
    evening = bool(EVENING_TASK.search(words)) and clock.hour < 10
    return by_habit(clock, words) or clock.in_half(evening or clock.hour in (6, 12))


def _window(opens: TimeOfDay, closes: TimeOfDay, facts: Facts, words: str) -> tuple[TimeOfDay, TimeOfDay]:
    """Each end takes its half of the day from the other: "2-4pm", "11-1pm", "9am to 5"."""

    def nearest(clock: TimeOfDay, other: TimeOfDay, sign: int) -> TimeOfDay:
        halves = [clock] if clock.settled else [clock.in_half(False), clock.in_half(True)]
        return min(halves, key=lambda half: sign * (half.minutes - other.minutes) % 1440 or 1440)

    opens = nearest(opens, closes, -1) if closes.settled else daytime(opens, facts, words)
    return opens, nearest(closes, opens, 1)


def _range(first: Facts, second: Facts, now: datetime, looking: Looking, words: str) -> Period:
    if not DAY_FACTS & first.keys():
        first = {key: second[key] for key in second.keys() & DAY_FACTS} | first
    if "weekdays" in first and "weekdays" in second and "week" in second:
        first = {"week": second["week"]} | first
    if "monthdays" in first and "month" in second:
        first = {"month": second["month"]} | first
    if "month" in first and "year" in second:
        first = {"year": second["year"] - (first["month"] > second.get("month", 12))} | first
    opening = _one(first, now, looking, words)
    closing = _one(second, now, "ahead", words, opening.start.date())
    end = closing.start if closing.is_moment else closing.end
    if end <= opening.start and "clocks" in second and not DAY_FACTS & second.keys():
        end += timedelta(hours=24 if second["clocks"][0].settled else 12)
    return Period(opening.start, end) if opening.start < end else Period(closing.start, opening.end)


def _bounded(period: Period, word: str, now: datetime, looking: Looking) -> Period:
    """An open end reaches to today, or a year away."""
    today, tomorrow, year = midnight(now.date(), now), midnight(now.date() + timedelta(1), now), timedelta(366)
    day = midnight(period.start.date(), now)
    if word == "since":
        return Period(period.start, max(tomorrow, period.end))
    if word == "after" and not period.is_whole_days:
        return Period(period.start if period.is_moment else period.end, max(period.end, day + timedelta(1)))
    if word == "after":
        return Period(period.end, tomorrow if looking == "back" and period.end < tomorrow else period.end + year)
    if word in ("until", "till", "before"):
        end = period.start if word == "before" or period.is_moment else period.end
        if word == "before" and day < end:
            return Period(day, end)
        return Period(today if today < end else end - year, end)
    return period
