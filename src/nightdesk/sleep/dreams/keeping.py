"""Copies an idea that the owner picked from a dream into MEMORY.md, marked as an idea. Nothing else of a dream goes there."""

from typing import TYPE_CHECKING

from nightdesk.errors import UsageError
from nightdesk.memory.dreamt import unmarked
from nightdesk.memory.facts import add_fact
from nightdesk.privacy.labels import Origin, derive
from nightdesk.sleep.dreams.dream_journal import ideas
from nightdesk.store.layout import MEMORY
from nightdesk.store.mind import Mind

if TYPE_CHECKING:
    from nightdesk.privacy.classifier import Classifier


def keep_idea(mind: Mind, classifier: "Classifier", journal: str, number: int) -> str:
    """Returns the text that MEMORY.md now holds."""
    found = ideas(mind, journal)
    if not 1 <= number <= len(found):
        raise UsageError(f"{journal} has no idea number {number}. `dream show` lists its ideas.")
    idea = found[number - 1]
    text = f"An idea kept from the dream of {idea.date}: {unmarked(idea)}"
    with mind.change("Keep an idea from a dream") as change:
        if all(entry.text != text for entry in change.document(MEMORY).entries):
            kept = derive(text, classifier.label_entry(idea), origin=Origin.OWNER)
            add_fact(change, kept, ("Ideas",), meta={"told": "yes"})
    return text
