"""Writes the assistant's promises and errors in memory/self/record.md."""

import re
from collections.abc import Sequence

from nightdesk.inner.dialogue import Feedback, said_at
from nightdesk.inner.likeness import Compare
from nightdesk.language.subjects import subject_stems
from nightdesk.language.text import clip
from nightdesk.memory.entries import add_entry, remove_entry
from nightdesk.memory.entry_meta import oldest_first, stamp
from nightdesk.memory.promises import PROMISES, RECORD, open_promises, under_heading
from nightdesk.privacy.classifier import Classifier
from nightdesk.privacy.labels import Labelled, derive
from nightdesk.store.documents import Entry
from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change

ERRORS = "Errors"
_MOST = {PROMISES: 10, ERRORS: 20}
_FITS = 0.4
# Reminders are left out: a job file already holds each of those.
_PROMISE = re.compile(
    r"\bI(?:['\u2019]ll| will) (?!not\b|remind\b|be\b)(?:(?:follow up|get back|check (?:in|back)|look into)\b"
    r"|[^.!?\n]*\b(?:tomorrow|later|next (?:time|week)|tonight)\b)[^.!?\n]*|\bI promise\b[^.!?\n]*"
)


def promised(text: str) -> str | None:
    found = _PROMISE.search(text[:4000])
    return clip(found[0], 160) if found and subject_stems(found[0]) else None


def fitting_promise(mind: Mind, compare: Compare, message: str) -> Entry | None:
    return next(iter(_about(compare, message, open_promises(mind))), None)


def _about(compare: Compare, message: str, promises: Sequence[Entry]) -> list[Entry]:
    """The closest first."""
    scored = zip(compare(message, [entry.text for entry in promises]), promises, strict=True)
    return [entry for score, entry in sorted(scored, key=lambda pair: -pair[0]) if score >= _FITS]


def note_promise(change: Change, classifier: Classifier, reply: Entry) -> None:
    if promise := promised(reply.text):
        _add(change, PROMISES, derive(promise, classifier.label_entry(reply)), reply)


def close_promise(change: Change, compare: Compare, solved: Entry) -> None:
    """The owner says that a matter is solved, so a promise about it is no longer owed."""
    known = oldest_first(under_heading(change.document(RECORD).entries, PROMISES))
    for promise in _about(compare, solved.text, known)[:1]:
        remove_entry(change, promise)
        change.note("Closed a promise, as its matter was solved.")


def note_error(change: Change, classifier: Classifier, feedback: Feedback) -> None:
    text = f'I said "{clip(feedback.reply.text, 100)}" and was told "{clip(feedback.reaction.text, 140)}"'
    labels = map(classifier.label_entry, (feedback.reply, feedback.reaction))
    _add(change, ERRORS, derive(text, *labels), feedback.reaction)


def _add(change: Change, heading: str, text: Labelled, line: Entry) -> None:
    known = under_heading(change.document(RECORD).entries, heading)
    if all(entry.text != text.text for entry in known):
        for entry in oldest_first(known)[: 1 - _MOST[heading]]:
            remove_entry(change, entry)
        add_entry(change, RECORD, text, (heading,), {"at": stamp(said_at(change.clock, line))})
        change.note(f"Added to my record of {heading.lower()}.")
