"""Holds the owner's dated plans against the calendar: clashes, days with nothing planned, and days just gone."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, time, timedelta

from nightdesk.agenda.calendars import Happening
from nightdesk.agenda.period_days import DAY_FACTS
from nightdesk.agenda.periods import Period, find_period, midnight
from nightdesk.agenda.when.clauses import looks_ahead
from nightdesk.inner.likeness import Compare
from nightdesk.language.languages import ENGLISH
from nightdesk.language.text import clip, sentences
from nightdesk.language.words import has_any, is_negated, split_words
from nightdesk.sleep.dreams.dream_journal import CLASHES, COMING_UP, QUESTION
from nightdesk.sleep.dreams.findings import Finding
from nightdesk.sleep.dreams.remarks import Remark, matter_stems, on_the_matter, spoken, taken_up

AHEAD = timedelta(days=8)
_NOTICE = timedelta(days=3)
_JUST_GONE = timedelta(days=2)
_LONGEST = timedelta(days=21)
_HOUR = timedelta(hours=1)
_IN_A_PLACE = re.compile(r"\b(?:in|to) [A-Z]")


@dataclass(frozen=True)
class Plan:
    remark: Remark
    period: Period

    def says(self, *lists: str) -> bool:
        return any(has_any(self.remark.text, name) for name in lists)

    @property
    def is_one_day(self) -> bool:
        return self.period.start.date() == self.period.last_day


def plans(compare: Compare, facts: Sequence[Remark], said: Sequence[Remark], now: datetime) -> list[Plan]:
    """Those of the days around now that the owner has not since moved or called off."""
    found = [plan for remark in (*facts, *said) for plan in _plans_in(remark, now)]
    found = [plan for plan in found if now - _JUST_GONE < plan.period.end and plan.period.start < now + AHEAD]
    filed = {(ref, plan.period.start) for plan in found for ref in plan.remark.entry.sources}
    return [
        plan
        for plan in found
        if (plan.remark.entry.ref, plan.period.start) not in filed
        and not any(_overrules(later, plan, now) for later in taken_up(compare, plan.remark, said))
    ]


def against_the_calendar(
    compare: Compare, plan: Plan, calendar: Sequence[Happening], now: datetime
) -> Iterator[Finding]:
    period, cites = plan.period, (plan.remark.entry,)
    if period.end <= now:
        return
    same = _entries_for(compare, plan, calendar)
    events = [each for each in calendar if each.event and not each.all_day]
    meant = [each for each in same if each in events]
    if _is_away(plan):
        in_the_way = [each for each in events if period.start <= each.start < period.end and each not in same]
    elif period.is_moment:
        in_the_way = [each for each in events if abs(each.start - period.start) < _HOUR and each not in same]
    else:
        in_the_way = []
    # A title that stands several times is a series, and the plan may be one more of it.
    elsewhere = len(meant) == 1 and plan.is_one_day and not plan.says("yearly", "falling_due")
    if elsewhere and not _agrees(period, meant[0]):
        in_the_way = meant
    if in_the_way:
        listed = " and ".join(f"“{clip(e.title.text, 80)}” on {spoken(e.start)} at {e.clock}" for e in in_the_way[:2])
        titles = tuple(each.title for each in in_the_way[:2])
        yield Finding(CLASHES, f"{plan.remark.told}, but the calendar has {listed}.", cites, titles)
    elif not same and _needs_notice(plan, now):
        text = f"{plan.remark.told}. That is {spoken(period.start)}, and I see no event or reminder for it."
        yield Finding(COMING_UP, text, cites)


def unreported(compare: Compare, plan: Plan, said: Sequence[Remark], now: datetime) -> Iterator[Finding]:
    """An occasion that has just passed, of which the owner has said nothing since it began."""
    if plan.period.end <= now and plan.is_one_day and plan.says("events_with_a_start", "occasions"):
        since = [each for each in taken_up(compare, plan.remark, said) if _said_at(each, now) >= plan.period.start]
        if not since and _said_at(plan.remark, now) < midnight(plan.period.start.date(), now):
            text = f"{plan.remark.told}. That was {spoken(plan.period.start)}. How did it go?"
            yield Finding(QUESTION, text, (plan.remark.entry,))


def _said_at(remark: Remark, now: datetime) -> datetime:
    return datetime.combine(remark.day or now.date(), time.fromisoformat(remark.entry.time or "00:00"), now.tzinfo)


def _plans_in(remark: Remark, now: datetime) -> Iterator[Plan]:
    for sentence in sentences(remark.text):
        yearly = has_any(sentence, "yearly")
        period = find_period(sentence, _said_at(remark, now), "ahead")
        if not period or not DAY_FACTS & period.facts.keys() or _is_off(sentence):
            continue
        dated = {"month", "monthdays"} <= period.facts.keys()
        if yearly and dated:
            day = f"{period.start.day} {ENGLISH.months[period.start.month - 1]}"
            period = find_period(day, now, "ahead") or period
        # Else "I went on Friday" would be next Friday, and a weekday in an undated note would come every week.
        elif not (dated or (remark.day and (looks_ahead(sentence.lower()) or period.facts.get("which") == "next"))):
            continue
        if "vague" not in period.facts and period.end - period.start <= _LONGEST and _is_the_owners(remark, sentence):
            yield Plan(Remark(remark.entry, sentence), period)


def _is_the_owners(remark: Remark, sentence: str) -> bool:
    cues = ("about_oneself", "events_with_a_start", "occasions", "falling_due", "yearly", "being_away")
    return bool(matter_stems(sentence)) and (remark.is_fact or any(has_any(sentence, name) for name in cues))


def _is_off(text: str) -> bool:
    return has_any(text, "called_off") or is_negated(text)


def _overrules(later: Remark, plan: Plan, now: datetime) -> bool:
    if has_any(later.text, "called_off"):
        return True
    period = find_period(later.text, _said_at(later, now), "ahead")
    moved = period and period.start > _said_at(later, now) and period.start.date() != plan.period.start.date()
    return bool(moved) and not plan.says("yearly")


def _entries_for(compare: Compare, plan: Plan, calendar: Sequence[Happening]) -> list[Happening]:
    """On the plan's own days a shared word is enough, as a title is often one word."""
    alike = on_the_matter(compare, plan.remark.text, [each.title.text for each in calendar])
    first, last = plan.period.start.date(), plan.period.last_day
    return [
        each
        for each, is_alike in zip(calendar, alike, strict=True)
        if is_alike or (first <= each.start.date() <= last and plan.remark.stems & matter_stems(each.title.text))
    ]


def _is_away(plan: Plan) -> bool:
    """The owner, and not someone else, is away or in a named place."""
    opening = split_words(plan.remark.text.lower())[0].partition("'")[0]
    elsewhere = plan.says("being_away") or (not plan.is_one_day and bool(_IN_A_PLACE.search(plan.period.rest)))
    return elsewhere and opening in ENGLISH.words("oneself", "being_away")


def _agrees(period: Period, event: Happening) -> bool:
    return abs(event.start - period.start) < _HOUR if period.is_moment else event.start.date() == period.start.date()


def _needs_notice(plan: Plan, now: datetime) -> bool:
    """Not what was said only yesterday of today or tomorrow: the owner has that in mind."""
    left = plan.period.start.date() - now.date()
    fresh = plan.remark.day is not None and plan.period.start.date() - plan.remark.day <= _JUST_GONE
    if fresh or not plan.is_one_day:
        return False
    if plan.says("yearly", "falling_due"):
        return left < AHEAD
    return left <= _NOTICE and plan.says("events_with_a_start", "occasions")
