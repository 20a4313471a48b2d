"""Brings our copy of a note up to date after the note was edited where it came from."""

from collections.abc import Sequence

from nightdesk.language.words import content_words
from nightdesk.memory.entries import insert_lines
from nightdesk.store import markup
from nightdesk.store.documents import Entry, parse


def overlap(one: str, other: str) -> float:
    """The share of their words that two texts have in common."""
    words, others = content_words(one), content_words(other)
    return len(words & others) / max(1, len(words | others))


def updated(text: str, path: str, gone: Sequence[Entry], new: Sequence[Entry]) -> str:
    """A new entry takes the place of one that is gone from its section, and is private if any of those was."""
    outdated = {entry.text for entry in gone}
    old = [entry for entry in parse(path, text).entries if entry.text in outdated]
    private = {entry.headings for entry in old if entry.marked}
    places: dict[tuple[str, ...], list[Entry]] = {}
    for entry in reversed(old):
        places.setdefault(entry.headings, []).append(entry)
    replacements: dict[int, list[str]] = {}
    added: dict[tuple[str, ...], list[str]] = {}
    for entry in new:
        said = f"{entry.time} {entry.speaker}: " if entry.speaker and entry.time else ""
        free = places.get(entry.headings)
        is_private = entry.headings in private or any(each.marked and overlap(each.text, entry.text) for each in old)
        bullet = markup.bullet(entry.text, is_private or entry.marked, entry.meta, said)
        if free and free[-1].kind != "row":  # a bullet would cut its table in two
            replacements[free.pop().line] = bullet
        else:
            added.setdefault(entry.headings, []).extend(bullet)
    lines = text.split("\n")
    for entry in reversed(old):
        lines[entry.line - 1 : entry.end] = replacements.get(entry.line, [])
    text = "\n".join(lines)
    for headings, bullets in added.items():
        text = insert_lines(path, text, bullets, headings)
    return text
