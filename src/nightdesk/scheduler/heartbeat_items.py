"""The items of HEARTBEAT.md, and which of them are due."""

import glob
import hashlib
import os
import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import islice
from pathlib import Path

from nightdesk.agenda.presence import last_contact
from nightdesk.agenda.schedules import AMOUNT, Cron, Every, Schedule
from nightdesk.language.words import has_any
from nightdesk.store.files import stamp
from nightdesk.store.layout import HEARTBEAT
from nightdesk.store.mind import Mind
from nightdesk.store.records import Entry

_SHELVED = re.compile(r"^\W*(?:paused|done|completed|archived?|disabled)\b|\(paused\)", re.I)
_CHECK = re.compile(r"\(check: *(events|health)\)", re.I)
_WATCH = re.compile(r"\b(?:when|whenever|if) (?:`([^`]+)`|(\S*[/.]\S*)) (?:changes|(?:has |is )?changed)", re.I)
_INTERVAL = re.compile(rf"\b(?:every|interval:) *[\"']?((?:{AMOUNT})+)\b", re.I)
_RHYTHM = re.compile(
    r"\b(?:every|each|once an?|once per) (hour|day|week|month)\b|\((hourly|daily|weekly|monthly)\)"
    r"|^(?:\[ \] )?\W*(hourly|daily|weekly|monthly)[*:,]|\b(hourly|daily|weekly|monthly)\W*$",
    re.I,
)
_BY_CLOCK = re.compile(r"\b(?:every|each) (?:morning|afternoon|evening|night|\w+day|day at)\b[^),;.\n]*", re.I)
_BETWEEN_CLAUSES = re.compile(r"([,;!?()\n–—]|\.(?!\w)| - | but | so )", re.I)
_STEPS = {"hou": "1h", "day": "1d", "dai": "1d", "wee": "1w", "mon": "30d"}
_SLACK = timedelta(minutes=2)  # beats are never exactly half an hour apart
_MOST_WATCHED = 2000


@dataclass(frozen=True)
class Item:
    entry: Entry
    check: str | None  # one that code carries out, with no model
    watched: str | None
    cadence: Cron | Every | None

    @property
    def text(self) -> str:
        return self.entry.text.removeprefix("[ ] ")

    def mark(self, mind: Mind) -> str:
        """Changes when there is a reason to look again: the file changed, or else the owner spoke."""
        if self.watched:
            return _fingerprint(mind.root / os.path.expanduser(self.watched))
        return contact.mark if not self.cadence and (contact := last_contact(mind)) else ""

    def is_due(self, mind: Mind, last: float, mark: str) -> bool:
        now, then = mind.clock.now(), datetime.fromtimestamp(last, mind.clock.zone)
        if isinstance(self.cadence, Every):
            waited = now.timestamp() - last >= (self.cadence.step - _SLACK).total_seconds()
        else:
            waited = not self.cadence or bool(Schedule(self.cadence, mind.clock.zone).latest(then, now, then, 1))
        return waited and (self.mark(mind) != mark or bool(self.cadence and not self.watched))


def read_items(mind: Mind) -> list[Item]:
    return [_item(mind, entry) for entry in mind.document(HEARTBEAT).entries if _is_item(entry)]


def _is_item(entry: Entry) -> bool:
    text = entry.text.strip()
    ticked_off = text.lower().startswith("[x]") or any(map(_SHELVED.search, entry.headings))
    only_a_comment = all(
        line.lstrip().startswith("#") for line in text.strip("`").removeprefix("markdown").strip().splitlines()
    )
    about_replying = "HEARTBEAT_OK" in text and len(text) < 80
    return not (ticked_off or only_a_comment or about_replying or text.endswith(":") or not re.search(r"\w\w", text))


def _item(mind: Mind, entry: Entry) -> Item:
    text = re.sub(r"[^\S\n]+", " ", entry.text)
    check, watch = _CHECK.search(text), _WATCH.search(text)
    watched = (watch[1] or watch[2]) if watch else None
    return Item(
        entry,
        check[1].lower() if check else None,
        watched,
        _cadence(mind, "".join(map(_asked_for, _BETWEEN_CLAUSES.split(text)))),
    )


def _asked_for(clause: str) -> str:
    """The clause without what it forbids: "check daily and never every hour" asks only for the first."""
    if has_any(clause, "too_often") and not has_any(clause, "opening_a_condition"):
        return ""
    words = clause.split(" ")
    for at, word in enumerate(words):
        if has_any(word, "opening_a_condition"):
            break
        if has_any(ahead := " ".join(words[at : at + 2]), "forbidding") and not has_any(
            ahead[len(word) :], "forbidding"
        ):
            return (
                clause if has_any(" ".join(words[at:]), "not_forbidding") else " ".join(words[:at]).removesuffix(" and")
            )
    return clause


def _cadence(mind: Mind, text: str) -> Cron | Every | None:
    if by_clock := _BY_CLOCK.search(text):
        from nightdesk.agenda.when.questions import Unclear
        from nightdesk.agenda.when.requests import read_request

        for words in (by_clock[0], " ".join(by_clock[0].split()[:2])):
            try:
                if isinstance(rule := read_request(words, mind.clock.now()).schedule.rule, Cron):
                    return rule
            except Unclear:
                continue
    if (
        (interval := _INTERVAL.search(text))
        and re.search("[1-9]", interval[1])
        and not re.search(r"\d{3} *w|\d{4}", interval[1])
    ):
        return Every.parse(interval[1])
    rhythm = _RHYTHM.search(text)
    return Every.parse(_STEPS[next(filter(None, rhythm.groups()))[:3].lower()]) if rhythm else None


def _fingerprint(path: Path) -> str:
    if path.is_dir():
        files = path.rglob("*")
    else:
        files = (Path(name) for name in ([str(path)] if path.exists() else glob.iglob(str(path))))
    stamps = sorted((str(file), stamp(file)) for file in islice(files, _MOST_WATCHED))
    return hashlib.sha256(repr(stamps).encode()).hexdigest()[:16]
