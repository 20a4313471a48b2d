"""Reads "remind me ..." into a task and a schedule. Where two times are possible it asks."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta, tzinfo

from nightdesk.agenda.schedules import At, Schedule, instant, spell
from nightdesk.agenda.when.days import DAY_FACTS, moved, named_day, spell_day
from nightdesk.agenda.when.hours import at_clock, first_day_for, hours_of
from nightdesk.agenda.when.phrases import Facts
from nightdesk.agenda.when.questions import Answers, Unclear, Unread
from nightdesk.agenda.when.repeating import repeating
from nightdesk.agenda.when.said import Said
from nightdesk.agenda.when.sentence import split_request

ONLY_WHEN_REPEATING = {"window", "skipped", "lasting", "on_the_hour"}


@dataclass(frozen=True)
class ReminderRequest:
    task: str
    schedule: Schedule


def read_request(request: str, now: datetime, chosen: Sequence[int] = ()) -> ReminderRequest:
    """Raises Unclear with a question; `chosen` holds the answers to earlier ones, counted from 0."""
    return read_said(*split_request(request), now, Answers(chosen))


def read_said(task: str, said: Said, now: datetime, answers: Answers) -> ReminderRequest:
    """The same, for a request that is already parted."""
    if "impossible" in said.main:
        raise Unclear(f"{said.main['impossible']}. When should I remind you?")
    if not said.main and not said.start:
        raise Unclear("When should I remind you? For example: “tomorrow at 9”, “in 20 minutes”, “every Friday at 4pm”.")
    zone: tzinfo = said.main.get("zone") or now.tzinfo  # type: ignore[assignment]
    try:
        if {"repeat", "habit"} & said.main.keys():
            schedule = repeating(said, task, now.astimezone(zone), answers)
        else:
            schedule = Schedule(At(_once(said, task, now.astimezone(zone), now.date(), answers)), zone)
            if "absolute" in said.main and isinstance(schedule.rule, At) and now.tzinfo:
                schedule = Schedule(At(schedule.rule.moment.astimezone(now.tzinfo)), now.tzinfo)
        upcoming = schedule.upcoming(now, now, 1)
    except (ValueError, OverflowError) as error:
        raise Unclear(f"That cannot be scheduled: {error}. When should I remind you?") from None
    if not upcoming:
        when = spell(schedule.rule.moment) if isinstance(schedule.rule, At) else "The last of those times"
        raise Unclear(f"{when} has already passed. When should I remind you?")
    return ReminderRequest(task, schedule)


def _once(said: Said, task: str, now: datetime, owners_today: date, answers: Answers) -> datetime:
    facts = said.main
    if said.start or said.until or ONLY_WHEN_REPEATING & facts.keys():
        raise Unclear("Should that repeat? Say how often (“every day at 9”), or give one day and time.")
    offset, lead = facts.get("offset"), facts.get("lead")
    if offset and (offset.seconds or not facts.keys() & {"clocks", "part", "weekdays"}):
        if facts.keys() - {"offset", "zone", "same_time"} and facts.get("day") != 0:
            raise Unclear("I see both a length of time and a date or hour in that. Which one is it?")
        base = (
            datetime.combine(moved(now.date(), offset), now.timetz())
            if offset.days or offset.months or offset.working_days
            else now
        )
        moment = (instant(base) + timedelta(seconds=offset.seconds)).astimezone(now.tzinfo)
        exact = moment - now < timedelta(minutes=10)
        return moment.replace(microsecond=0, second=moment.second if exact else 0)
    if lead and lead.seconds and "clocks" not in facts:
        raise Unread("Before what time? Give the hour too.")
    moment = _day_and_hour(facts, task, now, owners_today, answers)
    if later := facts.get("later"):
        moment = instant(moment) + timedelta(seconds=later.seconds)
    if lead:
        moment = moment.astimezone(now.tzinfo)
        moment = instant(datetime.combine(moved(moment.date(), lead, -1), moment.timetz())) - timedelta(
            seconds=lead.seconds
        )
    return moment.astimezone(now.tzinfo)


def _date_or_hour(facts: Facts, today: date, answers: Answers) -> Facts:
    """Asks about "Friday 6" if the next 6th is a Friday."""
    if "or_monthday" not in facts or "part" in facts or facts.keys() & DAY_FACTS != {"weekdays"}:
        return facts
    number = facts["or_monthday"]
    day = named_day({"monthdays": (number,)}, today, today, answers)
    if day.weekday() not in facts["weekdays"]:
        return facts
    as_date = {key: value for key, value in facts.items() if key != "clocks"} | {"monthdays": (number,)}
    return answers.choose("Which do you mean?", {spell_day(day): as_date, f"{day:%A} at {number} o'clock": facts})


def _day_and_hour(facts: Facts, task: str, now: datetime, owners_today: date, answers: Answers) -> datetime:
    facts = _date_or_hour(facts, now.date(), answers)
    dated = bool(DAY_FACTS & facts.keys())
    if not dated and not facts.keys() & {"clocks", "part"}:
        raise (Unread if "lead" in facts else Unclear)("When should I remind you? Give a day and a time.")
    if facts.get("day") == 0 and not facts.keys() & {"clocks", "part", "later"}:
        raise Unclear("At what time today?")
    today_only = facts.get("day", None if dated else 0) == 0 and "later" not in facts
    clocks = hours_of(facts, task, now, answers, soonest=today_only)
    if len(clocks) > 1:
        raise Unclear("I see more than one time in that. Set one reminder for each, or say “every day”.")
    clock = clocks[0]
    if not dated:
        return at_clock(first_day_for(clock, now), clock, now)
    today = now.date()
    if "day" in facts and today != owners_today:
        days = {spell_day(day + timedelta(facts["day"])): day for day in sorted((today, owners_today))}
        today = answers.choose("It is another date there already. Which day do you mean?", days)
    night = facts.get("part") == "night" and clock.minutes < 5 * 60
    day = named_day(facts, today, today if night or clock.midnight else first_day_for(clock, now), answers)
    if facts.get("day") == 1 and now.time() < time(4) and "zone" not in facts:
        day = answers.choose("It is past midnight. Which day do you mean?", {spell_day(d): d for d in (today, day)})
    same, following = at_clock(day, clock, now), at_clock(day + timedelta(1), clock, now)
    if clock.midnight and clock.shift < 0:
        return same
    if night or (clock.midnight and (facts.get("day") == 0 or "part" in facts)):
        return same if facts.get("day") == 0 and same > now else following
    if clock.midnight:
        return answers.choose("Which midnight?", {spell(moment): moment for moment in (following, same)})
    return same
