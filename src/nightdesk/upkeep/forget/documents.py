"""Finds what is to be forgotten in documents, as the index has read them."""

import os

from nightdesk.recall.search import Recall
from nightdesk.sources.formats import BINARY, has_suffix
from nightdesk.store.records import Entry
from nightdesk.upkeep.forget.redact import says
from nightdesk.upkeep.forget.target import Target

_MOST_PARTS = 5


def search_documents(recall: Recall, target: Target) -> dict[str, str]:
    """By path, a line on each file that holds the words, or that forget can neither edit nor search.

    `target` takes in the passages, so that a reply made from one goes too.
    """
    found = {}
    for path, (entries, problems) in recall.sources().items():
        # A long paragraph is several passages on one line, and goes whole.
        lines = {(entry.part, entry.line) for entry in entries if says(target, entry)}
        holding = [entry for entry in entries if (entry.part, entry.line) in lines]
        target.refs.update(entry.ref for entry in holding)
        is_fixed = os.path.isabs(path) or has_suffix(path, BINARY)
        if holding or target.is_in(" ".join(entry.text for entry in entries)):
            found[path] = f"{path} ({_where(holding)}forget cannot edit this document)"
        elif is_fixed and target.is_in(path.rpartition("/")[2]):
            found[path] = f"{path} (its name has the words)"
        elif is_fixed and problems:
            found[path] = f"{path} (not searched in full: `nightdesk index` says why)"
    return found


def _where(entries: list[Entry]) -> str:
    parts = list(dict.fromkeys(entry.part for entry in entries if entry.part))
    more = f" and {len(parts) - _MOST_PARTS} more" if len(parts) > _MOST_PARTS else ""
    return f"{', '.join(parts[:_MOST_PARTS])}{more}; " if parts else ""
