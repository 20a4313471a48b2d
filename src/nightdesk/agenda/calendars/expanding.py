"""Turns a calendar's text into occurrences. Each event is read alone, so a bad one costs only itself."""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta, tzinfo
from typing import Any

from nightdesk.agenda.calendars.blocks import TIMING, Block, Line, content_lines, outline
from nightdesk.agenda.calendars.events import Event
from nightdesk.agenda.calendars.sources import Source
from nightdesk.agenda.calendars.zone_names import UNREADABLE, defined_zone, known_zone
from nightdesk.privacy.labels import Labelled, Origin
from nightdesk.store.markup import split_marks

_TZID = re.compile(r';TZID=("[^"]*"|[^;]*)', re.I)
# Vendors' parts change no date, and some write "for ever" as a count of 0 or -1.
_RULE_PART = re.compile(r"(?!X-|RSCALE=GREGORIAN|SKIP=OMIT|COUNT=(?:0|-1)$)[^=]+(?:=.+)?")
# Rules that name no frequency, would take minutes to count, never end, or follow another calendar than ours.
_UNCOUNTABLE = re.compile(r"^(?!.*FREQ=)|SECONDLY|MINUTELY|INTERVAL=(?:-|0+\b)|RSCALE=")
_LOOSE_TIME = re.compile(r"(\d{4})-?(\d\d)-?(\d\d)(?:T(\d\d):?(\d\d)(?::?(\d\d)(?:\.\d+)?)?)?")
_MOST_FAULTS = 3
MADE_FROM = "X-NIGHTDESK-FROM"


def title_of(block: Block) -> str:
    return block.text("SUMMARY") or "An event"


def repeats(block: Block) -> bool:
    return any(block.value(name) for name in ("RRULE", "RDATE", "RECURRENCE-ID"))


class Calendar:
    """Raises NightdeskError if the text is not a calendar. Faults in single events gather in `problems`."""

    def __init__(self, text: str, source: Source, zone: tzinfo) -> None:
        found = outline(text)
        blocks, self.is_whole = found.blocks, found.is_whole
        self.source, self._zone, self._rows = source, zone, text.split("\n")
        self._defined = {block.text("TZID"): block for block in blocks if block.kind == "VTIMEZONE"}
        self._zones: dict[str, str | None] = {}
        self._faults = {
            row: f"the event that ends at line {row + 1} is left out, as it has no BEGIN:VEVENT. Add that line."
            for row in found.stray_ends
        }
        if not found.is_whole:
            self._faults[-1] = "it is cut short, so events may be missing. Export it again."
        self._header = []
        if (default := blocks[0].line("X-WR-TIMEZONE")) and (name := blocks[0].text(default.name)):
            if known := known_zone(name):
                self._header = [f"X-WR-TIMEZONE:{known}"]
            elif any(re.search(r"T\d+$", block.value("DTSTART")) and _is_floating(block) for block in blocks):
                self._report_zone(default)
        self.series: dict[str, list[Block]] = {}
        for block in blocks:
            if block.kind == "VEVENT":
                self.series.setdefault(block.uid, []).append(block)

    @property
    def problems(self) -> list[str]:
        faults = list(self._faults.values())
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
            except UNREADABLE:
                readable = [each for block in blocks if (each := self._readable_part(block, start, end))]
                try:
                    found += self._expand(readable, start, end, wanted)
                except UNREADABLE:
                    self._report_event(blocks[0])
        return [event for event in found if event.overlaps(start, end)]

    def times(self, block: Block, name: str) -> Any:
        """The date or datetime of one property, in its own zone."""
        return self._parse([block]).walk("VEVENT")[0][name].dt

    def _readable_part(self, block: Block, start: datetime, end: datetime) -> Block | None:
        """The event without the lines that spoil it, which are reported. None if it has no start to stand on."""

        def can_be_read(lines: list[Line]) -> bool:
            try:
                self._expand([replace(block, lines=lines)], start, end, lambda _: True)
            except UNREADABLE:
                return False
            return True

        if can_be_read(block.lines):
            return block
        kept = [line for line in block.lines if line.name not in TIMING or line is block.line("DTSTART")]
        if not can_be_read(kept):
            self._report_event(block)
            return None
        for line in [line for line in block.lines if line not in kept]:
            if can_be_read([*kept, line]):
                kept.append(line)
            else:
                self._faults[line.first] = (
                    f"the {line.name} at line {line.first + 1} cannot be read, so its event is shown without it. "
                    "Correct it."
                )
        return replace(block, lines=kept)

    def _report_event(self, block: Block) -> None:
        self._faults[block.first] = (
            f"the event at line {block.first + 1} is left out, as its times cannot be read. Correct them."
        )

    def _report_zone(self, line: Line) -> None:
        self._faults[line.first] = (
            f"the time zone at line {line.first + 1} is not defined, so its times are taken as local and may be wrong. "
            "Export the calendar again, or name a zone such as Europe/Paris."
        )

    def _parse(self, blocks: list[Block]) -> Any:
        import icalendar

        rows = ["BEGIN:VCALENDAR", *self._header]
        for number, block in enumerate(blocks):
            timing = [self._mended(line) for line in block.lines if line.name in TIMING and line.value.strip()]
            if any(line.startswith("RRULE") and _UNCOUNTABLE.search(line) for line in timing):
                raise ValueError
            rows += ["BEGIN:VEVENT", "UID:series", f"X-BLOCK:{number}", *timing, "END:VEVENT"]
        parsed = icalendar.Calendar.from_ical("\r\n".join([*rows, "END:VCALENDAR"]).encode())
        if any(event.errors or "DTSTART" not in event for event in parsed.walk("VEVENT")):
            raise ValueError
        for event in parsed.walk("VEVENT"):
            _include_last_day(event)
        return parsed

    def _expand(
        self, blocks: list[Block], start: datetime, end: datetime, wanted: Callable[[Block], bool]
    ) -> list[Event]:
        import recurring_ical_events

        events, marked = [], any(map(_is_marked, blocks))
        made_from = tuple(dict.fromkeys(ref for each in blocks for ref in each.value(MADE_FROM).split()))
        for found in recurring_ical_events.of(self._parse(blocks)).between(start - timedelta(1), end + timedelta(1)):
            block = blocks[int(found["X-BLOCK"])]
            if block.value("STATUS").upper() != "CANCELLED" and wanted(block):
                events.append(replace(self._event(block, found), marked=marked, made_from=made_from))
        return events

    def _event(self, block: Block, found: Any) -> Event:
        all_day = not isinstance(found["DTSTART"].dt, datetime)
        start, end = self.local(found["DTSTART"].dt), self.local(found["DTEND"].dt)
        is_ours = self.source.is_editable and not block.line("ORGANIZER")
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
        value = re.sub(
            r"(?<!\d)9999(?=-?\d\d-?\d\d)", "2999", value
        )  # "for ever", and too near the last date that there is
        if line.name == "RRULE":
            value = ";".join(filter(_RULE_PART.fullmatch, (part.strip(",") for part in value.split(";"))))
        if line.name not in ("SEQUENCE", "DURATION"):
            value = _LOOSE_TIME.sub(_basic_time, value)
        if line.name == "SEQUENCE" and not value.isdigit():
            value = "0"

        def renamed(found: re.Match[str]) -> str:
            if (name := found[1].strip('" ')) not in self._zones:
                self._zones[name] = self._zone_named(name)
                if not self._zones[name]:
                    self._report_zone(line)
            return f";TZID={self._zones[name]}" if self._zones[name] else ""

        return f"{line.name}{_TZID.sub(renamed, line.parameters)}:{value}"

    def _zone_named(self, name: str) -> str | None:
        """A name that the library will take to mean this calendar's zone."""
        block = self._defined.get(name)
        is_standard = ("/" in name or name == "UTC") and known_zone(name) == name
        if block and not is_standard:
            return defined_zone(content_lines("\n".join(self._rows[block.first + 1 : block.end]))) or known_zone(name)
        return known_zone(name)


