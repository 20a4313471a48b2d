"""Adds, moves and cancels events in an iCalendar text. Every other line stays as it is.

These are functions from text to text, so they serve wherever the text is kept.
"""

import re
from collections.abc import Sequence
from datetime import UTC, date, datetime, timedelta

from nightdesk.agenda.calendars.blocks import Block, split_blocks
from nightdesk.agenda.calendars.events import Event
from nightdesk.agenda.calendars.expanding import MADE_FROM, Calendar
from nightdesk.errors import NightdeskError

EMPTY = "BEGIN:VCALENDAR\nVERSION:2.0\nPRODID:-//Nightdesk//Calendar//EN\nEND:VCALENDAR\n"
_YEARS_OF_ZONE = 15  # how far ahead a written VTIMEZONE lists the clock changes
_WIDEST_LINE = 74


def added(text: str, event: Event, rule: str, now: datetime) -> str:
    """A single event is written in UTC. A series is written in its zone, so that it follows the clock changes."""
    from icalendar import Timezone, vText

    text = text if text.strip() else EMPTY
    blocks = split_blocks(text)
    zone = getattr(event.start.tzinfo, "key", "") if rule and not event.all_day else None
    new: list[str] = []
    if zone and not any(block.kind == "VTIMEZONE" and block.value("TZID") == zone for block in blocks):
        first, last = (date(event.start.year + years, 1, 1) for years in (0, _YEARS_OF_ZONE))
        new += Timezone.from_tzid(zone, first_date=first, last_date=last).to_ical().decode().splitlines()
    lines = [f"UID:{event.uid}", f"SUMMARY:{vText(event.title.text).to_ical().decode()}", *_times(event, zone)]
    lines += [f"RRULE:{rule}"] * bool(rule) + ["TRANSP:TRANSPARENT"] * (not event.busy)
    lines += ["CLASS:PRIVATE"] * event.marked + [f"{MADE_FROM}:{' '.join(event.made_from)}"] * bool(event.made_from)
    new += ["BEGIN:VEVENT", *_folded([*lines, "SEQUENCE:0", f"DTSTAMP:{_utc(now)}"]), "END:VEVENT"]
    rows = text.split("\n")
    closing = [block for block in blocks if block.kind == "VCALENDAR"][-1].end - 1
    return "\n".join([*rows[:closing], *new, *rows[closing:]])


def moved(text: str, event: Event, to: Event, now: datetime) -> str:
    """Of a series, only this occurrence."""
    text = _with_own_uid(text, event)
    calendar, master, own = _find(text, event)
    rows, times = text.split("\n"), _times(to, None)
    if own:
        rows[own.first : own.end] = _revised(rows, own, ("DTSTART", "DTEND", "DURATION"), times, now)
    elif master:
        dropped = ("DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE", "EXRULE")
        which = _like_start("RECURRENCE-ID", calendar, master, event)
        rows[master.end : master.end] = _revised(rows, master, dropped, [which, *times], now)
    return "\n".join(rows)


def cancelled(text: str, event: Event, whole_series: bool, now: datetime) -> str:
    text = _with_own_uid(text, event)
    calendar, master, own = _find(text, event)
    rows = text.split("\n")
    for block in reversed(calendar.series[event.uid]):
        if whole_series or event.occurrence is None or block is own:
            del rows[block.first : block.end]
        elif block is master:
            left_out = _like_start("EXDATE", calendar, block, event)
            rows[block.first : block.end] = _revised(rows, block, (), [left_out], now)
    return "\n".join(rows)


def ended(text: str, event: Event, now: datetime) -> str:
    """The series without this occurrence and all that follow it."""
    text = _with_own_uid(text, event)
    calendar, master, _ = _find(text, event)
    if not master or master.line("RDATE") or [line.name for line in master.lines].count("RRULE") != 1:
        raise NightdeskError("that series follows no single rule, so it can only be cancelled whole or by the day.")
    assert event.occurrence
    first, start = calendar.local(event.occurrence), calendar.times(master, "DTSTART")
    if first <= calendar.local(start):
        return cancelled(text, event, True, now)
    # UNTIL takes the form of DTSTART: a day, a time with no zone, or UTC.
    last = event.occurrence - (timedelta(seconds=1) if isinstance(event.occurrence, datetime) else timedelta(1))
    if not isinstance(start, datetime):
        until = f"{last:%Y%m%d}"
    else:
        until = _utc(calendar.local(last)) if start.tzinfo else f"{last:%Y%m%dT%H%M%S}"
    parts = [part for part in master.value("RRULE").split(";") if not re.match(r"(?i)\s*(?:UNTIL=|COUNT=|$)", part)]
    rows = text.split("\n")
    for block in reversed(calendar.series[event.uid]):
        if block is master:
            rule = f"RRULE:{';'.join(parts)};UNTIL={until}"
            rows[block.first : block.end] = _revised(rows, block, ("RRULE",), [rule], now)
        elif block.line("RECURRENCE-ID") and calendar.local(calendar.times(block, "RECURRENCE-ID")) >= first:
            del rows[block.first : block.end]
    return "\n".join(rows)


