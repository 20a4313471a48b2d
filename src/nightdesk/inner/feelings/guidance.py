"""The assistant's guidance to itself on dreaming and forgetting, and the limits that code holds it to."""

import re

from nightdesk.language.text import clip
from nightdesk.memory.entries import add_entry, remove_entry
from nightdesk.memory.entry_meta import oldest_first, stamp
from nightdesk.privacy.labels import Labelled, derive
from nightdesk.store.documents import Entry
from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change

PATH = "memory/self/guidance.md"
_LEAST_PATIENCE, _MOST_PATIENCE, _STEP = 0.5, 2.0, 0.1
_MOST_FOCUSES = 2
_PATIENCE = re.compile(r"keep feelings (\d+(?:\.\d+)?) times", re.I)


def patience(mind: Mind) -> float:
    """How many times longer than usual a feeling is kept."""
    stated = [float(found[1]) for entry in mind.document(PATH).entries if (found := _PATIENCE.search(entry.text))]
    return _bounded(stated[-1]) if stated else 1.0


def focuses(mind: Mind) -> list[Entry]:
    return [entry for entry in mind.document(PATH).entries if not _PATIENCE.search(entry.text)]


def shift_patience(mind: Mind, change: Change, longer: bool, because: Labelled) -> bool:
    """One step, unless it is at its limit or the owner has stated a figure."""
    stated = [entry for entry in mind.document(PATH).entries if _PATIENCE.search(entry.text)]
    before = patience(mind)
    after = _bounded(round(before + (_STEP if longer else -_STEP), 1))
    if after == before or len(oldest_first(stated)) < len(stated):
        return False
    for entry in stated:
        remove_entry(change, entry)
    text = derive(f"Keep feelings {after:.1f} times as long as usual.", because)
    add_entry(change, PATH, text, ("Forgetting",), {"at": stamp(mind.clock.now())})
    return True


def add_focus(mind: Mind, change: Change, focus: Labelled) -> bool:
    text, known = clip(focus.text, 140), focuses(mind)
    if _PATIENCE.search(text) or any(entry.text == text for entry in known):
        return False
    for entry in oldest_first(known)[: 1 - _MOST_FOCUSES]:
        remove_entry(change, entry)
    add_entry(change, PATH, derive(text, focus, origin=focus.origin), ("Dreaming",), {"at": stamp(mind.clock.now())})
    return True


def _bounded(value: float) -> float:
    return min(_MOST_PATIENCE, max(_LEAST_PATIENCE, value))
