"""Reads "push it to Sunday" and the like, and changes only what was said of a schedule."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from nightdesk.agenda.schedules import At, Cron, Schedule, instant, spell
from nightdesk.agenda.when.clocks import TimeOfDay
from nightdesk.agenda.when.days import DAY_FACTS, moved, spell_day
from nightdesk.agenda.when.hours import at_clock, hours_of
from nightdesk.agenda.when.phrases import Facts, on_date
from nightdesk.agenda.when.questions import Answers, Unclear
from nightdesk.agenda.when.repeating import time_fields, weekday_field
from nightdesk.agenda.when.replies import as_a_time
from nightdesk.agenda.when.requests import read_said
from nightdesk.agenda.when.said import REPEATS, Said
from nightdesk.agenda.when.sentence import LONGEST_REQUEST, times_in
from nightdesk.agenda.when.vocabulary import LENGTH, Length, length
from nightdesk.language.lazy_pattern import lazy_pattern

_SHIFT = lazy_pattern(
    rf"\b(?:(?:to |by )?(?P<before>{LENGTH}) (?:later|earlier|sooner|back|forwards?)\b"
    rf"|(?:(?:back|forwards?|up|out|later|earlier)(?: by)?|by) (?:another )?(?P<after>{LENGTH})(?!\w)"
    rf"|(?:(?<=it )|(?<=that )|(?<=reminder ))(?:for )?(?P<bare>{LENGTH})\W*$)"
)
_LATER = lazy_pattern(r"\b(?:later|back|delay|postpone|defer|put .* off|(?:push|bump)(?!.* (?:forwards?|up)\b))\b")
_EARLIER = lazy_pattern(r"\b(?:earlier|sooner|(?:bring|pull) .*forwards?|move .*up)\b")
_CLAUSE_END = lazy_pattern(
    r"[,;!?]|\.(?= |$)| (?:instead|rather|please|not|then|because|since|as|so|thanks|if|and i)\b|$"
)
# In order of how surely the new time follows them.
_INTRODUCERS = (r"(?<!quarter) (?:to|till?|until|for) ", r"\b(?:make (?:it|that)|be|meant?|say) ", r"^|\s")
_MINUTES_TO = lazy_pattern(r"(?:^|\b(?:it|that) )(?:\d\d?|five|ten|twenty(?:[ -]five)?)$")
_HOURS_OF_PART = {"morning": range(4, 12), "afternoon": range(12, 18), "evening": range(17, 24), "night": range(19, 24)}
_NEARBY_MINUTES = 180
_REPEATS = "That one repeats. Give its new hour, or its whole new rule, such as “every Sunday at 9”."


@dataclass(frozen=True)
class Move:
    """The new time is `said`, or else the old one shifted by `shift`. `rest` may name what to move."""

    rest: str
    said: Said | None = None
    shift: Length = field(default_factory=Length)
    sign: int = 0  # 1 for later, -1 for earlier, 0 if that was not said


def read_move(words: str) -> Move | None:
    """None if the words give no new time."""
    text = " ".join(words.lower().split())[:LONGEST_REQUEST]
    sign = -1 if _EARLIER.search(text) else 1 if _LATER.search(text) else 0
    if (shift := _SHIFT.search(text)) and not re.match(r" (?:from|after|on|today|tomorrow)\b", text[shift.end() :]):
        if not times_in(text[shift.end() :]):
            return Move(text[: shift.start()], None, length(shift["before"] or shift["after"] or shift["bare"]), sign)
        raise Unclear("I see both a shift and a new time in that. Which day and hour should it be?")
    for introducer in _INTRODUCERS:
        if found := list(_new_times(text, introducer)):
            start, end, said = found[0]
            if any(later > end for later, _, _ in found) and not re.match(r",? (?:not|instead|rather)\b", text[end:]):
                raise Unclear("I see more than one time in that. Which day and hour should it be?")
            _refuse_half_a_time(text[:start], text[end:])
            return Move(f"{text[:start]} {text[end:]}", said, sign=sign)
    return None


def _new_times(text: str, introducer: str) -> Iterator[tuple[int, int, Said]]:
    """Each stretch from an introducing word to the end of a clause that is nothing but a time, the longest first."""
    ends = [end.start() for end in _CLAUSE_END.finditer(text)]
    for mark in list(re.finditer(introducer, text))[:40]:
        if mark[0] == " to " and _MINUTES_TO.search(text[: mark.start()]):
            continue
        for end in reversed([end for end in ends if mark.end() < end < mark.end() + 80][:4]):
            if said := as_a_time(text[mark.end() : end]):
                yield mark.end(), end, said
                break


def _refuse_half_a_time(before: str, after: str) -> None:
    """In "move it to Friday and make it 6", or "to Friday, say 6", neither half may be lost."""
    earlier = any(re.search(r"\b(?:to|till?|until) $", before[:start]) for start, _, _ in times_in(before))
    if earlier or re.match(r"\W*(?:then |please )?(?:and )?(?:make|say|maybe|around|about|before|after|\d)", after):
        raise Unclear("I could not work out all of that. Which day and hour should it be?")


def moved_schedule(old: Schedule, due: datetime, move: Move, task: str, now: datetime, answers: Answers) -> Schedule:
    """`due` is the old schedule's next time. Raises Unclear with a question."""
    due, now = due.astimezone(old.zone), now.astimezone(old.zone)
    if not move.said:
        sign = move.sign or answers.choose("Earlier or later?", {"Earlier": -1, "Later": 1})
        day = datetime.combine(moved(due.date(), move.shift, sign), due.timetz())
        return _next_at(
            old, due, (instant(day) + sign * timedelta(seconds=move.shift.seconds)).astimezone(old.zone), now
        )
    facts = move.said.main | _hour(move.said.main, due, now, answers)
    if REPEATS & facts.keys():
        new = read_said(task, replace(move.said, main=facts), now, answers).schedule
        return replace(new, until=new.until or old.until)
    if isinstance(old.rule, Cron):
        return _with_fields(old, old.rule, facts, move.said.main, task, now, answers)
    facts |= _day(facts, due, now, move.sign, answers)
    new = read_said(task, replace(move.said, main=facts), now, answers).schedule
    return new if old.once else _next_at(old, due, new.upcoming(now, now, 1)[0], now)


