"""Mends what stays: it no longer cites what is forgotten, and is as private as it was."""

import json
import re
from collections.abc import Iterable
from dataclasses import replace

from nightdesk.forget import tombstones
from nightdesk.forget.target import Target
from nightdesk.memory.entries import add_entry, with_tail
from nightdesk.privacy.classifier import Classifier
from nightdesk.privacy.labels import GUESS, NOT_KEPT, as_written, kept_private
from nightdesk.sources import formats, provenance
from nightdesk.store.documents import Entry, parse
from nightdesk.store.keeping_marks import keep_marks
from nightdesk.store.marks import may_hold_a_mark
from nightdesk.store.markup import split_marks
from nightdesk.store.writing import Change

_COMMENT_SIGN = re.compile(r"\s*(?://|--|;|%)")


def needs_mending(target: Target, entry: Entry) -> bool:
    return entry.ref in target.unticked or not target.refs.isdisjoint(entry.sources)


def mended(target: Target, entry: Entry, lines: list[str]) -> list[str]:
    """The lines of an entry that outlives its source. Were it still to cite that, a sync or a purge would take it."""
    sources = [tombstones.stand_in(ref) if ref in target.refs else ref for ref in entry.sources]
    if not sources and entry.ref in target.unticked and target.is_answer(entry):
        sources = [tombstones.stand_in(entry.ref)]
    marked = entry.marked is None and not target.marked.isdisjoint((entry.ref, *entry.sources))
    guess = {GUESS: NOT_KEPT} if entry.ref in target.guessed else {}
    if not (marked or guess) and tuple(sources) == entry.sources:
        return lines
    return with_tail(entry, lines, marked or None, {**entry.meta, **guess, "from": ",".join(dict.fromkeys(sources))})


def note_labels(target: Target, classifier: Classifier, outliving: Iterable[Entry]) -> None:
    """Notes which entries are private only through a source or a heading, while those are still there to judge."""
    for entry in outliving:
        if entry.marked is not None or not (now := classifier.judge_entry(entry)).private:
            continue
        alone = classifier.judge_entry(replace(entry, headings=(), meta={}))
        if not now.guessed and (alone.guessed or not alone.private):
            target.marked.add(entry.ref)
        elif not alone.private:
            target.guessed.add(entry.ref)


def keep_file_labels(change: Change, target: Target, erased: Iterable[Entry]) -> None:
    """A workspace file's label is in its record, which has gone with its sources. `erased` are such records."""
    for record in erased:
        label = kept_private(as_written(record), not target.marked.isdisjoint(record.sources))
        label = replace(label, sources=(tombstones.stand_in(""),), rests_on=())
        author = {key: value for key, value in record.meta.items() if key != "id"}
        add_entry(change, provenance.PATH, label, record.headings[-1:], author)


def mended_record(target: Target, line: str) -> str:
    """The same for a line of JSON."""
    return re.sub(
        r'(?<=")[\w#-]+(?=")', lambda ref: tombstones.stand_in(ref[0]) if ref[0] in target.refs else ref[0], line
    )


def still_private(path: str, old: str, new: str) -> str:
    """`new`, marked afresh if the cut has taken a label that spoke for more than itself."""
    if not new.strip():
        return new
    if formats.has_suffix(path, formats.MARKDOWN):
        as_note = f"{path}.md"
        new = _not_released(as_note, old, keep_marks(as_note, old, new))
        if not path.startswith("skills/"):  # in a skill, as in plain text, one mark is for the whole file
            return new
    elif not path.startswith(("workspace/", "skills/")) or path.lower().endswith(".ics"):  # an event's mark is its own
        return new
    if not may_hold_a_mark(old) or not _is_marked(path, old) or _is_marked(path, new):
        return new
    if path.endswith(".json"):
        return _marked_json(new)
    return f"{new.rstrip()}\n{_mark_line(path, old)}\n"


def _not_released(path: str, old: str, new: str) -> str:
    """An entry that has lost its heading may have come to stand under one that is #public."""
    if "#public" not in new.lower():
        return new
    released = {entry.text for entry in parse(path, old).entries if entry.marked is False}
    lines = new.split("\n")
    for entry in reversed(parse(path, new).entries):
        if entry.marked is False and entry.text not in released:
            own = slice(entry.line - 1, entry.end)
            lines[own] = with_tail(entry, lines[own], True, entry.meta)
    return "\n".join(lines)


def _is_marked(path: str, text: str) -> bool:
    from nightdesk.sources.html import read_html
    from nightdesk.sources.tables import read_csv

    if split_marks(text)[1]:
        return True
    try:
        is_html, is_table = (formats.has_suffix(path, kind) for kind in (formats.HTML, formats.TABLES))
        blocks = read_html(text) if is_html else read_csv(text) if is_table else []
    except formats.Unreadable:
        return False
    return any(split_marks(block.text)[1] for block in blocks)


def _mark_line(path: str, old: str) -> str:
    if formats.has_suffix(path, formats.HTML):
        return "<p>#private</p>"
    if path.endswith(".jsonl"):
        return '{"label": "#private"}'
    if formats.has_suffix(path, formats.MARKDOWN):
        return "\n#private"
    signs = (_COMMENT_SIGN.match(line) for line in old.split("\n") if split_marks(line)[1])
    return f"{sign[0]} #private" if (sign := next(signs, None)) else "#private"


def _marked_json(text: str) -> str:
    try:
        value = json.loads(text)
    except ValueError:
        return f"{text.rstrip()}\n#private\n"
    marked = {**value, "#private": True} if isinstance(value, dict) else [*(value or []), "#private"]
    return json.dumps(marked, ensure_ascii=False, indent=2) + "\n"
