"""The goals and tasks on the scratchpad, which the owner and the assistant both keep."""

import re

from nightdesk.memory.entries import add_entry
from nightdesk.privacy.labels import Labelled
from nightdesk.store.documents import Entry
from nightdesk.store.layout import SCRATCHPAD
from nightdesk.store.markup import tidy
from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change

GENERATED_SECTION = "Present"
_DONE = re.compile(r"\[[xX]\]")


def open_notes(mind: Mind) -> list[Entry]:
    """Whatever is not generated, and not ticked off."""
    return [
        e for e in mind.document(SCRATCHPAD).entries if GENERATED_SECTION not in e.headings and not _DONE.match(e.text)
    ]


def add_note(change: Change, text: Labelled) -> None:
    if not any(entry.text.removeprefix("[ ] ") == tidy(text.text) for entry in change.document(SCRATCHPAD).entries):
        add_entry(change, SCRATCHPAD, text, ["Notes"])
