"""Turns "every ..." into a cron line where cron can say it, and into an interval where it cannot."""

from dataclasses import replace
from datetime import date, datetime, time, timedelta, tzinfo

from nightdesk.agenda.schedules import Cron, Every, Schedule, instant
from nightdesk.agenda.when.clocks import TimeOfDay
from nightdesk.agenda.when.days import CALENDAR_FACTS, DAY_FACTS, moved, named_day, with_figures_read
from nightdesk.agenda.when.hours import at_clock, first_day_for, hours_of
from nightdesk.agenda.when.phrases import LAST_WORKING_DAY, Facts
from nightdesk.agenda.when.questions import Answers, Unclear
from nightdesk.agenda.when.said import Said
from nightdesk.agenda.when.vocabulary import Length

WEEK = frozenset(range(7))
NO_SUCH_RULE = "I cannot repeat a reminder in quite that way. Can you put it more simply, or as several reminders?"


def repeating(said: Said, task: str, now: datetime, answers: Answers) -> Schedule:
    facts = with_figures_read(said.main, answers)
    begins = dict(said.start)
    if "clocks" in begins and facts.setdefault("clocks", begins["clocks"]) != begins["clocks"]:
        raise Unclear("I see more than one time of day in that. Which one is it?")
    if "part" in begins:
        facts.setdefault("part", begins["part"])
    if facts.keys() & {"lead", "later", "which", "months_on", "years_on", "year"}:
        raise Unclear(NO_SUCH_RULE)
    begins |= {key: facts[key] for key in ("day", "offset", "week") if key in facts}
    repeat = facts.get("repeat") or _implied(facts)
    if repeat.seconds:
        schedule = _within_a_day(facts, begins, repeat, task, now, answers)
    else:
        schedule = _by_calendar(facts, begins, repeat, task, now, answers)
    return replace(schedule, until=_ending(facts, said.until, schedule, task, now, answers))


def _implied(facts: Facts) -> Length:
    if CALENDAR_FACTS & facts.keys():
        return Length(months=12 if "month" in facts else 1)
    return Length(days=7 if "weekdays" in facts else 1)


def _first_day(begins: Facts, now: datetime, earliest: date, answers: Answers) -> date | None:
    if not DAY_FACTS & begins.keys():
        return None
    if begins.keys() & DAY_FACTS == {"week"}:
        return max(earliest, now.date() + timedelta(7 * begins["week"] - now.weekday()))
    if begins.keys() & DAY_FACTS <= {"month", "months_on"}:
        begins = begins | {"monthdays": (1,)}
    return named_day(begins | {"anchor": True}, now.date(), earliest, answers)


def _by_calendar(facts: Facts, begins: Facts, repeat: Length, task: str, now: datetime, answers: Answers) -> Schedule:
    if begins.get("offset", Length()).seconds:
        raise Unclear(NO_SUCH_RULE)
    clocks = hours_of(facts, task, now, answers)
    if facts.get("times_a_day", len(clocks)) != len(clocks):
        raise Unclear("At which times of day? For example: “every day at 8am and 8pm”.")
    days = facts.get("weekdays", WEEK) - facts.get("skipped", frozenset())
    if (
        not days
        or facts.keys() & {"window", "on_the_hour"}
        or repeat.working_days > 1
        or (repeat.months and repeat.days)
    ):
        raise Unclear(NO_SUCH_RULE)
    if days != WEEK and any(clock.midnight or (facts.get("part") == "night" and clock.hour < 5) for clock in clocks):
        after = {"in the night that follows": frozenset((day + 1) % 7 for day in days), "as that day begins": days}
        days = answers.choose("Which night do you mean?", after) if clocks[0].shift >= 0 else days
    earliest = min(first_day_for(clock, now) for clock in clocks)
    given = _first_day(begins, now, earliest, answers)
    first = given or earliest
    if repeat.months:
        fields = _month_fields(facts, repeat.months, given, first, days)
    elif CALENDAR_FACTS & facts.keys():
        raise Unclear(NO_SUCH_RULE)
    elif repeat.days % 7 == 0 and repeat.days and "weekdays" not in facts and not given:
        raise Unclear("On which day of the week? For example: “every Monday at 9”.")
    elif repeat.days in (0, 1, 7):
        days = days & {0, 1, 2, 3, 4} if repeat.working_days else days
        fields = f"* * {weekday_field({first.weekday()} if repeat.days == 7 and 'weekdays' not in facts else days)}"
    else:
        if len(clocks) > 1 or (days != WEEK and (len(days) > 1 or repeat.days % 7)):
            raise Unclear(NO_SUCH_RULE)
        first += timedelta(min((day - first.weekday()) % 7 for day in days))
        return Schedule(Every(timedelta(repeat.days), True), _zone(now), at_clock(first, clocks[0], now))
    start = datetime.combine(given, time(), now.tzinfo) if given else None
    return Schedule(Cron(f"{time_fields([clock.minutes for clock in clocks])} {fields}"), _zone(now), start)


