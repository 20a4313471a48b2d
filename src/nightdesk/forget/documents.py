"""Finds what is to be forgotten in documents, as the index has read them."""

import os

from nightdesk.forget.redact import says
from nightdesk.forget.target import Target
from nightdesk.recall.search import Recall
from nightdesk.sources.formats import BINARY, has_suffix
from nightdesk.sources.places import source_files
from nightdesk.store.mind import Mind
from nightdesk.store.records import Entry

_MOST_PARTS = 5


def search_documents(mind: Mind, recall: Recall, target: Target) -> tuple[dict[str, str], list[str]]:
    """The files that hold the words, each with its pages; and those that forget can neither edit nor search in full.

    `target` takes in the passages, so that a reply made from one goes too.
    """
    holders, unread = dict[str, str](), list[str]()
    # An index may still hold a document that has just been deleted, and a look wipes that.
    if not any(source_files(mind)) and not any(mind.index_dir.glob("recall*")):
        return holders, unread
    for path, (entries, problems) in recall.sources().items():
        # A long paragraph is several passages on one line, and goes whole.
        lines = {(entry.part, entry.line) for entry in entries if says(target, entry)}
        holding = [entry for entry in entries if (entry.part, entry.line) in lines]
        target.refs.update(entry.ref for entry in holding)
        if holding or target.is_in_label(" ".join([path.rpartition("/")[2], *(entry.text for entry in entries)])):
            holders[path] = _parts(holding)
        elif problems and (os.path.isabs(path) or has_suffix(path, BINARY)):
            unread.append(path)
    return holders, unread


def _parts(entries: list[Entry]) -> str:
    parts = list(dict.fromkeys(entry.part for entry in entries if entry.part))
    more = f" and {len(parts) - _MOST_PARTS} more" if len(parts) > _MOST_PARTS else ""
    return ", ".join(parts[:_MOST_PARTS]) + more


def with_pages(left: list[str], pages: dict[str, str]) -> list[str]:
    return [f"{path} ({pages[path]})" if pages.get(path) else path for path in left]