def _include_last_day(event: Any) -> None:
    """The library takes an UNTIL with no hour as midnight, which would drop that day's event."""
    start, rule = event["DTSTART"].dt, event.get("RRULE")
    if isinstance(start, datetime) and isinstance(rule, dict) and type(last := rule.get("UNTIL", [None])[0]) is date:
        end = datetime.combine(last, time(23, 59, 59), start.tzinfo)
        rule["UNTIL"] = [end.astimezone(UTC) if start.tzinfo else end]


def _basic_time(found: re.Match[str]) -> str:
    """2026-03-25T09:00 as 20260325T090000."""
    return "".join(found.group(1, 2, 3)) + (f"T{found[4]}{found[5]}{found[6] or '00'}" if found[4] else "")


def _is_marked(block: Block) -> bool:
    """By its class or a category, as calendar programs do it, or by a mark in its text."""
    kinds = " ".join(line.value for line in block.lines if line.name in ("CLASS", "CATEGORIES"))
    texts = (re.sub(r"\\[nN]", "\n", block.value(name)) for name in ("SUMMARY", "DESCRIPTION"))
    return bool(re.search(r"(?i)\b(?:private|confidential)\b", kinds)) or any(split_marks(each)[1] for each in texts)


def _has_two_starts(block: Block) -> bool:
    return sum(line.name == "DTSTART" for line in block.lines) > 1


def _is_floating(block: Block) -> bool:
    return block.kind == "VEVENT" and not any(_TZID.search(line.parameters) for line in block.lines)


def _may_fall_in(block: Block, low: str, high: str) -> bool:
    """A look at the digits, which spares parsing years of events."""
    begins, ends = block.value("DTSTART")[:8], block.value("DTEND")[:8]
    if not begins.isdigit() or len(begins) < 8 or block.line("RDATE") or _has_two_starts(block):
        return True
    if rule := block.value("RRULE"):
        until = re.search(r"UNTIL=(\d{8})", rule)
        return begins <= high and not (until and until[1] < low and ends in ("", begins))
    return begins <= high and (max(begins, ends) >= low or "-" in ends or bool(block.line("DURATION")))