def _month_fields(facts: Facts, months: int, given: date | None, first: date, days: frozenset[int]) -> str:
    if 12 % months or days != WEEK or ("month" in facts and months != 12):
        raise Unclear(NO_SUCH_RULE)
    if "nth" in facts:
        ranks, weekday = facts["nth"]
        day_field = "*"
        week_field = ",".join(f"{(weekday + 1) % 7}{'L' if rank < 0 else f'#{rank}'}" for rank in ranks)
    elif monthdays := facts.get("monthdays", (given.day,) if given else ()):
        day_field, week_field = ",".join(map(str, monthdays)), "*"
        if len(monthdays) > 1 and LAST_WORKING_DAY in monthdays:
            raise Unclear(NO_SUCH_RULE)
    else:
        raise Unclear("On which day of the month? For example: “on the 1st of every month”.")
    if months == 1:
        return f"{day_field} * {week_field}"
    if "month" not in facts and not given:
        raise Unclear("Starting in which month? For example: “every 3 months starting 1 January”.")
    eve = datetime.combine(first, time()).astimezone() - timedelta(seconds=1)
    month = (
        facts.get("month") or Schedule(Cron(f"0 12 {day_field} * {week_field}"), _zone(eve)).upcoming(eve, eve)[0].month
    )
    return f"{day_field} {','.join(map(str, sorted((month - 1 + step) % 12 + 1 for step in range(0, 12, months))))} {week_field}"


def _within_a_day(facts: Facts, begins: Facts, repeat: Length, task: str, now: datetime, answers: Answers) -> Schedule:
    step, spare = divmod(repeat.seconds + repeat.days * 86400, 60)
    if spare or repeat.months or facts.keys() & (CALENDAR_FACTS | {"part"}):
        raise Unclear(NO_SUCH_RULE if step else "Once a minute is the most often that I can remind you. How often?")
    days = facts.get("weekdays", WEEK) - facts.get("skipped", frozenset())
    given = _first_day(begins, now, now.date(), answers)
    if "window" in facts or days != WEEK or "on_the_hour" in facts:
        if "clocks" in facts or (days != WEEK and "habit" not in facts and "skipped" not in facts):
            raise Unclear(NO_SUCH_RULE)
        window = facts.get("window", (TimeOfDay(0, 0, True), TimeOfDay(23, 59, True)))
        opens, closes = (clock.minutes for clock in hours_of({"clocks": window}, "", now, answers))
        minutes = [minute % 1440 for minute in range(opens, closes + 1 + 1440 * (closes < opens), step)]
        if step < 60 and minutes[-1] == closes and closes % 60 == opens % 60:
            minutes.pop()  # cron has no way to add the closing time alone
        start = datetime.combine(given, time(), now.tzinfo) if given else None
        return Schedule(Cron(f"{time_fields(minutes)} * * {weekday_field(days)}"), _zone(now), start)
    if "clocks" in facts:
        clock, *others = hours_of(facts, task, now, answers, soonest=given in (None, now.date()))
        if others:
            raise Unclear(NO_SUCH_RULE)
        start = at_clock(given or first_day_for(clock, now), clock, now)
    elif "offset" in begins and begins["offset"].seconds:
        start = instant(now) + timedelta(seconds=begins["offset"].seconds)
    elif given and given != now.date():
        raise Unclear("Starting at what time?")
    else:
        start = instant(now) + timedelta(minutes=step)
    start = start.astimezone(now.tzinfo).replace(second=0, microsecond=0)
    return Schedule(Every(timedelta(minutes=step), False), _zone(now), start)


def _ending(
    facts: Facts, ends: Facts, schedule: Schedule, task: str, now: datetime, answers: Answers
) -> datetime | None:
    if lasting := facts.get("lasting"):
        if lasting.seconds:
            return (instant(now) + timedelta(lasting.days, lasting.seconds)).astimezone(now.tzinfo)
        first = schedule.upcoming(now, now, 1)[0]
        return datetime.combine(moved(first.date(), lasting), first.timetz()) - timedelta(minutes=1)
    within_a_day = bool(facts.get("repeat", Length()).seconds)
    ends = ends or {key: facts[key] for key in facts.keys() & ({"day", "week"} if within_a_day else {"week"})}
    if not ends:
        return None
    if ends.keys() & DAY_FACTS == {"week"}:
        ends = ends | {"weekdays": {6}}
    dated = bool(DAY_FACTS & ends.keys())
    clock = hours_of(ends, task, now, answers, soonest=not dated)[0] if "clocks" in ends else TimeOfDay(23, 59, True)
    day = named_day(ends | {"anchor": True}, now.date(), now.date(), answers) if dated else first_day_for(clock, now)
    return at_clock(day, clock, now)


def time_fields(times: list[int]) -> str:
    hours, minutes = {minute // 60 for minute in times}, {minute % 60 for minute in times}
    if len(hours) * len(minutes) != len(set(times)):
        raise Unclear("Those times do not fit one schedule. Can you set one reminder for each?")
    return f"{_listed(minutes)} {'*' if len(hours) == 24 else _listed(hours)}"


def weekday_field(days: frozenset[int] | set[int]) -> str:
    return "*" if days == WEEK else _listed({(day + 1) % 7 for day in days})


def _listed(values: set[int]) -> str:
    low, high = min(values), max(values)
    return f"{low}-{high}" if len(values) == high - low + 1 > 2 else ",".join(map(str, sorted(values)))


def _zone(moment: datetime) -> tzinfo:
    assert moment.tzinfo
    return moment.tzinfo
