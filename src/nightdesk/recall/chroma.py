"""The long-term vector store. It holds numbers only, one process writes at a time, and SQLite can always refill it."""

import sqlite3
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING

from nightdesk.embedding.encoder import Vector
from nightdesk.errors import NightdeskError
from nightdesk.notices import progress, warn
from nightdesk.recall.chroma_client import Client, blank_unsaved_graphs, graph_checksum
from nightdesk.recall.database import AMONG, Database, discard_chroma, listed, unpacked
from nightdesk.recall.table import Table
from nightdesk.store.lock import Busy
from nightdesk.store.mind import Mind
from nightdesk.store.records import Entry

if TYPE_CHECKING:
    from nightdesk.privacy.classifier import Classifier
    from nightdesk.privacy.gate.gate import Gate

Labeller = Callable[[Mapping[int, Entry]], dict[int, bool]]
_AT_ONCE = 2000


class Chroma:
    """The index's `promoted` mark is the serial of the last vector that Chroma has; `chroma` names that store's state."""

    def __init__(self, mind: Mind, database: Database, table: Table, classifier: "Classifier", gate: "Gate") -> None:
        self._mind, self._database, self._table, self._classifier, self._gate = mind, database, table, classifier, gate
        self._client: Client | None = None
        self._opened: object = None
        self._failed: object = None

    def _mark(self) -> int:
        same_store = self._database.get("store") == self._mind.settings.recall.chroma_server
        return int(self._database.get("promoted") or 0) if same_store and not self._database.get("promoting") else 0

    def serves(self, entries: int) -> int:
        """The mark up to which searches should ask Chroma; 0 if they should not."""
        return self._mark() if entries >= self._mind.settings.recall.chroma_from else 0

    def _state(self) -> object:
        return self._database.get("promotions"), self._mind.settings.recall.chroma_server

    def _open(self) -> Client:
        """Under the lock. Fails unless the store answers, and holds what it should."""
        self.close()
        # Chroma searches a torn graph without complaint, and misses things.
        if self._database.get("checksum") not in (None, graph_checksum(self._mind)):
            raise ValueError("its files have changed")
        self._client, self._opened = Client(self._mind, self._gate, self._database.get("epoch")), self._state()
        self._client.check(self._database.get("held") or 0)
        blank_unsaved_graphs(self._mind)
        return self._client

    def nearest(self, vector: Vector, text: str, count: int) -> list[int] | None:
        """Entry ids, the nearest first. None if Chroma cannot be asked just now; the caller then scans everything itself."""
        state, client = self._state(), self._client
        if state == self._failed:
            return None
        try:
            # An open client never sees what another process has written.
            if client is None or state != self._opened:
                with self._mind.lock("chroma", wait=False):
                    client = self._open_or_discard()
            if client is None or (client.foreign and self._classifier.judge(text).private):
                return None
            return client.nearest(vector, text, count)
        except Busy:
            return None
        except Exception as error:  # Chroma raises many unrelated kinds
            warn(
                f"Chroma did not answer ({_cause(error)}), so the search scans every vector. `nightdesk index` checks it."
            )
            self._failed = state
            return None

    def _open_or_discard(self) -> Client | None:
        try:
            return self._open()
        except Exception as error:
            if self._mind.settings.recall.chroma_server:
                raise
            warn(
                f"The Chroma index was damaged ({_cause(error)}). It is refilled by the next `nightdesk index` or garden run."
            )
            self.empty()
            return None

    def empty(self) -> None:
        """Every vector is hot again."""
        with self._mind.lock("chroma"):
            self.close()
            discard_chroma(self._mind)
            with self._database.writing():
                self._database.execute(
                    "DELETE FROM meta WHERE key IN ('promoted', 'promoting', 'held', 'store', 'checksum')"
                )
                self._database.execute("DELETE FROM dropped")
                self._database.execute("DELETE FROM withheld")

    def forget_dropped(self, labeller: Labeller) -> None:
        """Chroma only marks what it deletes, so the embedded store goes altogether. A server is told at once."""
        if not (self._mind.settings.recall.chroma_server and self._mark()):
            self.empty()
            return
        discard_chroma(self._mind)
        try:
            self.promote(labeller, verify=False)
        except NightdeskError as error:
            warn(f"{error} The server keeps the forgotten entries' vectors until `nightdesk index` reaches it.")

    def promote(self, labeller: Labeller, verify: bool) -> int:
        """Moves the hot vectors in, and gives their number. With nothing to move, Chroma is opened only to `verify` it."""
        server = self._mind.settings.recall.chroma_server
        with self._mind.lock("chroma"):
            mark = self._mark()
            news = self._database.value(
                "SELECT 1 FROM vectors WHERE serial > ? UNION ALL SELECT 1 FROM dropped LIMIT 1", mark
            )
            if not news and not (verify and mark):
                return 0
            try:
                if mark:
                    try:
                        return self._write(self._open(), mark, labeller)
                    except (NightdeskError, sqlite3.Error):
                        raise
                    except Exception as error:
                        warn(f"The Chroma index cannot be used ({_cause(error)}), so it is being refilled.")
                self.empty()
                client = self._open()
                client.clear()
                return self._write(client, 0, labeller)
            except (NightdeskError, sqlite3.Error):
                raise
            except Exception as error:
                remedy = "Start it, or empty recall.chroma_server" if server else "Check the free space"
                raise NightdeskError(
                    f"Cannot write to Chroma at {server or self._mind.index_dir}: {_cause(error)}. {remedy}."
                ) from error
            finally:
                self.close()
                blank_unsaved_graphs(self._mind)

    def _write(self, client: Client, mark: int, labeller: Labeller) -> int:
        database, moved = self._database, 0
        with database.writing():
            # Left behind by a killed writer, this says that the store cannot be trusted.
            database.put("promoting", 1)
        dropped = database.column("SELECT entry FROM dropped")
        top = database.value("SELECT max(serial) FROM vectors") or mark
        if client.foreign:
            self._withhold_private(labeller)
        client.delete(dropped + (database.column("SELECT entry FROM withheld") if mark and client.foreign else []))
        self._withhold_repeats(mark)
        self._table.catch_up()
        sql = "SELECT serial, entry, vector FROM vectors WHERE serial > ? AND serial <= ? AND entry NOT IN withheld ORDER BY serial LIMIT ?"
        with progress("Promoting to Chroma", top - mark) as advance:
            while batch := database.execute(sql, (mark, top, _AT_ONCE)).fetchall():
                moved += self._add(client, batch)
                advance(batch[-1][0] - mark)
                mark = batch[-1][0]
        held = client.count()
        self.close()
        checksum = graph_checksum(self._mind)
        with database.writing():
            database.execute(f"DELETE FROM dropped WHERE entry {AMONG}", (listed(dropped),))
            state = {"promoted": top, "promoting": 0, "held": held, "promotions": (database.get("promotions") or 0) + 1}
            for key, value in {
                **state,
                "store": self._mind.settings.recall.chroma_server,
                "checksum": checksum,
            }.items():
                database.put(key, value)
        return moved

    def _withhold_repeats(self, mark: int) -> None:
        """A thousand copies of "Noted." would trap Chroma's search among them, so later copies stay hot."""
        with self._database.writing():
            self._database.execute(
                """INSERT OR IGNORE INTO withheld SELECT id FROM vectors JOIN entries AS copy ON entry = id
                WHERE serial > ? AND EXISTS (SELECT 1 FROM entries WHERE digest = copy.digest AND id < copy.id)""",
                (mark,),
            )

    def _withhold_private(self, labeller: Labeller) -> None:
        """A vector gives its text away, so private entries' vectors stay hot rather than go to another machine."""
        for start in range(0, len(self._table), _AT_ONCE):
            labels = labeller(self._table.entries(range(start, min(len(self._table), start + _AT_ONCE))))
            private = [(int(self._table.ids[position]),) for position, label in labels.items() if label]
            with self._database.writing():
                self._database.executemany("INSERT OR IGNORE INTO withheld VALUES (?)", private)
        with self._database.writing():
            self._database.execute("INSERT OR IGNORE INTO withheld SELECT id FROM entries WHERE private IS NOT 0")

    def _add(self, client: Client, batch: list[tuple[int, int, bytes]]) -> int:
        positions = self._table.positions([number for _, number, _ in batch])
        vectors = unpacked([blob for *_, blob in batch])[positions >= 0]
        positions = positions[positions >= 0]
        if len(positions):
            entries = self._table.entries(positions).values() if client.foreign else ()
            client.add(self._table.ids[positions].tolist(), vectors, list(entries))
        return len(positions)

    def close(self) -> None:
        if client := self._client:
            self._client = None
            with suppress(Exception):
                client.close()


def _cause(error: Exception) -> str:
    return (str(error).strip().split("\n")[0] or type(error).__name__)[:160].rstrip(".")