def _with_own_uid(text: str, event: Event) -> str:
    """Writes a made-up UID into its event, which would otherwise get another with its new time."""
    rows = text.split("\n")
    for block in reversed(split_blocks(text)):
        if block.uid == event.uid != block.value("UID"):
            old = block.line("UID")
            rows[slice(old.first, old.end) if old else slice(block.first + 1, block.first + 1)] = [f"UID:{event.uid}"]
    return "\n".join(rows)


def _find(text: str, event: Event) -> tuple[Calendar, Block | None, Block | None]:
    """The block with the series' rule, and the block that describes this occurrence alone."""
    assert event.source
    assert event.start.tzinfo
    calendar = Calendar(text, event.source, event.start.tzinfo)
    master = own = None
    for block in sorted(calendar.series.get(event.uid, []), key=lambda block: block.sequence):
        if not block.line("RECURRENCE-ID"):
            master = block
        elif event.occurrence and calendar.local(calendar.times(block, "RECURRENCE-ID")) == calendar.local(
            event.occurrence
        ):
            own = block
    if not (master or own):
        raise NightdeskError("the event has just been taken out of it.")
    return (calendar, master, own) if event.occurrence else (calendar, None, master)


def _revised(rows: list[str], block: Block, dropped: Sequence[str], new: list[str], now: datetime) -> list[str]:
    gone = (*dropped, "SEQUENCE", "DTSTAMP", "LAST-MODIFIED")
    cut = {row for line in block.lines if line.name in gone for row in range(line.first, line.end)}
    kept = [rows[row] for row in range(block.first + 1, block.end) if row not in cut]
    stamps = [f"SEQUENCE:{block.sequence + 1}", f"DTSTAMP:{_utc(now)}"]
    return [rows[block.first], *_folded(new + stamps), *kept]


def _like_start(name: str, calendar: Calendar, master: Block, event: Event) -> str:
    """Names the occurrence in the same form as the series' DTSTART, as the standard asks."""
    line, start = master.line("DTSTART"), calendar.times(master, "DTSTART")
    assert line
    assert event.occurrence
    moment = calendar.local(event.occurrence)
    if not isinstance(start, datetime):
        return f"{name};VALUE=DATE:{moment:%Y%m%d}"
    if master.value("DTSTART").upper().endswith("Z"):
        return f"{name}:{_utc(moment)}"
    # A time with no zone of its own is in the calendar's, which the occurrence then carries.
    wall = event.occurrence if not start.tzinfo else moment.astimezone(start.tzinfo)
    return f"{name}{line.parameters}:{wall:%Y%m%dT%H%M%S}"


def _times(event: Event, zone: str | None) -> list[str]:
    """With no zone, in UTC; with one that has no name, by the wall clock."""

    def written(moment: datetime) -> str:
        if event.all_day:
            return f";VALUE=DATE:{moment:%Y%m%d}"
        return f":{_utc(moment)}" if zone is None else f"{zone and f';TZID={zone}'}:{moment:%Y%m%dT%H%M%S}"

    has_length = event.end - event.start > timedelta()
    return [f"DTSTART{written(event.start)}", *[f"DTEND{written(event.end)}"] * has_length]


def _utc(moment: datetime) -> str:
    return f"{moment.astimezone(UTC):%Y%m%dT%H%M%SZ}"


def _folded(lines: list[str]) -> list[str]:
    """Between words where it can be, so that a search of the file's lines still finds a name."""
    rows = []
    for line in lines:
        while len(line.encode()) > _WIDEST_LINE:
            fits = line.encode()[:_WIDEST_LINE].decode(errors="ignore")
            cut = fits.rfind(" ") if " " in fits[10:] else len(fits)
            rows.append(line[:cut])
            line = f" {line[cut:]}"
        rows.append(line)
    return rows
