"""Turns a calendar's text into occurrences. Each event is read alone, so a bad one costs only itself."""

import hashlib
import re
from collections.abc import Callable
from contextlib import suppress
from datetime import date, datetime, time, timedelta, tzinfo
from typing import Any

from nightdesk.agenda.calendars.blocks import Block, Line, content_lines, split_blocks
from nightdesk.agenda.calendars.events import Event
from nightdesk.agenda.calendars.sources import Source
from nightdesk.agenda.when.zones import find_zone
from nightdesk.privacy.labels import Labelled, Origin

_TIMING = ("DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE", "RECURRENCE-ID", "SEQUENCE")
_TZID = re.compile(r';TZID=("[^"]*"|[^;]*)', re.I)
_UNREADABLE = (ValueError, KeyError, TypeError, AttributeError, OverflowError, IndexError)
_MOST_FAULTS = 3


def title_of(block: Block) -> str:
    return block.text("SUMMARY") or "An event"


def repeats(block: Block) -> bool:
    return any(block.value(name) for name in ("RRULE", "RDATE", "RECURRENCE-ID"))


class Calendar:
    """Raises NightdeskError if the text is not a calendar. Faults in single events gather in `problems`."""

    def __init__(self, text: str, source: Source, zone: tzinfo) -> None:
        blocks = split_blocks(text)
        self.source, self._zone, self._rows = source, zone, text.split("\n")
        self._defined = {block.text("TZID"): block for block in blocks if block.kind == "VTIMEZONE"}
        self._header = (
            [f"X-WR-TIMEZONE:{name}"] if find_zone((name := blocks[0].value("X-WR-TIMEZONE")).lower()) else []
        )
        self._zones: dict[str, str | None] = {}
        self._faults: dict[str, None] = {}
        self.series: dict[str, list[Block]] = {}
        for block in blocks:
            if block.kind == "VEVENT":
                self.series.setdefault(block.uid, []).append(block)

    @property
    def problems(self) -> list[str]:
        faults = list(self._faults)
        more = [f"{len(faults) - _MOST_FAULTS} more faults."] * (len(faults) > _MOST_FAULTS)
        return [f"In the calendar {self.source}: {fault}" for fault in faults[:_MOST_FAULTS] + more]

    def between(self, start: datetime, end: datetime, wanted: Callable[[Block], bool] = lambda _: True) -> list[Event]:
        """Those that overlap the period."""
        low, high = (f"{day:%Y%m%d}".zfill(8) for day in (start - timedelta(2), end + timedelta(2)))
        found = []
        for blocks in self.series.values():
            if not any(_may_fall_in(block, low, high) and wanted(block) for block in blocks):
                continue
            try:
                found += self._expand(blocks, start, end, wanted)
            except _UNREADABLE:
                for block in blocks:
                    try:
                        found += self._expand([block], start, end, wanted)
                    except _UNREADABLE:
                        fault = f"the event at line {block.first + 1} is left out, as its times cannot be read. Correct them."
                        self._faults[fault] = None
        return [event for event in found if event.overlaps(start, end)]

    def times(self, block: Block, name: str) -> Any:
        """The date or datetime of one property, in its own zone."""
        return self._parse([block]).walk("VEVENT")[0][name].dt

    def _parse(self, blocks: list[Block]) -> Any:
        import icalendar

        rows = ["BEGIN:VCALENDAR", *self._header]
        for number, block in enumerate(blocks):
            timing = [self._mended(line) for line in block.lines if line.name in _TIMING and line.value.strip()]
            rows += ["BEGIN:VEVENT", "UID:series", f"X-BLOCK:{number}", *timing, "END:VEVENT"]
        parsed = icalendar.Calendar.from_ical("\r\n".join([*rows, "END:VCALENDAR"]).encode())
        if any(event.errors or "DTSTART" not in event for event in parsed.walk("VEVENT")):
            raise ValueError
        return parsed

    def _expand(
        self, blocks: list[Block], start: datetime, end: datetime, wanted: Callable[[Block], bool]
    ) -> list[Event]:
        import recurring_ical_events

        if any(re.search("SECONDLY|MINUTELY", block.value("RRULE"), re.I) for block in blocks):
            raise ValueError  # it would take minutes to count
        events = []
        for found in recurring_ical_events.of(self._parse(blocks)).between(start - timedelta(1), end + timedelta(1)):
            block = blocks[int(found["X-BLOCK"])]
            if block.value("STATUS").upper() != "CANCELLED" and wanted(block):
                events.append(self._event(block, found))
        return events

    def _event(self, block: Block, found: Any) -> Event:
        all_day = not isinstance(found["DTSTART"].dt, datetime)
        start, end = self.local(found["DTSTART"].dt), self.local(found["DTEND"].dt)
        is_ours = self.source.path and not block.line("ORGANIZER")
        is_an_anniversary = all_day and "YEARLY" in block.value("RRULE").upper()
        return Event(
            Labelled(title_of(block), True, Origin.OWNER if is_ours else Origin.OUTSIDE),
            start,
            max(end, start + timedelta(all_day)),
            all_day,
            block.text("LOCATION"),
            (block.value("TRANSP").upper() or ("TRANSPARENT" if is_an_anniversary else "")) != "TRANSPARENT",
            block.uid,
            self.source,
            found["RECURRENCE-ID"].dt if repeats(block) else None,
        )

    def local(self, moment: date) -> datetime:
        if not isinstance(moment, datetime):
            return datetime.combine(moment, time(), self._zone)
        return moment.replace(tzinfo=moment.tzinfo or self._zone).astimezone(self._zone)

    def _mended(self, line: Line) -> str:
        value = "".join(line.value.split()).strip(";,").upper()
        value = re.sub(r"(?<!\d)9999(?=\d{4})", "2999", value)  # "for ever", and too near the last date that there is
        if line.name == "SEQUENCE" and not value.isdigit():
            value = "0"

        def renamed(found: re.Match[str]) -> str:
            if (name := found[1].strip('"')) not in self._zones:
                self._zones[name] = self._zone_named(name)
            if not self._zones[name]:
                self._faults["a time zone is not defined, so its times are taken as local. Export it again."] = None
            return f";TZID={self._zones[name]}" if self._zones[name] else ""

        return f"{line.name}{_TZID.sub(renamed, line.parameters)}:{value}"

    def _zone_named(self, name: str) -> str | None:
        """A name that the library will take to mean this calendar's zone."""
        import icalendar
        from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

        if ("/" in name or name == "UTC") and (zone := find_zone(name.lower())):
            return zone.key
        if block := self._defined.get(name):
            # The library remembers zones by name, across files, so each definition gets a name of its own.
            lines = content_lines("\n".join(self._rows[block.first + 1 : block.end]))
            body = "\r\n".join(str(line) for line in lines if line.name != "TZID")
            unique = f"zone-{hashlib.sha256(body.encode()).hexdigest()[:16]}"
            with suppress(*_UNREADABLE, AssertionError):
                icalendar.Timezone.from_ical(f"BEGIN:VTIMEZONE\r\nTZID:{unique}\r\n{body}".encode())
                if icalendar.timezone.tzp.timezone(unique):
                    return unique
        if name in WINDOWS_TO_OLSON:
            return str(WINDOWS_TO_OLSON[name])
        # Outlook also writes what its menu shows: "(UTC+01:00) Amsterdam, Berlin" or "(UTC-05:00) Eastern Time (US & Canada)".
        parts = [part.strip() for part in re.split(r"[(),/;]", name) if part.strip()]
        for part in sorted(parts, key=lambda part: part.upper().startswith(("UTC", "GMT"))):
            if windows := WINDOWS_TO_OLSON.get(part.replace(" Time", " Standard Time")):
                return str(windows)
            if zone := find_zone(part.lower()):
                return zone.key
        return None


def _may_fall_in(block: Block, low: str, high: str) -> bool:
    """A look at the digits, which spares parsing years of events."""
    begins, ends = block.value("DTSTART")[:8], block.value("DTEND")[:8]
    if not begins.isdigit() or len(begins) < 8 or block.line("RDATE"):
        return True
    if rule := block.value("RRULE"):
        until = re.search(r"UNTIL=(\d{8})", rule)
        return begins <= high and not (until and until[1] < low and ends in ("", begins))
    return begins <= high and (max(begins, ends) >= low or bool(block.line("DURATION")))
