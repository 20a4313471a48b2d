"""What ranking needs to know of each entry, as one small record, worked out once when it is indexed."""

import re
import zlib
from collections.abc import Sequence
from datetime import date

import numpy as np
from numpy.typing import NDArray

from nightdesk.language.courtesy import is_small_talk
from nightdesk.language.dates import WEEKDAYS
from nightdesk.language.search import fold
from nightdesk.memory.facts import ARCHIVE
from nightdesk.privacy.labels import Origin, origin_of
from nightdesk.recall.periods import find_period
from nightdesk.store.layout import BORROWED_FILES, MEMORY
from nightdesk.store.records import OWNER, Entry, day_in

# Days are ordinals, and 0 is none. `first` to `last` is the period that the text speaks of.
ROW = np.dtype(
    [
        (name, "<i4")
        for name in ("id", "line", "end", "day", "ends", "first", "last", "speaker", "category", "size", "flags")
    ]
)
Rows = NDArray[np.void]
NEVER = date.max.toordinal()

ASIDE = 1  # dreams, the assistant's notes to itself, specialists' copies
ARCHIVED = 2
FACT = 4  # curated, and unrelated to the entries around it
OPENS = 8  # the first of a passage: one conversation, or one section of a note
SPOKEN = 16
REPLY = 32  # the assistant's words
ASKS = 64
BARE_QUESTION = 128
SMALL_TALK = 256
TELLS_TIME = 512
TELLS_NAME = 1024
TELLS_EVENT = 2048
ADDRESSES = 4096  # is more about the listener than the speaker
TELLS_TASTE = 8192  # a liking or a limit, which should shape advice
DOCUMENT = 16384  # from a file that is neither the mind's markdown nor the owner's
SECONDHAND = REPLY | BARE_QUESTION  # repeats the words of a query, but is no evidence

_ASIDE_PLACES = ("memory/self/", "memory/specialists/")
_PAUSE_MINUTES = 30
_LONGEST_PASSAGE = 60
_READ_CHARACTERS = 2000
_TIME = re.compile(
    rf"\b(?:yesterday|today|tonight|tomorrow|ago|recently|since|other day|(?:19|20)\d\d|(?:year|month|week|weekend)s?|{'|'.join(WEEKDAYS)}"
    r"|(?:last|next|this|past) (?:night|morning|summer|winter|spring|fall|autumn))\b"
)
_EVENT = re.compile(
    r"\b(?:i|we)(?:['’]ve| have)?(?: \w+)? (?:\w+ed|went|got|took|made|had|saw|won|met|bought|been|was|lost|did)\b"
)
_TASTE = re.compile(
    r"\b(?:prefer|(?:dis)?likes?\b|loves?\b|hates?\b|enjoy|avoid|avers|allerg|intoleran|vegan|vegetarian|diet|favou?rite"
    r"|budget|refuse|only\b|never\b|not\b|cannot\b)|n['’]t\b"
)
# After a comma or a greeting, a name is mostly that of the person spoken to.
_NAME = re.compile(r"(?<=[a-z] )(?<![Hh]ey )(?<!Hi )(?<!hanks )(?<!ello )[\"“]?[A-Z][a-z]")
_SELF = re.compile(r"\b(?:i|my|we|our|me)\b")
_LISTENER = re.compile(r"\byour?\b")
_STATEMENT = re.compile(r"[^.!?\n]{12}[.!\n。]\s|[.!。]$|^(?:i|my|we|our)\b[^?]{12,}[,;:–—]|[$€£¥]\d", re.I)
_LONGEST_BARE_QUESTION = 110
_QUESTION_OPENING = re.compile(
    r"(?:what|where|when|who|which|why|how)(?:'s| is| are| was| were| do| does| did)\b[^.!\n]*$"
)


def code(name: str) -> int:
    return zlib.crc32(name.encode(errors="replace")) >> 1


