"""Brings the index in line with the files. Only the entries that changed are touched."""

import hashlib
import json
import os
import time
from datetime import date

import numpy as np

from nightdesk.language.listed import other_stems
from nightdesk.language.search import index_words
from nightdesk.notices import progress, warn
from nightdesk.recall.database import AMONG, Database, decoding, listed
from nightdesk.recall.entities import read_entities
from nightdesk.recall.files import settled_stamp
from nightdesk.recall.meaning import title_of
from nightdesk.recall.rows import ROW, Rows, is_document, rows_of
from nightdesk.recall.whole_notes import names_of
from nightdesk.sources.places import is_source
from nightdesk.store.mind import Mind
from nightdesk.store.records import ASSISTANT, OWNER, PROGRAM, Document, Entry

_FILES_AT_ONCE = 50
_BY_ENTRY = ("unembedded", "vectors", "withheld", "links", "mentions", "relations")


def _digest(text: str) -> int:
    return int.from_bytes(hashlib.blake2s(text.encode(errors="replace"), digest_size=8).digest(), signed=True)


def _record(entry: Entry) -> str:
    """All but its place, which changes whenever a line is added above it."""
    day = entry.date and entry.date.toordinal()
    return json.dumps(
        [entry.text, entry.kind, entry.headings, dict(entry.meta), entry.speaker, entry.time, day, entry.marked]
    )


def restored(record: str, path: str, line: int, end: int) -> Entry:
    text, kind, headings, meta, speaker, time, day, marked = json.loads(record)
    return Entry(
        path, line, end, text, kind, tuple(headings), meta, speaker, time, day and date.fromordinal(day), marked
    )


def rows_in(blob: bytes, database: Database) -> Rows:
    with decoding():
        rows = np.frombuffer(blob, ROW)
        newest = database.value("SELECT seq FROM sqlite_sequence WHERE name = 'entries'") or 0
        if len(rows) and not 0 < rows["id"].min() <= rows["id"].max() <= newest:
            raise ValueError("an entry that was never made")
    return rows


def update(mind: Mind, database: Database, paths: list[str], present: set[str]) -> None:
    """Reads these files again; those that are not `present` leave the index."""
    # Vanished files come last, so that an entry that has only moved keeps its vector.
    paths = sorted(paths, key=lambda path: (path not in present, path))
    with progress("Reading notes", len(paths)) as advance:
        for start in range(0, len(paths), _FILES_AT_ONCE):
            with database.writing():
                gone: list[int] = []
                for path in paths[start : start + _FILES_AT_ONCE]:
                    gone += _read_file(mind, database, path) if path in present else _drop_file(database, path)
                    advance(1)
                _drop_entries(database, gone)


def update_documents(mind: Mind, database: Database, paths: set[str], seconds: float | None) -> set[str]:
    """Each is read before the index is locked, since a scan takes a while. Returns those that there was no time for."""
    unread, began = set(paths), time.monotonic()
    with progress("Reading documents", len(paths)) as advance:
        for path in sorted(paths, key=lambda path: (not path.startswith("workspace/"), path)):
            if seconds is not None and time.monotonic() - began > seconds:
                break
            if not _is_indexed(database, path, stamp := settled_stamp(mind.root / path)):
                document = _document(mind, path)
                with database.writing():
                    _drop_entries(database, _store(database, document, stamp))
            unread.remove(path)
            advance(1)
    return unread


def retry_documents(database: Database) -> None:
    """Those that had a problem are read again at the next look, as Tesseract or a setting may have changed."""
    troubled = database.column("SELECT path FROM files WHERE problems != '[]'")
    with database.writing():
        for name in (name for name in troubled if is_source(os.fsdecode(name))):
            _restamp(database, name, None)


def _restamp(database: Database, name: bytes, stamp: int | None) -> None:
    """The count tells readers to fetch the stamps again, since the file's row is not a new one."""
    database.execute("UPDATE files SET stamp = ? WHERE path = ?", (stamp, name))
    database.put("restamped", (database.get("restamped") or 0) + 1)


def _document(mind: Mind, path: str) -> Document:
    if not is_source(path):
        return mind.document(path)
    from nightdesk.sources.reader import read_source

    return read_source(mind, path)


def _is_indexed(database: Database, path: str, stamp: int | None) -> bool:
    """Another process may have been quicker."""
    return stamp is not None and stamp == database.value("SELECT stamp FROM files WHERE path = ?", os.fsencode(path))


def _drop_file(database: Database, path: str) -> list[int]:
    rows = database.value("SELECT rows FROM files WHERE path = ?", os.fsencode(path))
    database.execute("DELETE FROM files WHERE path = ?", (os.fsencode(path),))
    return [int(number) for number in rows_in(rows or b"", database)["id"]]


