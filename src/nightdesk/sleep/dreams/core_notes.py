"""The bounded core of notes in memory/self/notes.md, and checking it against the logs."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from nightdesk.inner.dream_files import NOTES
from nightdesk.inner.likeness import likeness
from nightdesk.language.comparing import contrary
from nightdesk.language.text import clip
from nightdesk.memory.dreamt import ARGUMENT
from nightdesk.memory.entries import add_entry, insert_lines, remove_entry
from nightdesk.memory.entry_meta import oldest_first, stamp
from nightdesk.privacy.labels import Labelled
from nightdesk.sleep.dreams.dream_journal import DISAGREES, DreamJournal, quoted
from nightdesk.store import markup
from nightdesk.store.documents import Entry
from nightdesk.store.mind import Mind
from nightdesk.store.records import day_in
from nightdesk.store.writing import Change

if TYPE_CHECKING:
    from nightdesk.desk import Desk
    from nightdesk.embedding.encoder import Encoder

ARCHIVE = "memory/self/archive.md"
TOPICS = ("owner", "self", "world", "time")
MOST_FOR_A_TOPIC = 5
_SAME_NOTE = 0.85
_SAME_MATTER = 0.4


def latest(mind: Mind) -> list[Entry]:
    return oldest_first(mind.document(NOTES).entries)[-3:]


def add(mind: Mind, encoder: "Encoder | None", change: Change, topic: str, note: Labelled) -> None:
    known = change.document(NOTES).entries
    scores = likeness(mind, encoder, note.text, [entry.text for entry in known])
    if any(score >= _SAME_NOTE and not contrary(e.text, note.text) for e, score in zip(known, scores, strict=True)):
        return
    for entry in oldest_first(e for e in known if e.headings[-1:] == (topic.title(),))[: 1 - MOST_FOR_A_TOPIC]:
        _archive(change, entry)
    add_entry(change, NOTES, note, (topic.title(),), {"at": stamp(change.clock.now())})


def check(desk: "Desk", journal: DreamJournal, said: Sequence[Entry]) -> None:
    """Reports and archives each note that the owner has since contradicted, or whose lines have been changed."""
    label = desk.classifier.label_entry
    for note in oldest_first(desk.mind.document(NOTES).entries):
        against = [line for line in said if line.ref not in note.sources and contrary(note.text, line.text[:500])][-10:]
        scores = likeness(desk.mind, desk.encoder, note.text, [line.text for line in against])
        mine = f'My note "{clip(note.text, 160)}"'
        if against and max(scores) >= _SAME_MATTER:
            line = against[scores.index(max(scores))]
            journal.state(DISAGREES, ARGUMENT, f"{mine} is at odds with {quoted(line)}.", label(note), label(line))
        elif not all(_still_logged(desk.mind, ref) for ref in note.sources):
            journal.state(DISAGREES, ARGUMENT, f"{mine} rests on a line that is no longer in the log.", label(note))
        else:
            continue
        _archive(journal.change, note)


def _still_logged(mind: Mind, ref: str) -> bool:
    if (day := day_in(ref)) is None:
        return True
    files = (file.relative_to(mind.root).as_posix() for file in (mind.root / "memory").rglob(f"*{day}*.md"))
    return any(entry.ref == ref for path in files for entry in mind.document(path).entries)


def _archive(change: Change, entry: Entry) -> None:
    """It moves with its id, sources and label."""
    if remove_entry(change, entry):
        lines = markup.bullet(entry.text, entry.marked, entry.meta)
        change.edit(ARCHIVE, lambda old: insert_lines(ARCHIVE, old, lines, entry.headings))
