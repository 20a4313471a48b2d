"""The SQLite index that several processes share. It is disposable: when in doubt it is made anew."""

import json
import secrets
import shutil
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from nightdesk.embedding.encoder import DEFAULT_MODEL, MULTILINGUAL_MODEL, Vector
from nightdesk.store.mind import Mind
from nightdesk.store.settings.whole import Settings

# Raise it whenever the same markdown would be indexed differently.
_VERSION = 4
_SCHEMA = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value);
CREATE TABLE files (serial INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT UNIQUE, stamp, digest, problems, keys, rows);
CREATE INDEX file_stamps ON files (path, stamp);
CREATE TABLE entries (id INTEGER PRIMARY KEY AUTOINCREMENT, ref, digest, private, judged_by, record);
CREATE INDEX entry_refs ON entries (ref);
CREATE INDEX entry_digests ON entries (digest);
CREATE VIRTUAL TABLE words USING fts5 (text, tokenize='porter ascii', detail=none, columnsize=0);
CREATE TABLE unembedded (entry INTEGER PRIMARY KEY);
CREATE TABLE vectors (serial INTEGER PRIMARY KEY AUTOINCREMENT, entry INTEGER UNIQUE, vector);
CREATE TABLE dropped (entry INTEGER PRIMARY KEY);
CREATE TABLE withheld (entry INTEGER PRIMARY KEY);
CREATE TABLE links (entry INTEGER, kind, ref);
CREATE INDEX link_entries ON links (entry);
CREATE INDEX link_refs ON links (ref);
CREATE TABLE mentions (entry INTEGER, key, name, kind);
CREATE INDEX mention_entries ON mentions (entry);
CREATE TABLE relations (entry INTEGER, source, type, target, phrase);
CREATE INDEX relation_entries ON relations (entry);
"""
_SURROUNDINGS = ("BUSY", "LOCKED", "FULL", "READONLY", "CANTOPEN", "PERM", "NOMEM", "IOERR")
AMONG = "IN (SELECT value FROM json_each(?))"


def is_damage(error: sqlite3.Error) -> bool:
    """False when the disk or another process is at fault, and a rebuild would not help."""
    name = getattr(error, "sqlite_errorname", "")
    return name == "SQLITE_IOERR_SHORT_READ" or not any(cause in name for cause in _SURROUNDINGS)


@contextmanager
def decoding() -> Iterator[None]:
    """SQLite checks its own structure, but not the bytes that it holds for us."""
    try:
        yield
    except (ValueError, TypeError, OverflowError) as error:
        raise sqlite3.DatabaseError("a record cannot be read") from error


def packed(vector: Vector) -> bytes:
    return vector.astype("<f2").tobytes()


def unpacked(blobs: Sequence[bytes]) -> Vector:
    with decoding():
        vectors = np.frombuffer(b"".join(blobs), "<f2").reshape(len(blobs), -1).astype(np.float32)
        if not -1 <= vectors.min() <= vectors.max() <= 1:
            raise ValueError("not unit vectors")
    return vectors


def listed(values: Iterable[object]) -> str:
    """The parameter for AMONG."""
    return json.dumps(list(values))


def model_for(settings: Settings) -> str:
    """The embedding model of the index. One that the owner has named comes before the multilingual one."""
    named = settings.recall.embedding
    return MULTILINGUAL_MODEL if settings.other_languages and named == DEFAULT_MODEL else named


def _signature(settings: Settings) -> str:
    return " ".join([str(_VERSION), model_for(settings), *sorted(settings.other_languages)])


def discard(mind: Mind) -> None:
    with mind.lock("index"):
        for ending in ("-wal", "-shm", ""):
            (mind.index_dir / f"recall.sqlite{ending}").unlink(missing_ok=True)


def discard_chroma(mind: Mind) -> None:
    with mind.lock("chroma"):
        shutil.rmtree(mind.index_dir / "chroma", ignore_errors=True)


class Database:
    def __init__(self, mind: Mind) -> None:
        self._mind, self._path = mind, mind.index_dir / "recall.sqlite"
        settings = mind.settings
        self.model, self.languages = model_for(settings), settings.other_languages
        self._signature = signature = _signature(settings)
        with mind.lock("index"):
            self._connect()
            try:
                if (
                    not self.value("SELECT 1 FROM sqlite_master WHERE name = 'meta'")
                    or self.get("signature") != signature
                ):
                    self._create(signature)
            except sqlite3.Error:
                self.close()
                raise
            self._inode = self._path.stat().st_ino

    def _connect(self) -> None:
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._connection = sqlite3.connect(self._path, timeout=120, isolation_level=None, check_same_thread=False)
        self.execute, self.executemany = self._connection.execute, self._connection.executemany
        self.execute("PRAGMA synchronous = NORMAL")
        self.execute("PRAGMA cache_size = -32000")  # in KiB; it holds the indexes of 100,000 entries

    def _create(self, signature: str) -> None:
        self.close()
        discard(self._mind)
        self._connect()
        self._connection.executescript(f"PRAGMA journal_mode = WAL; BEGIN; {_SCHEMA}")
        self.put("epoch", secrets.token_hex(6))
        self.put("signature", signature)
        self.execute("COMMIT")

    def is_current(self) -> bool:
        """False once another process has replaced the file, or the model or the languages have changed."""
        try:
            return self._path.stat().st_ino == self._inode and _signature(self._mind.settings) == self._signature
        except FileNotFoundError:
            return False

    @property
    def version(self) -> tuple[int, int]:
        """Changes whenever anybody writes."""
        return self.value("PRAGMA data_version"), self._connection.total_changes

    def value(self, sql: str, *parameters: object) -> Any:
        rows = self.execute(sql, parameters).fetchall()
        return rows[0][0] if rows else None

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.execute(sql, parameters)]

    def get(self, key: str) -> Any:
        return self.value("SELECT value FROM meta WHERE key = ?", key)

    def put(self, key: str, value: object) -> None:
        self.execute("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))

    @contextmanager
    def reading(self) -> Iterator[None]:
        """The statements inside see one state, whatever other processes write meanwhile."""
        with self._connection:
            self.execute("BEGIN")
            yield

    @contextmanager
    def writing(self) -> Iterator[None]:
        with self._mind.lock("index"), self._connection:
            self.execute("BEGIN IMMEDIATE")
            yield

    def verify(self) -> None:
        if (report := self.value("PRAGMA integrity_check(1)")) != "ok":
            raise sqlite3.DatabaseError(" ".join(str(report).split()))

    def wipe_free_space(self) -> None:
        """Deleted text lingers in the word index, in free pages and in the write-ahead log."""
        with self._mind.lock("index"):
            self.execute("INSERT INTO words (words) VALUES ('rebuild')")
            self.execute("VACUUM")
            if self.value("PRAGMA wal_checkpoint(TRUNCATE)"):
                discard(self._mind)  # a reader holds on to the old pages

    def close(self) -> None:
        self._connection.close()
