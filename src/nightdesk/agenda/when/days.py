"""Which day of the calendar a request names."""

from calendar import monthrange
from collections.abc import Iterator
from datetime import date, timedelta

from nightdesk.agenda.when.phrases import LAST_DAY, LAST_WORKING_DAY, Facts
from nightdesk.agenda.when.questions import Answers, Unclear
from nightdesk.agenda.when.vocabulary import Length
from nightdesk.language.dates import MONTHS

CALENDAR_FACTS = {"monthdays", "figures", "nth", "month"}
DAY_FACTS = CALENDAR_FACTS | {"day", "weekdays", "week", "offset", "months_on", "years_on"}


def spell_day(day: date) -> str:
    return f"{day:%A} {day.day} {day:%B %Y}"


def moved(day: date, by: Length, sign: int = 1) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + sign * by.months, 12)
    day = date(year, month + 1, min(day.day, monthrange(year, month + 1)[1])) + timedelta(sign * by.days)
    for _ in range(by.working_days):
        day += timedelta(sign)
        while day.weekday() > 4:
            day += timedelta(sign)
    return day


def with_figures_read(facts: Facts, answers: Answers) -> Facts:
    """3/4 is April in London and March in Boston, so it is asked about."""
    if "figures" not in facts:
        return facts
    if not facts["figures"] or {"month", "monthdays"} & facts.keys():
        raise Unclear("That date is not in the calendar. Which day do you mean?")
    options = {f"{day} {MONTHS[month - 1].title()}": (day, month) for day, month in facts["figures"]}
    day, month = answers.choose("Which date do you mean?", options)
    return {key: value for key, value in facts.items() if key != "figures"} | {"monthdays": (day,), "month": month}


def named_day(facts: Facts, today: date, earliest: date, answers: Answers) -> date:
    """`earliest` is tomorrow if the hour in question has already passed today."""
    facts = with_figures_read(facts, answers)
    if "same_time" in facts and facts.keys() & DAY_FACTS == {"week"}:
        return today + timedelta(7 * facts["week"])
    days = []
    if "day" in facts:
        days.append(today + timedelta(facts["day"]))
    if "offset" in facts:
        reached = moved(today, facts["offset"])
        if "weekdays" in facts and facts["offset"].days % 7 == 0 and not facts["offset"].months:
            ahead = min(facts["weekdays"]) - reached.weekday()
            either_side = (reached + timedelta(ahead), reached + timedelta(ahead % 7))
            reached = answers.choose("Which one do you mean?", {spell_day(day): day for day in either_side})
        days.append(reached)
    if CALENDAR_FACTS & facts.keys():
        days.append(_dated(facts, today, earliest))
    elif {"months_on", "years_on"} & facts.keys() or not (days or "weekdays" in facts):
        raise Unclear("On which day?")
    day = days[0] if days else _by_weekday(facts, today, earliest, answers)
    if len(set(days)) > 1 or (days and "week" in facts):
        raise Unclear("I see more than one day in that. Which day do you mean?")
    if day.weekday() not in facts.get("weekdays", range(7)):
        raise Unclear(f"That date is {spell_day(day)}, which is another day of the week. Which day do you mean?")
    return moved(day, facts.get("later", Length()))


def _by_weekday(facts: Facts, today: date, earliest: date, answers: Answers) -> date:
    names = {f"{date(2024, 1, 1 + day):%A}": day for day in sorted(facts["weekdays"])}
    wanted = answers.choose("On which day? (For all of them, each week, say “every”.)", names)
    this_week = today + timedelta(wanted - today.weekday())
    week_on = this_week + timedelta(7)
    if "week" in facts:
        return this_week + timedelta(7 * facts["week"])
    which = facts.get("which")
    if this_week < earliest or (this_week == today and (which in ("next", "coming"))):
        return week_on
    if which == "next" or (this_week == today and which is None and "anchor" not in facts):
        options = {spell_day(moved(day, facts.get("later", Length()))): day for day in (this_week, week_on)}
        return answers.choose("Which one do you mean?", options)
    return this_week


def _dated(facts: Facts, today: date, earliest: date) -> date:
    picks = facts["nth"][0] if "nth" in facts else facts.get("monthdays", ())
    if len(picks) != 1:
        raise Unclear("On which day? (For several days of each month, say “every month”.)")
    pinned = bool({"year", "years_on", "months_on"} & facts.keys())
    for year, month in _months(facts, today):
        day = _in_month(facts, year, month)
        if day and (pinned or day >= earliest or (day == today and "month" in facts)):
            return day
    raise Unclear("That date is not in the calendar. Which day do you mean?")


def _months(facts: Facts, today: date) -> Iterator[tuple[int, int]]:
    year = facts.get("year") or (today.year + facts["years_on"] if "years_on" in facts else None)
    if year and "month" not in facts:
        raise Unclear("In which month?")
    if year:
        yield year, facts["month"]
        return
    for ahead in [facts["months_on"]] if "months_on" in facts else range(100):
        first = moved(today.replace(day=1), Length(months=ahead))
        if facts.get("month", first.month) == first.month:
            yield first.year, first.month


def _in_month(facts: Facts, year: int, month: int) -> date | None:
    days = [date(year, month, day + 1) for day in range(monthrange(year, month)[1])]
    if "nth" in facts:
        (rank,), wanted = facts["nth"]
        days = [day for day in days if day.weekday() == wanted]
    elif (rank := facts["monthdays"][0]) in (LAST_DAY, LAST_WORKING_DAY):
        days, rank = [day for day in days if rank == LAST_DAY or day.weekday() < 5], -1
    return days[-1] if rank == -1 else days[rank - 1] if 0 < rank <= len(days) else None
