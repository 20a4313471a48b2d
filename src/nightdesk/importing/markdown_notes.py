"""Brings in markdown: notes keep their shape, and curated memories join MEMORY.md."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial

from nightdesk.importing import leftovers
from nightdesk.importing.editions import overlap, updated
from nightdesk.importing.pending_import import PendingImport
from nightdesk.importing.source import SourceFile
from nightdesk.memory.categories import category_for
from nightdesk.memory.entries import insert_lines, new_id, with_tail
from nightdesk.memory.facts import retire_fact
from nightdesk.privacy.labels import Origin, origin_of
from nightdesk.store import markup
from nightdesk.store.documents import Entry, parse
from nightdesk.store.encoding import NotText, decode, encode_like
from nightdesk.store.layout import MEMORY
from nightdesk.store.records import day_in
from nightdesk.store.writing import Change

DREAMT = "dream output, which is not evidence"
_JOURNAL = re.compile(r"(?<=/)(\d{4})[_.]?(\d\d)[_.]?(\d\d)(?=\.\w+$)")  # Logseq's 2026_01_05.md
_CHOICE = re.compile(r"\[([ xX])\] +(\S+(?: \S+){0,3})")
_TASKS = re.compile(r"\b(?:to-? ?dos?|tasks?|goals?)\b", re.I)
_NAMESAKES = "namesakes"  # noted of a copy that holds several notes of one name; nothing is taken out of it
_SAME_NOTE, _SAME_FACT = 0.4, 0.5  # of their words in common
_HERMES_SEPARATOR = re.compile(r"^[ \t]*§[ \t]*$", re.M)

Bullets = dict[tuple[str, ...], list[str]]  # lines, by their headings


def import_note(pending: PendingImport, file: SourceFile, key: str, has_dreams: bool) -> None:
    """The first time it is copied; from then on only what has changed. `key` is its path, before a date is respelt."""
    dated = _JOURNAL.sub(r"\1-\2-\3", key)
    path = dated if day_in(dated.rpartition("/")[2]) and not pending.holds(key) else key
    if not pending.can_hold(file, path) or (content := file.read(pending.report)) is None:
        return
    try:
        text = decode(content)
    except NotText:
        pending.report.skip(file.name, "not text")
        return
    document, lines = parse(path, text), text.split("\n")
    if not document.entries:
        pending.report.skip(file.name, "empty, or only headings")
        return
    current, retired = [], []
    for entry in document.entries:
        if has_dreams and origin_of(entry) is Origin.DREAM:
            pending.report.skip(file.name, DREAMT)
        elif leftovers.is_retired_note(document.header.get("status")) or leftovers.is_retired(entry, lines):
            pending.report.skip(place(file, entry), leftovers.RETIRED)
            retired.append(entry)
        else:
            current.append(entry)
    gone = _withdraw_gone(pending, file, key, path, current, text)
    new = [entry for entry, times in _numbered(current) if pending.add_if_new(key, entry.text, times)]
    if new:
        pending.note_source(file, key)
    if gone or (new and (pending.holds(path) or len(new) < len(current))):
        new = [replace(entry, marked=mark_for(pending, entry), meta=_with_origin(entry)) for entry in new]
        pending.later(partial(Change.edit, path=path, revise=partial(updated, path=path, gone=gone, new=new)))
        pending.report.added["updated note"] += 1
    elif new:
        text = _as_copied(pending, lines, new, retired)
        pending.append(path, encode_like(content, _without_dreams(path, text) if has_dreams else text), file.modified)
        pending.report.added["note"] += 1


def place(file: SourceFile, entry: Entry) -> str:
    return f"{file.name}:{entry.line}" if entry.line else file.name


def _numbered(entries: Sequence[Entry]) -> Iterator[tuple[Entry, int]]:
    """Each with how often its text has stood so far."""
    times: Counter[str] = Counter()
    for entry in entries:
        times[entry.text] += 1
        yield entry, times[entry.text]


def _withdraw_gone(
    pending: PendingImport, file: SourceFile, key: str, path: str, current: list[Entry], text: str
) -> list[Entry]:
    """The entries of our copy that came from this note and have left it. What the owner wrote here is not among them."""
    if not (pending.mind.root / path).is_file():
        return []
    copy, texts = pending.mind.document(path), {entry.text for entry in current}
    left = [each for each in _numbered(copy.entries) if each[0].text not in texts]
    gone = [(entry, times) for entry, times in left if pending.has_seen(key, entry.text, times)]
    if not gone or pending.has_seen(key, _NAMESAKES):
        return []
    if not pending.came_from(file, key):
        ours, theirs = ("\n".join(entry.text for entry in each.entries) for each in (copy, parse(path, text)))
        if all(pending.has_seen(key, entry.text, times) for entry, times in _numbered(current)):
            return []
        if overlap(ours, theirs) < _SAME_NOTE:
            pending.add_if_new(key, _NAMESAKES)
            return []
    for entry, times in gone:
        pending.withdraw(key, entry.text, times)
        pending.report.skip(entry.place, "edited or deleted in the source, so taken out of the copy here")
    return [entry for entry, _ in gone]


def _with_origin(entry: Entry) -> dict[str, str]:
    return {**entry.meta, **({} if origin_of(entry) is Origin.OWNER else {"origin": origin_of(entry).value})}


def _as_copied(pending: PendingImport, source: list[str], kept: list[Entry], retired: list[Entry]) -> str:
    """With marks on what is private, and without what is retired."""
    lines, dropped = list(source), {entry.line for entry in retired}
    for entry in sorted([*kept, *retired], key=lambda entry: -entry.line):
        own = slice(entry.line - 1, entry.end)
        if entry.line in dropped:
            lines[own] = []
        elif mark_for(pending, entry) and not entry.marked:
            lines[own] = with_tail(entry, lines[own], True, entry.meta)
    return "\n".join(line for line in lines if not (retired and leftovers.is_status_line(line)))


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
    present = {entry.text: entry for entry in pending.mind.document(MEMORY).entries}
    lines, facts = text.split("\n"), _facts(text)
    if headings:
        facts = list(_with_choices_made(pending, file, facts))
    texts = {entry.text for entry in facts}
    edited = [fact for words, fact in present.items() if words not in texts and pending.came_from(file, MEMORY, words)]
    bullets: Bullets = defaultdict(list)
    retired = {entry for entry in facts if leftovers.is_retired(entry, lines)}
    standing = {entry.text for entry in facts if entry not in retired}
    for entry in facts:
        if origin_of(entry) is Origin.DREAM:
            pending.report.skip(file.name, DREAMT)
        elif leftovers.is_template(entry, lines):
            pending.report.skip(place(file, entry), leftovers.TEMPLATE)
        elif entry in retired:
            pending.report.skip(place(file, entry), leftovers.RETIRED)
            if entry.text in present and entry.text not in standing and pending.has_seen(MEMORY, entry.text):
                _retire(pending, present.pop(entry.text), None)
            elif earlier := _earlier_wording(entry, edited):
                _retire(pending, earlier, None)
        elif entry.text in present:
            pending.report.known += 1
        elif pending.add_if_new(MEMORY, entry.text):
            pending.note_source(file, MEMORY, entry.text)
            observed = re.search(r"observed: *(\S+)", leftovers.comments_on(entry, lines))
            since = entry.date or (observed and day_in(observed[1])) or file.modified.date()
            ref, marked = new_id(), mark_for(pending, entry)
            if earlier := _earlier_wording(entry, edited):
                _retire(pending, earlier, ref)
                marked = earlier.marked or marked
            category = tuple(headings) or entry.headings or category_for(entry.text)
            bullets[category] += markup.bullet(entry.text, marked, {"id": ref, "since": since})
            pending.report.added["fact"] += 1
    add_bullets(pending, MEMORY, bullets)


def _with_choices_made(pending: PendingImport, file: SourceFile, entries: list[Entry]) -> Iterator[Entry]:
    """A profile offers choices as boxes. One that is ticked means something only with its heading."""
    for entry in entries:
        if not (choice := _CHOICE.fullmatch(entry.text)) or any(map(_TASKS.search, entry.headings)):
            yield entry
        elif choice[1] == " ":
            pending.report.skip(place(file, entry), "a choice that is not ticked")
        elif pending.has_seen(MEMORY, entry.text):
            yield entry
        else:
            yield replace(entry, text=": ".join([*entry.headings[-1:], choice[2]]))


def _earlier_wording(entry: Entry, edited: list[Entry]) -> Entry | None:
    """Takes it out of `edited`. A fact that has merely left the source stays: assistants prune their memory for room."""

    def likeness(fact: Entry) -> float:
        label, colon, _ = entry.text.partition(":")
        return max(overlap(fact.text, entry.text), float(bool(colon) and fact.text.startswith(f"{label}:")))

    if not edited or likeness(nearest := max(edited, key=likeness)) < _SAME_FACT:
        return None
    edited.remove(nearest)
    return nearest


def _retire(pending: PendingImport, fact: Entry, successor: str | None) -> None:
    pending.withdraw(MEMORY, fact.text)
    pending.later(partial(retire_fact, entry=fact, why="superseded", replaced_by=successor))
    pending.report.skip(f"{fact.place} here", "changed in the source, so its old wording moves to the archive")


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
