"""Reads the dream journals in dreams/."""

from nightdesk.store.mind import Mind
from nightdesk.store.records import Entry

FACT, HYPOTHESIS, ARGUMENT = "Fact", "Hypothesis", "Argument"
BEST = "best"  # in the comment of the item that the morning brief offers


def journals(mind: Mind) -> list[str]:
    """Their paths, oldest first."""
    return [f"dreams/{file.name}" for file in sorted((mind.root / "dreams").glob("[0-9]???-??-??.md"))]


def unmarked(entry: Entry) -> str:
    mark, _, rest = entry.text.partition(": ")
    return rest if mark in (FACT, HYPOTHESIS, ARGUMENT) else entry.text
