"""What recall is measured against. Both read the same entries as the index, each with its speaker or its note's name."""

import re
import sqlite3

import numpy as np

from nightdesk.embedding.encoder import encoder
from nightdesk.language.search import SEARCH_STOP_WORDS
from nightdesk.recall.whole_notes import note_name


def _text(entry):
    source = entry.speaker or note_name(entry)
    return f"{source}: {entry.text}" if source else entry.text


def plain_vectors(entries):
    """The exact nearest, by the same embedding model."""
    vectors = np.array([encoder().embed(_text(entry)) for entry in entries])
    return lambda question: [entries[n] for n in np.argsort(-vectors @ encoder().embed(question))[:10]]


def plain_bm25(entries):
    """SQLite's, with stems and the same stop words."""
    database = sqlite3.connect(":memory:")
    database.execute("CREATE VIRTUAL TABLE notes USING fts5 (text, tokenize='porter')")
    database.executemany("INSERT INTO notes (rowid, text) VALUES (?, ?)", enumerate(map(_text, entries)))

    def search(question):
        words = [word for word in re.findall(r"\w+", question.lower()) if word not in SEARCH_STOP_WORDS]
        terms = " OR ".join(f'"{word}"' for word in words) or '""'
        found = database.execute("SELECT rowid FROM notes WHERE notes MATCH ? ORDER BY rank LIMIT 10", (terms,))
        return [entries[n] for (n,) in found]

    return search