def category_of(entry: Entry) -> str:
    return "/".join(entry.headings)


def is_fact(entry: Entry) -> bool:
    return entry.path == MEMORY or entry.path in BORROWED_FILES or entry.path.startswith(f"{ARCHIVE}/")


def is_document(entry: Entry) -> bool:
    return origin_of(entry) is Origin.OUTSIDE and not (is_fact(entry) or entry.path.startswith(("memory/", "dreams/")))


def ends_on(entry: Entry) -> int:
    """The first day on which it no longer holds: that of its replacement, or the one after its `until`."""
    until = day_in(entry.meta.get("until", ""))
    return min(NEVER, until.toordinal() + ("by" not in entry.meta)) if until else NEVER


def _only_asks(text: str) -> bool:
    """People tell an assistant things on the way to a question: "I paid 80 for the ferry, was that too much?"."""
    return len(text) <= _LONGEST_BARE_QUESTION and not _STATEMENT.search(text)


def _flags(entry: Entry) -> int:
    text = entry.text[:_READ_CHARACTERS]
    lower, origin = text.lower(), origin_of(entry)
    asks = "?" in text or "？" in text or bool(_QUESTION_OPENING.match(lower))
    traits = {
        ASIDE: origin == Origin.DREAM or entry.path.startswith(_ASIDE_PLACES),
        ARCHIVED: entry.path.startswith(f"{ARCHIVE}/"),
        FACT: is_fact(entry),
        DOCUMENT: is_document(entry),
        SPOKEN: entry.speaker,
        REPLY: origin == Origin.ASSISTANT and entry.speaker,
        ASKS: asks,
        BARE_QUESTION: asks and entry.speaker == OWNER and _only_asks(text),
        SMALL_TALK: entry.speaker and is_small_talk(text),
        TELLS_TIME: _TIME.search(lower),
        TELLS_NAME: _NAME.search(text),
        TELLS_EVENT: _EVENT.search(lower),
        TELLS_TASTE: _TASTE.search(lower),
        ADDRESSES: len(_LISTENER.findall(lower)) > len(_SELF.findall(lower)),
    }
    return sum(flag for flag, holds in traits.items() if holds)


def _continues(before: Entry, entry: Entry) -> bool:
    if is_fact(entry) or before.headings != entry.headings:
        return False
    if not (before.time and entry.time):
        return True
    then, now = (int(time[:2]) * 60 + int(time[3:]) for time in (before.time, entry.time))
    return abs(now - then) <= _PAUSE_MINUTES


def describe(entry: Entry, number: int) -> tuple[int, ...]:
    period = find_period(entry.text[:_READ_CHARACTERS], entry.date) if entry.date else None
    other = entry.speaker and entry.speaker != OWNER and origin_of(entry) != Origin.ASSISTANT
    return (
        number,
        entry.line,
        entry.end,
        entry.date.toordinal() if entry.date else 0,
        ends_on(entry),
        period.first.toordinal() if period else 0,
        period.last.toordinal() if period else 0,
        code(fold(entry.speaker.split()[0])) if entry.speaker and other else 0,
        code(category_of(entry)) if entry.headings else 0,
        len(entry.text),
        _flags(entry),
    )


def rows_of(entries: Sequence[Entry], numbers: Sequence[int], known: Rows) -> Rows:
    """One file's records. Those among `known` only get their new lines."""
    old = {row[0]: row for row in known.tolist()}
    rows = np.array([old.get(n) or describe(entry, n) for entry, n in zip(entries, numbers, strict=True)], ROW)
    rows["line"], rows["end"] = [entry.line for entry in entries], [entry.end for entry in entries]
    openings = [0] if entries else []
    for at in range(1, len(entries)):
        if at - openings[-1] >= _LONGEST_PASSAGE or not _continues(entries[at - 1], entries[at]):
            openings.append(at)
    rows["flags"] &= ~OPENS
    rows["flags"][openings] |= OPENS
    return rows