def _read_file(mind: Mind, database: Database, path: str) -> list[int]:
    stamp = settled_stamp(mind.root / path)
    return [] if _is_indexed(database, path, stamp) else _store(database, _document(mind, path), stamp)


def _store(database: Database, document: Document, stamp: int | None) -> list[int]:
    """Returns the ids of the entries that the file no longer holds."""
    name = os.fsencode(document.path)  # a file's name need not be valid text
    known = database.execute("SELECT stamp, digest, keys, rows FROM files WHERE path = ?", (name,)).fetchall()
    old_stamp, old_digest, old_keys, old_rows = known[0] if known else (None, None, b"", b"")
    problems = json.dumps([str(problem) for problem in document.problems])
    content = document.body or document.entries
    digest = _digest(f"{document.header}{document.private}{problems}{document.entries[:1]}{content}")
    if digest == old_digest:
        if stamp != old_stamp:
            _restamp(database, name, stamp)
        return []
    if not document.entries and not is_source(document.path):
        for problem in document.problems:
            warn(str(problem))
    rows = rows_in(old_rows, database)
    unclaimed: dict[int, list[int]] = {}
    for key, number in zip(np.frombuffer(old_keys, "<i8")[::-1].tolist(), rows["id"][::-1].tolist(), strict=True):
        unclaimed.setdefault(key, []).append(number)
    keys, numbers = [], []
    # Receipts and replies written by code only repeat what the files say.
    entries = [entry for entry in document.entries if entry.speaker != PROGRAM]
    known_as = names_of(document)
    for entry in entries:
        record = _record(entry)
        keys.append(key := _digest(record + known_as))
        numbers.append(unclaimed[key].pop() if unclaimed.get(key) else _add_entry(database, entry, record, known_as))
    database.execute(
        "INSERT OR REPLACE INTO files (path, stamp, digest, problems, keys, rows) VALUES (?, ?, ?, ?, ?, ?)",
        (
            name,
            stamp,
            digest,
            problems,
            np.array(keys, "<i8").tobytes(),
            rows_of(entries, numbers, rows).tobytes(),
        ),
    )
    return [number for left in unclaimed.values() for number in left]


def _add_entry(database: Database, entry: Entry, record: str, known_as: str) -> int:
    digest = _digest(f"{title_of(entry)}\n{entry.text}")
    vector = database.value("SELECT vector FROM entries JOIN vectors ON entry = id WHERE digest = ? LIMIT 1", digest)
    number = database.execute(
        "INSERT INTO entries (ref, digest, record) VALUES (?, ?, ?)", (entry.ref, digest, record)
    ).lastrowid
    assert number
    if vector:
        database.execute("INSERT INTO vectors (entry, vector) VALUES (?, ?)", (number, vector))
    else:
        database.execute("INSERT INTO unembedded VALUES (?)", (number,))
    speaker = "" if entry.speaker in (None, OWNER, ASSISTANT) else entry.speaker
    said = index_words(f"{speaker} {known_as} {' '.join(entry.headings)} {entry.text}", singles=True)
    if database.languages:
        said += [stem for word in said for stem in other_stems(word, database.languages)]
    database.execute("INSERT INTO words (rowid, text) VALUES (?, ?)", (number, " ".join(dict.fromkeys(said))))
    links = [
        (number, kind, ref) for kind in ("from", "related", "by") for ref in entry.meta.get(kind, "").split(",") if ref
    ]
    database.executemany("INSERT INTO links VALUES (?, ?, ?)", links)
    # The graph is of the owner's life, and a document's "I" is somebody else.
    mentions, relations = ([], []) if is_document(entry) else read_entities(entry)
    database.executemany("INSERT INTO mentions VALUES (?, ?, ?, ?)", [(number, *mention) for mention in mentions])
    database.executemany("INSERT INTO relations VALUES (?, ?, ?, ?, ?)", [(number, *link) for link in relations])
    return number


def _drop_entries(database: Database, numbers: list[int]) -> None:
    if not numbers:
        return
    gone, promoted = listed(numbers), database.get("promoted") or 0
    # While Chroma is being written, it may already hold vectors past the mark.
    limit = 2**62 if database.get("promoting") else promoted
    database.execute(
        f"INSERT OR IGNORE INTO dropped SELECT entry FROM vectors WHERE serial <= ? AND entry {AMONG}", (limit, gone)
    )
    database.execute(f"DELETE FROM entries WHERE id {AMONG}", (gone,))
    database.execute(f"DELETE FROM words WHERE rowid {AMONG}", (gone,))
    for table in _BY_ENTRY:
        database.execute(f"DELETE FROM {table} WHERE entry {AMONG}", (gone,))