def _hour(facts: Facts, due: datetime, now: datetime, answers: Answers) -> Facts:
    """Keeps the old hour if none is said, and gives a bare hour the half of the day that the old one suggests."""
    old = TimeOfDay(due.hour, due.minute, True)
    if "clocks" not in facts:
        counted = facts.get("offset") or facts.get("repeat") or Length()
        fits = "part" not in facts or due.hour in _HOURS_OF_PART.get(facts["part"], ())
        return {"clocks": (old,)} if fits and not counted.seconds else {}
    clock, *others = facts["clocks"]
    if clock.settled or others or "part" in facts:
        return {}
    early, late = clock.in_half(False), clock.in_half(True)
    same_day = not DAY_FACTS & facts.keys()
    if (clock.hour == 12 or clock.hour < 6) and due.hour >= 7:
        return {"clocks": (late,)}
    if nearby := [half for half in (early, late) if abs(half.minutes - old.minutes) <= _NEARBY_MINUTES]:
        return {"clocks": (nearby[0],)}
    if same_day and at_clock(due.date(), early, now) <= now:
        return {"clocks": (late,)}
    if same_day and due.hour >= 12:
        return {
            "clocks": (answers.choose("Morning or evening?", {f"{early} (morning)": early, f"{late} (evening)": late}),)
        }
    return {}


def _day(facts: Facts, due: datetime, now: datetime, sign: int, answers: Answers) -> Facts:
    """Keeps the old day if none is said. A weekday may count from today, or from the old day."""
    named = facts.keys() & DAY_FACTS
    if not named:
        return on_date(due)
    if named == {"week"}:
        return {"weekdays": frozenset({due.weekday()})}
    if named != {"weekdays"} or len(facts["weekdays"]) > 1 or facts.keys() & {"which", "later"}:
        return {}
    (wanted,) = facts["weekdays"]
    following = due + timedelta((wanted - due.weekday()) % 7)
    coming = now + timedelta((wanted - now.weekday()) % 7)
    if sign > 0 or coming.date() == following.date() or (not sign and coming.date() == now.date()):
        return on_date(following)
    same_week = coming.isocalendar()[:2] == due.isocalendar()[:2]
    days = [following - timedelta(7)] if sign < 0 or same_week else [coming, following]
    return on_date(answers.choose("Which one do you mean?", {spell_day(day): day for day in days}))


def _next_at(old: Schedule, due: datetime, new: datetime, now: datetime) -> Schedule:
    """The schedule whose time `due` has become `new`, and whose later times follow suit."""
    if not isinstance(old.rule, Cron):
        if new <= now:
            raise Unclear(f"{spell(new)} has already passed. When should I remind you?")
        return replace(old, rule=At(new)) if old.once else replace(old, start=new)
    minute, hour, day, month, weekday = old.rule.line.split()
    if not (minute.isdigit() and hour.isdigit()):
        raise Unclear(_REPEATS)
    if new.date() != due.date():
        if weekday.isdigit() and day == "*":
            weekday = weekday_field({new.weekday()})
        elif day.isdigit() and weekday == "*" and new.month == due.month:
            day = str(new.day)
        elif (day, weekday) != ("*", "*") or new.time() == due.time():
            raise Unclear(_REPEATS)
    return replace(old, rule=Cron(f"{new.minute} {new.hour} {day} {month} {weekday}"))


def _with_fields(
    old: Schedule, rule: Cron, facts: Facts, said: Facts, task: str, now: datetime, answers: Answers
) -> Schedule:
    """A cron line with a new hour, weekday or day of the month, and the rest as it was."""
    minute, hour, day, month, weekday = rule.line.split()
    named, times = facts.keys() & DAY_FACTS, f"{minute} {hour}"
    if named == {"weekdays"} and day == "*" and weekday.isalnum() and "which" not in facts:
        weekday = weekday_field(facts["weekdays"])
    elif named == {"monthdays"} and weekday == "*" and day != "*":
        day = ",".join(map(str, facts["monthdays"]))
    elif named or said.keys() & {"lead", "window", "lasting", "impossible"}:
        raise Unclear(facts.get("impossible", _REPEATS))
    if said.keys() & {"clocks", "part"}:
        clocks = hours_of(facts, task, now, answers)
        if len(clocks) == 1 and not (minute.isdigit() and hour.isdigit()):
            raise Unclear("That one comes several times a day. Give all of its times, or its whole new rule.")
        times = time_fields([clock.minutes for clock in clocks])
    return replace(old, rule=Cron(f"{times} {day} {month} {weekday}"), zone=facts.get("zone", old.zone))
