"""The assistant's open promises and its errors, in memory/self/record.md."""

import re
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from nightdesk.inner.affect.fields import days_since, oldest_first, stamp
from nightdesk.inner.affect.likeness import likeness
from nightdesk.inner.affect.wording import stems
from nightdesk.inner.identity.conversations import Exchange, moment
from nightdesk.memory.entries import add_entry, remove_entry
from nightdesk.memory.words import clip
from nightdesk.privacy.labels import Labelled, derive
from nightdesk.store.documents import Entry
from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change

if TYPE_CHECKING:
    from nightdesk.desk import Desk

PATH = "memory/self/record.md"
PROMISES, ERRORS = "Promises", "Errors"
_MOST = {PROMISES: 10, ERRORS: 20}
_OPEN_DAYS = 30
_FITS = 0.4
# Reminders are left out: a job file already holds each of those.
_PROMISE = re.compile(
    r"\bI(?:['\u2019]ll| will) (?!not\b|remind\b|be\b)(?:(?:follow up|get back|check (?:in|back)|look into)\b"
    r"|[^.!?\n]*\b(?:tomorrow|later|next (?:time|week)|tonight)\b)[^.!?\n]*|\bI promise\b[^.!?\n]*"
)


def listed(entries: Iterable[Entry], heading: str) -> list[Entry]:
    return [entry for entry in entries if entry.headings[-1:] == (heading,)]


def promised(text: str) -> str | None:
    found = _PROMISE.search(text[:4000])
    return clip(found[0], 160) if found and stems(found[0]) else None


def open_promises(mind: Mind) -> list[Entry]:
    now = mind.clock.now()
    return [e for e in listed(mind.document(PATH).entries, PROMISES) if (days_since(e, now) or 0) <= _OPEN_DAYS]


def fitting_promise(mind: Mind, message: str) -> Entry | None:
    return next(iter(_about(mind, message, open_promises(mind))), None)


def _about(mind: Mind, message: str, promises: Sequence[Entry]) -> list[Entry]:
    """The closest first."""
    scored = zip(likeness(mind, message, [entry.text for entry in promises]), promises, strict=True)
    return [entry for score, entry in sorted(scored, key=lambda pair: -pair[0]) if score >= _FITS]


def note_promise(desk: "Desk", change: Change, reply: Entry) -> None:
    if promise := promised(reply.text):
        _add(desk, change, PROMISES, derive(promise, desk.classifier.label_entry(reply)), reply)


def close_promise(desk: "Desk", change: Change, solved: Entry) -> None:
    """The owner says that a matter is solved, so a promise about it is no longer owed."""
    known = oldest_first(listed(change.document(PATH).entries, PROMISES))
    for promise in _about(desk.mind, solved.text, known)[:1]:
        remove_entry(change, promise)
        change.note("Closed a promise, as its matter was solved.")


def note_error(desk: "Desk", change: Change, exchange: Exchange) -> None:
    text = f'I said "{clip(exchange.reply.text, 100)}" and was told "{clip(exchange.reaction.text, 140)}"'
    labels = map(desk.classifier.label_entry, (exchange.reply, exchange.reaction))
    _add(desk, change, ERRORS, derive(text, *labels), exchange.reaction)


def _add(desk: "Desk", change: Change, heading: str, text: Labelled, line: Entry) -> None:
    known = listed(change.document(PATH).entries, heading)
    if all(entry.text != text.text for entry in known):
        for entry in oldest_first(known)[: 1 - _MOST[heading]]:
            remove_entry(change, entry)
        add_entry(change, PATH, text, (heading,), {"at": stamp(moment(desk.mind, line))})
        change.note(f"Added to my record of {heading.lower()}.")
