"""Finds the stored entries that the owner means by an id or by some words."""

from collections.abc import Sequence

from nightdesk.errors import UsageError
from nightdesk.language.statements import terms
from nightdesk.language.text import clip
from nightdesk.privacy.corrections import wording
from nightdesk.store.layout import MEMORY, OFFERS
from nightdesk.store.mind import Mind
from nightdesk.store.records import ASSISTANT, PROGRAM, Entry

_MOST_LISTED = 8


def stored(mind: Mind) -> list[Entry]:
    return [entry for path in (*mind.markdown_files(), OFFERS) for entry in mind.document(path).entries]


def matching(entries: Sequence[Entry], text: str) -> list[Entry]:
    """By id; else by the whole text; else by a part of it; else by all its meaningful words."""
    wanted, words = text.strip().casefold(), terms(text)
    if not wanted:
        raise UsageError("Give some words of the memory, or its id.")
    return (
        [entry for entry in entries if wanted == entry.ref]
        or [entry for entry in entries if wanted.rstrip(".") == entry.text.casefold().rstrip(".")]
        or [entry for entry in entries if wanted in entry.text.casefold()]
        or [entry for entry in entries if words and words <= terms(entry.text)]
    )


def named(mind: Mind, text: str) -> list[Entry]:
    """The entry with that id, else the facts with those words, else whatever the owner wrote or said with them."""
    entries = stored(mind)
    return (
        [entry for entry in entries if entry.ref == text.strip()]
        or matching([entry for entry in entries if entry.path == MEMORY], text)
        or matching([entry for entry in entries if entry.speaker not in (ASSISTANT, PROGRAM)], text)
    )


def are_one(entries: Sequence[Entry]) -> bool:
    """Whether they all say the same."""
    return len({wording(entry.text) for entry in entries}) == 1


def listing(entries: Sequence[Entry]) -> str:
    rows = [f"\n  {entry.ref}  {clip(entry.text, 120)}" for entry in entries[:_MOST_LISTED]]
    return "".join(rows) + f"\n  and {len(entries) - _MOST_LISTED} more" * (len(entries) > _MOST_LISTED)


class Wordings:
    """Looks up many texts by their exact wording or id, and parses only the files that may hold one."""

    def __init__(self, mind: Mind) -> None:
        self._mind = mind
        self._texts = {path: mind.read(path).casefold() for path in mind.markdown_files()}

    def entries(self, text: str) -> list[Entry]:
        """Facts first."""
        ref, wanted = text.strip(), wording(text)
        words = sorted(set(wanted.split()), key=len, reverse=True)
        day = f"memory/{ref.partition('#')[0]}.md"
        paths = [path for path, held in self._texts.items() if path == day or all(word in held for word in words)]
        entries = (entry for path in paths if words for entry in self._mind.document(path).entries)
        found = [entry for entry in entries if entry.ref == ref or wording(entry.text) == wanted]
        return [entry for entry in found if entry.path == MEMORY] or found
