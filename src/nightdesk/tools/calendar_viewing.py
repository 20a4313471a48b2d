"""Answers a question about the calendar: a period's events, free or busy, or when something is."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date, timedelta
from itertools import groupby

from nightdesk.agenda.calendars.diary import Diary, in_order
from nightdesk.agenda.calendars.events import Event
from nightdesk.agenda.period_days import may_be_a_week_later
from nightdesk.agenda.periods import HOUR_FACTS, Looking, Period, find_period, midnight
from nightdesk.agenda.when.days import spell_day
from nightdesk.embedding import LoadEncoder
from nightdesk.memory.matching import best_matches
from nightdesk.privacy.labels import Labelled, Origin, derive
from nightdesk.tools.calendar_judging import VEIL
from nightdesk.tools.calendar_matching import is_general, named, naming_words, of_topic, search
from nightdesk.tools.tool import NothingFits

ForPhone = Callable[[Event], Event] | None  # where the answer goes to a phone, what that may be shown of an event
MOST_LISTED = 40
_MOST_FOUND, _MOST_OF_A_SERIES = 6, 3
_LONGEST_PERIOD = timedelta(3660)
_FREE = re.compile(r"\b(?:free|busy|availab\w+|clash\w*|conflict\w*|clear|have time|got time|spare)\b", re.I)
# Only near the start of a clause that opens the question: "am I free, or did I book something?" looks ahead.
_PAST = re.compile(r"^(?:\W*\w+){0,3}?\W*\b(?:did|was|were|happened)\b", re.I)
_ASKS_WHEN = re.compile(r"\b(?:when|where|(?:what|which) (?:time|day|date)|how (?:long|many days))\b", re.I)


@dataclass(frozen=True)
class View:
    text: Labelled
    events: list[Event]  # all that were found, even if the text is cut short
    period: Period | None
    problems: list[str]


def about(text: str, events: list[Event], for_phone: ForPhone = None) -> Labelled:
    """Calendar text is private, and is outside text if any of its events is."""
    outside = any(event.title.origin is Origin.OUTSIDE for event in events)
    made = derive(text, *(event.title for event in events))
    label = Labelled(text, True, Origin.OUTSIDE if outside else Origin.ASSISTANT, made.sources)
    if not for_phone or any(for_phone(event).name != event.name for event in events):
        return label
    sources = dict.fromkeys([*made.sources, *(ref for event in events for ref in event.made_from)])
    return replace(label, sources=tuple(sources), fit_for_phone=True)


def view(
    diary: Diary,
    load_encoder: LoadEncoder,
    when: str,
    title: str,
    asked: str = "",
    topic: str = "",
    most: int = MOST_LISTED,
    for_phone: ForPhone = None,
) -> View:
    """Either of `when` and `title` may be a whole sentence. `asked` is the owner's own question, if there is one."""
    said, now = f"{when} {title} {asked}", diary.now
    looking: Looking = "back" if any(map(_PAST.search, (when, title, asked))) else "ahead"
    in_title, in_when = find_period(title, now, looking), find_period(when, now, looking)
    period, free = in_when or in_title, bool(_FREE.search(said))
    words = naming_words(in_title.rest if in_title else title)
    # Words around a time may be any chatter. They are a name only if they were given as one, or come with "when is".
    is_a_name = bool(words) and not in_title and title != when and not (period and (free or is_general(words)))
    if period and asked and not best_matches(words, [asked]):
        is_a_name = False  # a small model fills in a title that nobody said
    words = words or naming_words(in_when.rest if in_when else when)
    lines: list[str] = []
    events: list[Event] = []
    if words and not (period and (free or is_general(words))):
        lines, events = _found(diary, load_encoder, words, period, looking)
        if (
            not events
            and not is_general(words)
            and (is_a_name or (not period and _ASKS_WHEN.search(said) and not free))
        ):
            raise NothingFits(" ".join([f"I found no event like “{words}” in the calendar.", *diary.problems]))
    elif not period and not free and _ASKS_WHEN.search(said):
        events = of_topic(diary, topic)[:1]
        lines = [f"{event}." for event in events]
    if not events or (period and not is_a_name and not _ASKS_WHEN.search(said)):
        unread = [f"I could not read a day in “{when}”, so here is the coming week."] * bool(
            when and not period and re.search(r"\d", when)
        )
        period = period or Period(midnight(now.date(), now), midnight(now.date() + timedelta(8), now))
        listed, shown = _period(diary, period, free, most, for_phone)
        if may_be_a_week_later(period.facts, period.start.date(), now.date()):
            later = Period(period.start + timedelta(7), period.end + timedelta(7), "", period.is_moment, period.facts)
            more, also = _period(diary, later, free, most, for_phone)
            listed, shown = [*listed, "If you mean the week after:", *more], shown + also
        beyond = not set(events) <= set(shown)
        lines, events = [*unread, *listed, *lines * beyond], list(dict.fromkeys(shown + events))
    problems = diary.problems
    warning = [f"This may be incomplete. {' '.join(problems)}"] * bool(problems)
    if any(event.title == VEIL for event in events):
        lines.append("`nightdesk calendar` on your computer shows what is private.")
    return View(about("\n".join(lines + warning), events, for_phone), events, period, problems)


