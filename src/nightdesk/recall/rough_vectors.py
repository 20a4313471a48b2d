"""Scans a part of a large mind. Chroma takes ten times as long to apply a filter as this does to scan what passes it."""

import numpy as np
from numpy.typing import NDArray

from nightdesk.embedding.encoder import Vector
from nightdesk.recall.database import AMONG, Database, listed, unpacked

_STEPS = 127
_AT_ONCE = 512  # their floats stay in the processor's cache


class RoughVectors:
    """Vectors at one byte a number, by entry id. Each is read when first needed; an id's vector never changes."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._matrix = np.zeros((0, 0), np.int8)
        self._held = np.zeros(0, bool)

    def cosines(self, ids: NDArray[np.integer], vector: Vector) -> Vector:
        """Good to about 0.005; 0 for an entry that has no vector yet."""
        self._make_room(int(ids.max(initial=0)) + 1, len(vector))
        if len(missing := ids[~self._held[ids]]):
            self._read(missing)
        cosines, scaled = np.empty(len(ids), np.float32), vector / np.float32(_STEPS)
        for start in range(0, len(ids), _AT_ONCE):
            block = self._matrix.take(ids[start : start + _AT_ONCE], axis=0)
            cosines[start : start + _AT_ONCE] = block.astype(np.float32) @ scaled
        return cosines

    def _make_room(self, rows: int, width: int) -> None:
        """Rows that are never written take no memory."""
        if rows > len(self._held):
            matrix, held = np.zeros((2 * rows, width), np.int8), np.zeros(2 * rows, bool)
            if len(kept := np.flatnonzero(self._held)):
                matrix[kept], held[kept] = self._matrix[kept], True
            self._matrix, self._held = matrix, held

    def _read(self, ids: NDArray[np.integer]) -> None:
        cursor = self._database.execute(
            f"SELECT entry, vector FROM vectors WHERE entry {AMONG}", (listed(ids.tolist()),)
        )
        while rows := cursor.fetchmany(_AT_ONCE):
            numbers = [number for number, _ in rows]
            self._matrix[numbers] = np.rint(unpacked([blob for _, blob in rows]) * _STEPS)
            self._held[numbers] = True
