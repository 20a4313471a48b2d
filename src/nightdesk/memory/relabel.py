"""Applies the owner's correction of a label: to that text from now on, and to what is already stored."""

from copy import deepcopy

from nightdesk.errors import UsageError
from nightdesk.memory.entries import mark_entry
from nightdesk.privacy.corrections import correct, wording
from nightdesk.privacy.patterns import plain
from nightdesk.privacy.secrets import find_secrets, mask
from nightdesk.store.layout import OFFERS
from nightdesk.store.mind import Mind


def relabel(mind: Mind, text: str, private: bool) -> int:
    """Returns how many stored entries were marked. What was made from a text turns private with it, never public."""
    words = wording(plain(text))
    if not words:
        raise UsageError("Give the text whose label is wrong, as it was written.")
    if not private and find_secrets(text):
        raise UsageError(
            "That holds a password or a key, which a correction would store. Add #public to one message instead."
        )
    entries = [entry for path in (*mind.markdown_files(), OFFERS) for entry in mind.document(path).entries]
    chosen = {entry.ref for entry in entries if wording(plain(entry.text)) == words}
    while private and (more := {e.ref for e in entries if not chosen.isdisjoint(e.sources)} - chosen):
        chosen |= more
    stale = [entry for entry in entries if entry.ref in chosen and entry.marked is not private]
    with mind.change(f"Label a text {'private' if private else 'public'}") as change:
        correct(change, mask(text), private)
        marked = sum(mark_entry(change, entry, private) for entry in stale)
    if private:
        _mark_state(mind, chosen)
    return marked


def _mark_state(mind: Mind, refs: set[str]) -> None:
    """The open conversation keeps its own copy of each label."""

    def mark(value: object) -> None:
        if isinstance(value, dict) and "private" in value and not refs.isdisjoint(value.get("sources", ())):
            value["private"] = True
        for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
            mark(inner)

    for file in mind.state_dir.glob("*.json"):
        with mind.state.lock(file.stem):
            saved = mind.state.read(file.stem, None)
            mark(marked := deepcopy(saved))
            if marked != saved:
                mind.state.write(file.stem, marked)