def _found(
    diary: Diary, load_encoder: LoadEncoder, words: str, period: Period | None, looking: Looking
) -> tuple[list[str], list[Event]]:
    if period and (within := named(words, _everything(diary, _whole_days(period)))):
        return _several(within, MOST_LISTED, f"There are {len(within)} in all."), within
    past, coming = search(diary, load_encoder, words, with_reminders=True)
    if past and (looking == "back" or not coming):
        upcoming = f"The next: {_line(coming[0])}" if coming else "There is none to come."
        return [f"The last was: {_line(past[-1])}", upcoming], [past[-1], *coming[:1]]
    shown: list[Event] = []
    for event in coming:
        if len(shown) < _MOST_FOUND and sum(each.uid == event.uid for each in shown) < _MOST_OF_A_SERIES:
            shown.append(event)
    return [*_several(shown, _MOST_FOUND, ""), *["More follow after these."] * (len(coming) > len(shown))], shown


def _several(events: list[Event], most: int, cut_short: str) -> list[str]:
    if len(events) == 1:
        return [_line(events[0])]
    return [f"- {_line(event)}" for event in events[:most]] + [cut_short] * (len(events) > most)


def _line(event: Event) -> str:
    return f"{'Reminder: ' * event.is_reminder}{event.name}: {event.when}."


def _whole_days(period: Period) -> Period:
    end = min(midnight(period.last_day + timedelta(1), period.start), period.start + _LONGEST_PERIOD)
    return Period(midnight(period.start.date(), period.start), end)


def _everything(diary: Diary, period: Period) -> list[Event]:
    return in_order(diary.events(period.start, period.end) + diary.reminders(period.start, period.end))


def _period(diary: Diary, period: Period, free: bool, most: int, for_phone: ForPhone) -> tuple[list[str], list[Event]]:
    """For some hours of a day, the rest of that day is listed too, so that a misread hour hides nothing."""
    days = _whole_days(period)
    events = [for_phone(event) if for_phone else event for event in _everything(diary, days)]
    inside = [event for event in events if event.overlaps(period.start, period.end)]
    busy = [event for event in inside if event.busy]
    known = ", as far as I can see" * bool(diary.problems)
    first = days.start.date()
    if not busy and not diary.is_complete:
        return [f"I cannot tell what is on for {period}.", *_by_day(events, first, most)], events
    if days.last_day != first:
        lines = _by_day(inside, first, most) if inside else []
        taken = {day for day in _days(days) for event in busy if event.start.date() <= day <= event.last_day}
        clear = [f"{day:%A} {day.day} {day:%B}" for day in _days(days) if day not in taken and day >= diary.now.date()]
        if free and not busy:
            lines.insert(0, f"You are free from {period}{known}.")
        elif free:
            lines += [f"Nothing is booked on {', '.join(clear)}{known}."] * (diary.is_complete and 0 < len(clear) <= 31)
            lines.insert(0, f"You are busy for some of {period}:")
        else:
            lines.insert(0, f"From {period}:" if inside else f"Nothing is in the calendar from {period}{known}.")
        return lines + [f"Only the days up to {spell_day(days.last_day)} are shown."] * (days.end < period.end), inside
    if not (free or period.is_moment):
        opening = f"{period}:" if inside else f"Nothing is in the calendar on {period}{known}."
        lines, told = [opening, *_rows(inside, first, most)], inside
    elif busy:
        lines, told = [f"You are busy: {'; '.join(map(str, busy[:most]))}."], busy[:most]
        if period.is_moment and busy[0].start > period.start:
            lines.append(f"That leaves only {period.start:%H:%M} to {busy[0].start:%H:%M}.")
    else:
        lines, told = [f"You are free on {period}{known}."], []
    others = [event for event in events if event not in told]
    heading = "Also that day:" if told or not period.facts.keys() & HOUR_FACTS else "The rest of that day:"
    return lines + [heading] * bool(others) + _rows(others, first, most), events


def _days(period: Period) -> list[date]:
    return [period.start.date() + timedelta(n) for n in range((period.last_day - period.start.date()).days + 1)]


def _by_day(events: list[Event], first: date, most: int) -> list[str]:
    events = _without_repeated_reminders(events)
    lines = []
    for day, same in groupby(events[:most], lambda event: max(first, event.start.date())):
        lines += [spell_day(day), *_rows(list(same), day, most)]
    return lines + _cut_short(events, most)


def _rows(events: list[Event], day: date, most: int) -> list[str]:
    events, rows = _without_repeated_reminders(events), []
    for event in events[:most]:
        mark = ("Repeating reminder: " if event.occurrence else "Reminder: ") * event.is_reminder
        rows.append(f"- {event.hours if event.start.date() == day else f'since {event.when}:'} {mark}{event.name}")
    return rows + _cut_short(events, most)


def _without_repeated_reminders(events: list[Event]) -> list[Event]:
    """A daily reminder is listed once, or it would crowd out the events."""
    firsts = {event.uid: event for event in reversed(events) if event.is_reminder}
    return [event for event in events if not event.is_reminder or firsts[event.uid] is event]


def _cut_short(events: list[Event], most: int) -> list[str]:
    if len(events) <= most:
        return []
    return [f"… and {len(events) - most} more, from {events[most].when} on. Ask for a shorter period to see them."]
