"""An iCalendar text cut into its components, so that one can be read or replaced while the rest stay as they are."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from nightdesk.errors import NightdeskError

TIMING = ("DTSTART", "DTEND", "DURATION", "RRULE", "RDATE", "EXDATE", "RECURRENCE-ID", "SEQUENCE")
_BROKEN_TIMING = re.compile(rf"({'|'.join(TIMING)})\b.*", re.S)
_CONTENT_LINE = re.compile(r'([\w-]+)((?:;(?:"[^"]*"|[^":])*)?):(.*)', re.S)
_COMPONENT = re.compile(r"V[A-Z]+|X-[\w-]+|STANDARD|DAYLIGHT|AVAILABLE|PARTICIPANT")
_EDGE = re.compile(r"\s*(?:BEGIN|END):V(?:CALENDAR|EVENT|ALARM|TIMEZONE)\s*", re.I)
_ESCAPED = re.compile(r"\\(.)")


@dataclass(frozen=True)
class Line:
    name: str
    parameters: str  # with its leading semicolon
    value: str
    first: int  # the text's lines that it is folded over, counted from 0
    end: int

    def __str__(self) -> str:
        return f"{self.name}{self.parameters}:{self.value}"


@dataclass(eq=False)
class Block:
    """One VEVENT, VTIMEZONE or the like. `lines` are its own, without those of an alarm inside it."""

    kind: str
    first: int
    end: int = 0
    lines: list[Line] = field(default_factory=list)
    uid: str = ""  # of an event: its UID, or a made-up one where that is missing or other events have it too

    def line(self, name: str) -> Line | None:
        return next((line for line in self.lines if line.name == name), None)

    def value(self, name: str) -> str:
        return line.value.strip() if (line := self.line(name)) else ""

    def text(self, name: str) -> str:
        """A text property, on one line."""
        plain = _ESCAPED.sub(lambda found: " " if found[1] in "nN" else found[1], self.value(name))
        return " ".join(plain.split())[:200]

    @property
    def sequence(self) -> int:
        return int(self.value("SEQUENCE")) if re.fullmatch(r"[0-9]{1,18}", self.value("SEQUENCE")) else 0


@dataclass
class Outline:
    """Each VCALENDAR and the components directly inside it, as far as they can be made out."""

    blocks: list[Block] = field(default_factory=list)
    stray_ends: list[int] = field(default_factory=list)  # the rows at which an event ends that never began
    is_whole: bool = True


def split_blocks(text: str) -> list[Block]:
    """The blocks of a text that is whole, and so can be edited."""
    if not (found := outline(text)).is_whole:
        raise NightdeskError("it is cut short: it does not begin and end as a calendar does.")
    return found.blocks


def outline(text: str) -> Outline:
    """A line that is not a property is passed over. An event that the text breaks off in is left out."""
    found, opened = Outline(), list[Block]()
    for line in content_lines(text):
        kind = line.value.strip().upper()
        if line.name == "BEGIN" and _COMPONENT.fullmatch(kind):
            if not opened and kind != "VCALENDAR":
                if kind not in ("VEVENT", "VTIMEZONE"):
                    continue
                opened.append(Block("VCALENDAR", line.first))
                found.blocks += opened
                found.is_whole = False
            if kind in ("VEVENT", "VTIMEZONE"):  # the one before may lack its END
                for block in opened[1:]:
                    block.end = line.first
                del opened[1:]
            opened.append(Block(kind, line.first))
            found.blocks += opened[-1:] if len(opened) <= 2 else []
        elif line.name == "END":
            if kind == "VEVENT" and not any(block.kind == kind for block in opened):
                found.stray_ends.append(line.first)
            while any(block.kind == kind for block in opened):
                block = opened.pop()
                block.end = line.end if block.kind == kind else line.first
        elif opened:
            opened[-1].lines.append(line)
    if not found.blocks or found.blocks[0].kind != "VCALENDAR":
        raise NightdeskError("it is not in the iCalendar format.")
    found.blocks = [block for block in found.blocks if block not in opened[1:]]
    found.is_whole &= not opened
    sharing: dict[str, list[Block]] = {}
    for block in found.blocks:
        if block.kind == "VEVENT":
            sharing.setdefault(block.value("UID"), []).append(block)
    for uid, events in sharing.items():
        _tell_apart(uid, events)
    return found


def _tell_apart(uid: str, events: list[Block]) -> None:
    """Some programs give many events one UID, or none. Versions of one event are numbered, and keep its name or start."""
    whole = [block for block in events if not block.line("RECURRENCE-ID")]
    versions = {(block.value("SUMMARY"), block.value("DTSTART"), block.sequence) for block in whole}
    titles, starts, numbers = (len({version[part] for version in versions}) for part in range(3))
    if uid and (titles + starts <= 2 or (numbers == len(versions) and 1 in (titles, starts))):
        for block in events:
            block.uid = uid
        return
    for block in events:
        identity = (uid, block.value("DTSTART"), block.value("SUMMARY"), block.value("RRULE"), block.value("LOCATION"))
        block.uid = hashlib.sha256(ascii(identity).encode()).hexdigest()[:24]
    series = {block.value("SUMMARY"): block.uid for block in whole if block.value("RRULE") or block.value("RDATE")}
    only = next(iter(series.values())) if uid and len(series) == 1 else None
    for block in events:
        if block.line("RECURRENCE-ID"):
            block.uid = series.get(block.value("SUMMARY")) or only or block.uid


def content_lines(text: str) -> Iterator[Line]:
    rows, end = text.split("\n"), 0
    while end < len(rows):
        first, end = end, end + 1
        can_fold = rows[first] and not _EDGE.fullmatch(rows[first])
        while can_fold and end < len(rows) and rows[end].startswith((" ", "\t")):
            end += 1
        unfolded = rows[first] + "".join(row[1:] for row in rows[first + 1 : end])
        if found := _CONTENT_LINE.fullmatch(unfolded.strip()):
            parameters, value = found[2], found[3]
            if "TZID=(" in parameters:  # Outlook may leave "(UTC+01:00) Berlin" unquoted
                parameters, _, value = f"{parameters}:{value}".rpartition(":")
            yield Line(found[1].upper(), parameters, value, first, end)
        elif broken := _BROKEN_TIMING.fullmatch(unfolded.strip()):
            yield Line(broken[1], "", "?", first, end)  # kept, so that it is reported
