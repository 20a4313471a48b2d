"""Which days of the calendar some time phrases name, looking ahead or back."""

from calendar import monthrange
from datetime import date, timedelta

from nightdesk.agenda.when.days import moved
from nightdesk.agenda.when.phrases import Facts
from nightdesk.agenda.when.vocabulary import Length

_DATED = {"monthdays", "figures", "nth", "month", "year", "months_on", "years_on"}
DAY_FACTS = _DATED | {"day", "weekdays", "week", "weekend", "offset", "ago", "span", "exactly"}
Days = tuple[date, date]


def named_days(facts: Facts, today: date, ahead: bool, after: date | None = None) -> Days:
    """The first and the last. Bare names count from `after`, if given. Raises ValueError for a date that none has."""
    first, last = _days(facts, today, ahead, after or today)
    if "whole_week" in facts:
        return _week(first)
    later = facts.get("later", Length())
    return moved(first, later), moved(last, later)


def may_be_a_week_later(facts: Facts, day: date, today: date) -> bool:
    """People differ on "next Friday" said on a Monday, and on "Monday" said on a Monday."""
    if facts.keys() & DAY_FACTS != {"weekdays"} or "later" in facts or _week(day) != _week(today):
        return False
    return facts.get("which") == "next" or (day == today and "which" not in facts)


def _week(day: date) -> Days:
    return day - timedelta(day.weekday()), day + timedelta(6 - day.weekday())


def _days(facts: Facts, today: date, ahead: bool, base: date) -> Days:
    if "span" in facts:
        sign, reach = facts["span"]
        other = moved(today, reach, sign)
        return min(today, other), max(today, other)
    if "day" in facts:
        return (today + timedelta(facts["day"]),) * 2
    if _DATED & facts.keys():
        return _dated(facts, today, ahead, base)
    if reach := facts.get("ago") or facts.get("offset"):
        day = moved(today, reach, -1 if "ago" in facts else 1)
        if "weekdays" in facts:
            return (_week(day)[0] + timedelta(min(facts["weekdays"])),) * 2
        if "ago" in facts and reach.months:
            return _months(day.replace(month=1), 12) if reach.months % 12 == 0 else _months(day, 1)
        slack = timedelta(3 if "ago" in facts and reach.days % 7 == 0 else 0)  # "two weeks ago" is not one day
        return day - slack, day + slack
    monday, which = _week(today)[0] + timedelta(7 * facts.get("week", 0)), facts.get("which")
    if "weekend" in facts:
        back = which == "last" or (not ahead and not which and today.weekday() < 5)
        monday += timedelta(0 if "week" in facts else 7 if which == "next" else -7 * back)
        return monday + timedelta(5), monday + timedelta(6)
    if "weekdays" not in facts:
        return _week(monday) if "week" in facts else (base, base)
    wanted = min(facts["weekdays"])
    if "week" in facts:
        return (monday + timedelta(wanted),) * 2
    base = today if which else base
    gap = (wanted - base.weekday()) % 7
    if which in ("next", "coming"):
        gap = gap or 7
    elif which == "last" or (not ahead and (gap or not which)):
        gap -= 7
    return (base + timedelta(gap),) * 2


def _months(day: date, count: int) -> Days:
    first = day.replace(day=1)
    return first, moved(first, Length(months=count)) - timedelta(1)


def _dated(facts: Facts, today: date, ahead: bool, base: date) -> Days:
    if "figures" in facts:  # 3/4 is whichever of its readings comes sooner
        others = {key: value for key, value in facts.items() if key != "figures"}
        readings = [_dated(others | {"monthdays": (d,), "month": m}, today, ahead, base) for d, m in facts["figures"]]
        return min(readings, key=lambda days: abs(days[0] - base))
    year = facts.get("year") or (today.year + facts["years_on"] if "years_on" in facts else None)
    if year and "month" not in facts:
        return _months(date(year, 1, 1), facts.get("months", 12))
    if year or "months_on" in facts:
        month = date(year, facts["month"], 1) if year else moved(today, Length(months=facts["months_on"]))
        return _in_month(facts, month)
    which = facts.get("which") if "weekdays" not in facts else None
    ahead = {"last": False, "next": True}.get(which or "", ahead)
    for step in range(-2, 100):  # a season may have begun two months ago
        month = moved(base.replace(day=1), Length(months=step if ahead else -step))
        if facts.get("month", month.month) != month.month:
            continue
        try:
            first, last = _in_month(facts, month)
        except ValueError:
            continue
        under_way = first <= base <= last
        if (last >= base if ahead else first <= base) and not (under_way and which in ("last", "next")):
            return first, last
    raise ValueError("no month has that day")


def _in_month(facts: Facts, month: date) -> Days:
    size = monthrange(month.year, month.month)[1]
    if "nth" in facts:
        (rank, *_), wanted = facts["nth"]
        days = [day for day in range(1, size + 1) if month.replace(day=day).weekday() == wanted]
        return (month.replace(day=days[rank - (rank > 0)] if rank <= len(days) else 0),) * 2
    if "monthdays" not in facts:
        return _months(month, facts.get("months", 1))
    days = [day if isinstance(day, int) else size for day in facts["monthdays"]]
    opens = month if days[0] <= days[-1] else moved(month, Length(months=1), -1)  # "28 to 2 May"
    return opens.replace(day=days[0]), month.replace(day=days[-1])
