"""An iCalendar text cut into its components, so that one can be read or replaced while the rest stay as they are."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from nightdesk.errors import NightdeskError

_CONTENT_LINE = re.compile(r'([\w-]+)((?:;(?:"[^"]*"|[^":])*)?):(.*)', re.S)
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

    def line(self, name: str) -> Line | None:
        return next((line for line in self.lines if line.name == name), None)

    def value(self, name: str) -> str:
        return line.value.strip() if (line := self.line(name)) else ""

    def text(self, name: str) -> str:
        """A text property, on one line."""
        plain = _ESCAPED.sub(lambda found: " " if found[1] in "nN" else found[1], self.value(name))
        return " ".join(plain.split())[:200]

    @property
    def uid(self) -> str:
        return self.value("UID") or f"{self.value('DTSTART')} {self.value('SUMMARY')}"


def split_blocks(text: str) -> list[Block]:
    """Each VCALENDAR and the components directly inside it. A line that is not a property is passed over."""
    blocks: list[Block] = []
    opened: list[Block] = []
    for line in content_lines(text):
        kind = line.value.strip().upper()
        if line.name == "BEGIN":
            if kind == "VEVENT":  # the one before may lack its END
                for block in opened[1:]:
                    block.end = line.first
                del opened[1:]
            opened.append(Block(kind, line.first))
            blocks += opened[-1:] if len(opened) <= 2 else []
        elif line.name == "END":
            while any(block.kind == kind for block in opened):
                block = opened.pop()
                block.end = line.end if block.kind == kind else line.first
        elif opened:
            opened[-1].lines.append(line)
    if opened or not blocks or blocks[0].kind != "VCALENDAR":
        raise NightdeskError("it is not in the iCalendar format, or is cut short.")
    return blocks


def content_lines(text: str) -> Iterator[Line]:
    rows, end = text.split("\n"), 0
    while end < len(rows):
        first, end = end, end + 1
        while end < len(rows) and rows[first] and rows[end].startswith((" ", "\t")):
            end += 1
        unfolded = rows[first] + "".join(row[1:] for row in rows[first + 1 : end])
        if found := _CONTENT_LINE.fullmatch(unfolded.strip()):
            parameters, value = found[2], found[3]
            if "TZID=(" in parameters:  # Outlook may leave "(UTC+01:00) Berlin" unquoted
                parameters, _, value = f"{parameters}:{value}".rpartition(":")
            yield Line(found[1].upper(), parameters, value, first, end)
