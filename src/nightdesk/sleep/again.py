"""Rereads old logs with today's gardener. All that it finds is offered in review, and MEMORY.md is left alone."""

import time
from collections.abc import Callable
from dataclasses import replace
from datetime import date
from typing import Any

from nightdesk.desk import Desk
from nightdesk.memory.unread import Unread, log_files
from nightdesk.notices import progress
from nightdesk.sleep.decisions import LOCK
from nightdesk.sleep.fact_editor import FactEditor
from nightdesk.sleep.filing import FactCandidate
from nightdesk.sleep.gardener import proposed_facts
from nightdesk.sleep.recent_lines import is_evidence
from nightdesk.sleep.rehearsal import offer_what_is_new
from nightdesk.sleep.report import SleepReport
from nightdesk.store.documents import Entry
from nightdesk.store.layout import MEMORY
from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change

_BOOKMARK = "garden-again"
_LINES_AT_ONCE = 8
_SAVE_EVERY_SECONDS = 30


def garden_again(
    desk: Desk, since: date | None = None, until: date | None = None, should_stop: Callable[[], bool] = lambda: False
) -> SleepReport:
    """Oldest first, saving as it goes. A run that was cut short goes on from there if given the same period."""
    mind, report, period = desk.mind, SleepReport(), f"{since or date.min}/{until or date.max}"
    lines = _owners_lines(mind, *period.split("/"))
    bookmark = mind.state.read(_BOOKMARK, dict[str, Any]())
    if bookmark.get("period") == period:
        lines = [line for line in lines if _position(line) > str(bookmark.get("after"))]
        report.remarks.append("It went on from where the last run stopped.")
    reader = FactEditor(desk, Change(mind.root, mind.clock, "never saved"), report)
    read, found, saved_at = list[Entry](), list[FactCandidate](), time.monotonic()

    def save() -> None:
        if read:
            _save(reader, read, found)
            mind.state.write(_BOOKMARK, {"period": period, "after": _position(read[-1])})
        read.clear()
        found.clear()

    try:
        with progress(f"Rereading {len(lines):,} messages", len(lines)) as advance:
            for start in range(0, len(lines), _LINES_AT_ONCE):
                batch = lines[start : start + _LINES_AT_ONCE]
                proposed = proposed_facts(reader, batch, should_stop)
                if should_stop():
                    report.left = len(lines) - start
                    return report
                found += proposed
                read += batch
                advance(len(batch))
                if time.monotonic() - saved_at > _SAVE_EVERY_SECONDS:
                    save()
                    saved_at = time.monotonic()
    finally:
        save()
    mind.state.write(_BOOKMARK, {})
    return report


def _owners_lines(mind: Mind, first_day: str, last_day: str) -> list[Entry]:
    """A line that was dictated as a fact is in the owner's own words already."""
    dictated = {ref for fact in mind.document(MEMORY).entries if "told" in fact.meta for ref in fact.sources}
    paths = (path for path, day in log_files(mind).items() if first_day <= day <= last_day)
    lines = (line for path in paths for line in mind.document(path).entries)
    return sorted((line for line in lines if is_evidence(line) and line.ref not in dictated), key=_position)


def _position(line: Entry) -> str:
    return f"{line.date} {line.time or '00:00'} {line.line:08}"


def _save(reader: FactEditor, lines: list[Entry], found: list[FactCandidate]) -> None:
    mind, report = reader.desk.mind, reader.report
    with mind.lock(LOCK), mind.change(f"Garden again, from {lines[0].date} to {lines[-1].date}") as change:
        # While the model was reading, the owner may have forgotten a line or marked it private.
        present = {line.ref: line for path in {line.path for line in lines} for line in mind.document(path).entries}
        editor = FactEditor(reader.desk, change, report)
        editor.head = reader.head
        still = [one for one in found if one.line.ref in present]
        offer_what_is_new(editor, [_as_private(one) if present[one.line.ref].marked else one for one in still])
        # Or the night would file, unasked, what now waits for the owner's yes.
        Unread(mind, "gardener").mark(change, lines)
    report.counts["read"] += len(lines)
    report.commit = change.commit or report.commit


def _as_private(candidate: FactCandidate) -> FactCandidate:
    return replace(candidate, line=replace(candidate.line, marked=True))
