"""Brings in markdown: notes keep their shape, and curated memories join MEMORY.md."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from nightdesk.importing.pending_import import PendingImport
from nightdesk.importing.source import SourceFile
from nightdesk.memory.categories import category_for
from nightdesk.memory.entries import insert_lines, new_id, with_tail
from nightdesk.privacy.labels import Origin, origin_of
from nightdesk.store import markup
from nightdesk.store.documents import Entry, parse
from nightdesk.store.encoding import NotText, decode, encode_like
from nightdesk.store.layout import MEMORY
from nightdesk.store.writing import Change

DREAMT = "dream output, which is not evidence"
_UNFILLED = re.compile(r"(?:\*\*[^*]+\*\*:?)?\s*(?:[_*]?\([^()]*\)[_*]?)?")  # "**Name:** _(optional)_"
_HERMES_SEPARATOR = re.compile(r"^[ \t]*§[ \t]*$", re.M)

Bullets = dict[tuple[str, ...], list[str]]  # lines, by their headings


def import_note(pending: PendingImport, file: SourceFile, path: str, has_dreams: bool) -> None:
    """The first time it is copied; from then on only its new entries are added."""
    if not pending.can_hold(file, path) or (content := file.read(pending.report)) is None:
        return
    try:
        text = decode(content)
    except NotText:
        pending.report.skip(file.name, "not text")
        return
    entries = parse(path, text).entries
    dreamt = {entry for entry in entries if has_dreams and origin_of(entry) is Origin.DREAM}
    times: Counter[str] = Counter()
    new = []
    for entry in entries:
        times[entry.text] += 1
        if entry in dreamt:
            pending.report.skip(file.name, DREAMT)
        elif pending.add_if_new(path, entry.text, times[entry.text]):
            new.append(entry)
    if not entries:
        pending.report.skip(file.name, "empty, or only headings")
    if not new:
        return
    if pending.holds(path) or len(new) + len(dreamt) < len(entries):
        bullets: Bullets = defaultdict(list)
        for entry in new:
            said = f"{entry.time} {entry.speaker}: " if entry.speaker and entry.time else ""
            origin = {} if origin_of(entry) is Origin.OWNER else {"origin": origin_of(entry).value}
            bullets[entry.headings] += markup.bullet(
                entry.text, mark_for(pending, entry), {**entry.meta, **origin}, said
            )
        add_bullets(pending, path, bullets)
        pending.report.added["updated note"] += 1
        return
    lines = text.split("\n")
    for entry in reversed(new):
        if mark_for(pending, entry) and not entry.marked:
            own = slice(entry.line - 1, entry.end)
            lines[own] = with_tail(entry, lines[own], True, entry.meta)
    text = "\n".join(lines)
    pending.append(path, encode_like(content, _without_dreams(path, text) if has_dreams else text), file.modified)
    pending.report.added["note"] += 1


def _without_dreams(path: str, text: str) -> str:
    """Their headings go too, or what is added later would stand under them."""
    document = parse(path, text)
    headings = [Entry(path, s.line, s.end, "", headings=s.headings) for s in document.sections[1:]]
    dreamt = [part for part in (*headings, *document.entries) if origin_of(part) is Origin.DREAM]
    dropped = {number for part in dreamt for number in range(part.line, part.end + 1)}
    kept = "\n".join(line for number, line in enumerate(text.split("\n"), 1) if number not in dropped)
    return kept + "\n" * (bool(dropped) and not kept.endswith("\n"))


def import_facts(pending: PendingImport, file: SourceFile, headings: Sequence[str] = ()) -> None:
    """`headings` replace the file's own. A fact with no date of its own gets the file's."""
    if (text := pending.text_of(file)) is None:
        return
    present = {entry.text for entry in pending.mind.document(MEMORY).entries}
    bullets: Bullets = defaultdict(list)
    for entry in _facts(text):
        if origin_of(entry) is Origin.DREAM:
            pending.report.skip(file.name, DREAMT)
        elif _UNFILLED.fullmatch(entry.text):
            pending.report.skip(file.name, "a template's field that was never filled in")
        elif entry.text in present:
            pending.report.known += 1
        elif pending.add_if_new(MEMORY, entry.text):
            meta = {"id": new_id(), "since": entry.date or file.modified.date()}
            category = tuple(headings) or entry.headings or category_for(entry.text)
            bullets[category] += markup.bullet(entry.text, mark_for(pending, entry), meta)
            pending.report.added["fact"] += 1
    add_bullets(pending, MEMORY, bullets)


def _facts(text: str) -> list[Entry]:
    if _HERMES_SEPARATOR.search(text):
        parts = (markup.split_marks(part) for part in _HERMES_SEPARATOR.split(text))
        return [Entry(MEMORY, 0, 0, markup.tidy(words), marked=marked) for words, marked in parts if words.strip()]
    document = parse(MEMORY, text)
    # A single top heading is the file's title, whatever it says.
    titles = [section for section in document.sections if section.level == 1]
    skip = (
        len(titles[0].headings)
        if len(titles) == 1 and titles[0] is document.sections[1] and len(document.sections) > 2
        else 0
    )
    return [replace(entry, headings=entry.headings[skip:]) for entry in document.entries]


def mark_for(pending: PendingImport, entry: Entry) -> bool | None:
    return False if entry.marked is False else pending.mark(pending.classifier.judge_alone(entry))


def add_bullets(pending: PendingImport, path: str, bullets: Bullets) -> None:
    def add(text: str) -> str:
        for headings, lines in bullets.items():
            text = insert_lines(path, text, lines, headings)
        return text

    pending.later(partial(Change.edit, path=path, revise=add))
