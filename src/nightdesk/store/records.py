"""What the reader returns: entries, sections and problems, each with its file and line."""

import datetime
import hashlib
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

OWNER = "you"
ASSISTANT = "nightdesk"
PROGRAM = "program"  # the speaker of receipts, and of replies that code wrote
PASSAGE = "passage"  # the kind of an entry from a file that is not markdown
DAY = re.compile(r"(?<!\d)(\d{4}-\d\d-\d\d)(?!\d)")


def day_in(text: str) -> datetime.date | None:
    try:
        return datetime.date.fromisoformat(found[1]) if (found := DAY.search(text)) else None
    except ValueError:
        return None


@dataclass(frozen=True)
class Problem:
    path: str
    line: int  # 0: the whole file
    message: str

    def __str__(self) -> str:
        return f"{self.path}:{self.line}: {self.message}" if self.line else f"{self.path}: {self.message}"


@dataclass(frozen=True)
class Entry:
    """A bullet with its children, a paragraph, a table row or a code block, on lines `line` to `end`."""

    path: str
    line: int
    end: int
    text: str
    kind: str = "bullet"
    headings: tuple[str, ...] = ()
    meta: Mapping[str, str] = field(default_factory=dict, hash=False)
    speaker: str | None = None
    time: str | None = None
    date: datetime.date | None = None
    marked: bool | None = None  # True: #private, on it, its section or its file. False: #public.

    @cached_property
    def ref(self) -> str:
        """Its id. One with none in its comment is known by its words, so that moving or marking it changes nothing."""
        if "id" in self.meta:
            return self.meta["id"]
        said = f"{self.time} {self.speaker} " if self.speaker else ""
        digest = hashlib.blake2s(f"{said}{self.text}".encode(errors="replace")).hexdigest()
        day = day_in(self.path.rpartition("/")[2])
        return f"{day}#{digest[:6]}" if day else f"note#{digest[:10]}"

    @property
    def sources(self) -> tuple[str, ...]:
        return tuple(ref for ref in self.meta.get("from", "").split(",") if ref)

    @property
    def importance(self) -> int:
        given = self.meta.get("importance", "")
        return int(given) if given in ("1", "2", "3", "4", "5") else 3

    @property
    def page(self) -> int | None:
        """In a PDF."""
        return int(self.meta["page"]) if self.kind == PASSAGE and "page" in self.meta else None

    @property
    def sheet(self) -> str | None:
        """In a spreadsheet, where `line` is the row."""
        return self.meta.get("sheet") if self.kind == PASSAGE else None

    @property
    def part(self) -> str:
        """Its page or sheet, in words; empty in a file that has neither."""
        return f"page {self.page}" if self.page else f"sheet {self.sheet}" if self.sheet else ""

    @property
    def place(self) -> str:
        if self.part:
            return f"{self.path} ({self.part}{f', row {self.line}' if self.sheet else ''})"
        return f"{self.path}:{self.line}"


@dataclass(frozen=True)
class Section:
    """A heading on `line`; its own text runs to `end`, where the next heading of any level follows."""

    headings: tuple[str, ...]
    level: int
    line: int
    end: int
    marked: bool | None


@dataclass(frozen=True)
class Document:
    path: str
    header: Mapping[str, Any] = field(default_factory=dict)  # front matter; every scalar is a string
    body: str = ""
    entries: tuple[Entry, ...] = ()
    sections: tuple[Section, ...] = ()
    problems: tuple[Problem, ...] = ()
    private: bool = False
