"""Finds the entries nearest to a vector: by an exact scan of the hot ones, and through Chroma for the promoted.

A search that leaves out much of a large mind scans what is left instead.
"""

import numpy as np

from nightdesk.embedding.encoder import Vector
from nightdesk.recall.chroma import Chroma
from nightdesk.recall.database import AMONG, Database, listed, unpacked
from nightdesk.recall.rough_vectors import RoughVectors
from nightdesk.recall.table import Marks, Positions, Table

_READ_AT_ONCE = 2000
_LEAST_SHARE_FOR_CHROMA = 0.6
# Loading Chroma takes longer than scanning for the few searches of a command that then exits.
_SCANS_BEFORE_CHROMA = 3


def best(scores: Vector, count: int) -> Positions:
    """The places of the highest scores, in no order."""
    return np.argpartition(-scores, count)[:count] if count < len(scores) else np.arange(len(scores))


class Vectors:
    def __init__(self, database: Database, table: Table, chroma: Chroma) -> None:
        self._database, self._table, self._chroma = database, table, chroma
        self._rough, self._wide_searches = RoughVectors(database), 0
        self._start_from(-1)

    def _start_from(self, mark: int) -> None:
        """Memory holds the vectors past this serial, and those withheld from Chroma, which has the rest."""
        self._mark = self._serial = mark
        self._ids = np.zeros(0, np.intp)
        self._matrix: Vector = np.zeros((0, 0), np.float32)
        self._slots = np.full(1, -1, np.intp)

    def _load(self, mark: int) -> None:
        if self._mark < 0 or mark < self._mark:
            self._start_from(mark)
            self._read("serial <= ? AND entry IN withheld", mark)
        self._read("serial > ?", self._serial)

    def _read(self, condition: str, serial: int) -> None:
        count = self._database.value(f"SELECT count(*) FROM vectors WHERE {condition}", serial)
        if not count:
            return
        needed = len(self._ids) + count
        cursor = self._database.execute(
            f"SELECT serial, entry, vector FROM vectors WHERE {condition} LIMIT ?", (serial, count)
        )
        while rows := cursor.fetchmany(_READ_AT_ONCE):
            serials, ids, blobs = zip(*rows, strict=True)
            block, held = unpacked(blobs), len(self._ids)
            if needed > len(self._matrix):
                grown = np.empty((needed + needed // 8 + 64, block.shape[1]), np.float32)
                if held:
                    grown[:held] = self._matrix[:held]
                self._matrix = grown
            self._matrix[held : held + len(rows)] = block
            self._ids, self._serial = np.append(self._ids, ids), max(self._serial, *serials)
        self._slots = np.full(self._ids.max(initial=0) + 2, -1, np.intp)
        self._slots[self._ids] = np.arange(len(self._ids))

    def nearest(self, vector: Vector, text: str, count: int, allowed: Marks) -> Positions:
        """Candidates only: a large mind's search is approximate, so the caller scores them exactly."""
        self._load(mark := self._chroma.serves(len(self._table)))
        promoted = self._promoted(vector, text, count, allowed) if mark else np.zeros(0, np.intp)
        hot = self._table.positions(self._ids)
        if len(hot):
            usable = np.flatnonzero((hot >= 0) & allowed[hot])
            hot = hot[usable[best((self._matrix[: len(hot)] @ vector)[usable], count)]]
        return np.union1d(hot, promoted) if mark else hot

    def _promoted(self, vector: Vector, text: str, count: int, allowed: Marks) -> Positions:
        wide = np.count_nonzero(allowed) >= _LEAST_SHARE_FOR_CHROMA * len(allowed)
        self._wide_searches += int(wide)
        if (
            wide
            and self._wide_searches > _SCANS_BEFORE_CHROMA
            and (ids := self._chroma.nearest(vector, text, count + count // 2)) is not None
        ):
            found = self._table.positions(ids)
            found = found[(found >= 0) & allowed[found]]
            if 2 * len(found) >= len(ids):  # or else the nearest are mostly what was left out
                return found[:count]
        among = np.flatnonzero(allowed)
        return among[best(self._rough.cosines(self._table.ids[among], vector), count)]

    def at(self, positions: Positions, width: int) -> Vector:
        """One row for each; zeros for an entry that has no vector yet."""
        ids = self._table.ids[positions]
        slots = self._slots.take(ids, mode="clip")
        if len(slots) and slots.min() >= 0:
            return self._matrix[slots]
        vectors = np.zeros((len(ids), width), np.float32)
        if len(self._ids):
            vectors[slots >= 0] = self._matrix[slots[slots >= 0]]
        places = dict(zip(ids[slots < 0].tolist(), np.flatnonzero(slots < 0).tolist(), strict=True))
        if rows := self._database.execute(
            f"SELECT entry, vector FROM vectors WHERE entry {AMONG}", (listed(places),)
        ).fetchall():
            block = unpacked([blob for _, blob in rows])
            vectors[[places[number] for number, _ in rows]] = block
        return vectors
