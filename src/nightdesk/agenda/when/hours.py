"""Which time of day a request names."""

from datetime import date, datetime, time, timedelta

from nightdesk.agenda.schedules import instant
from nightdesk.agenda.when.clocks import EVENING_TASK, MORNING_TASK, TimeOfDay, by_habit, in_part_of_day
from nightdesk.agenda.when.phrases import Facts
from nightdesk.agenda.when.questions import Answers

USUAL_HOUR = {None: 9, "morning": 9, "lunch": 12, "afternoon": 15, "evening": 18, "night": 20}


def at_clock(day: date, clock: TimeOfDay, now: datetime) -> datetime:
    """A time that the clocks skip becomes the real time that follows it."""
    return instant(datetime.combine(day, time(*divmod(clock.minutes, 60)), now.tzinfo)).astimezone(now.tzinfo)


def first_day_for(clock: TimeOfDay, now: datetime) -> date:
    return now.date() + timedelta(instant(at_clock(now.date(), clock, now)) <= instant(now))


def hours_of(facts: Facts, task: str, now: datetime, answers: Answers, soonest: bool = False) -> list[TimeOfDay]:
    """With `soonest`, a bare hour that has passed this morning means this evening."""
    part = facts.get("part")
    if "clocks" not in facts:
        same = "same_time" in facts
        return [TimeOfDay(now.hour, now.minute, True) if same else TimeOfDay(USUAL_HOUR[part], 0, True)]
    if part:
        return [in_part_of_day(clock, part) for clock in facts["clocks"]]
    clocks: list[TimeOfDay] = []
    for clock in facts["clocks"]:
        settled = clock if clock.settled else _settle(clock, task, now, answers, soonest, "day" in facts)
        if clocks and not clock.settled and settled.minutes <= clocks[-1].minutes:
            settled = clock.in_half(True)  # "at 8 and 8" runs forward through the day
        clocks.append(settled)
    return clocks


def _settle(clock: TimeOfDay, task: str, now: datetime, answers: Answers, soonest: bool, today: bool) -> TimeOfDay:
    early, late = clock.in_half(False), clock.in_half(True)
    usual = by_habit(clock, task)
    if soonest and first_day_for(early, now) > now.date():
        evening_ahead = first_day_for(late, now) == now.date()
        if today or (evening_ahead and usual != early):
            return late
        if evening_ahead and not MORNING_TASK.search(task.lower()):
            usual = None if clock.in_digits else late
        elif not evening_ahead and usual == late and not EVENING_TASK.search(task.lower()) and now.hour >= 21:
            usual = None
    halves = {f"{early} (morning)": early, f"{late} (evening)": late}
    return usual or answers.choose("Morning or evening?", halves)
