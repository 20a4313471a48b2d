"""How much of a query's words each entry covers, alone and with the entries around it."""

import math
from collections.abc import Iterable, Mapping

import numpy as np
from numpy.typing import NDArray

from nightdesk.embedding.encoder import Vector
from nightdesk.recall.rows import ASKS, BARE_QUESTION, REPLY, SECONDHAND
from nightdesk.recall.table import Marks, Positions, Table

Bits = NDArray[np.uint16]
_MOST_TERMS = 14
_RARITY_POWER = 1.5
_LONG_ENTRY, _LENGTH_POWER = 300, 0.3
_LONGEST_LENDER = 800  # characters; a longer entry would lend every word of its subject
# Entries this far before (+) or after (-) one lend it their words. A question just before it lends them in full.
# The owner's bare question lends only to replies.
_RINGS = ((0.75, (1,)), (0.7, (2, -1)), (0.5, (3, -2)), (0.35, (4,)))


class Keywords:
    """Each entry has one bit for each word of the query, so any group's coverage is an OR and one look-up."""

    def __init__(self, table: Table, terms: Mapping[str, float], visible: Marks) -> None:
        self._table = table
        count, found, total = int(np.count_nonzero(visible)), [], 0.0
        for word, share in terms.items():
            positions = table.with_words(word)
            positions = positions[visible[positions]]
            # The floor keeps rarity sensible in a mind of three entries.
            rarity = math.log(1 + (max(count, 50) - len(positions) + 0.5) / (len(positions) + 0.5))
            total += (weight := share * rarity**_RARITY_POWER)
            if len(positions):
                found.append((weight, word, positions))
        self.bits: Bits = np.zeros(len(table), np.uint16)
        self._shares = np.zeros(1, np.float32)
        self.only_holders: dict[str, int] = {}  # for each word that one entry alone has, echoes of it aside
        self._bit_of: dict[str, int] = {}
        for bit, (weight, word, positions) in enumerate(sorted(found, key=lambda term: -term[0])[:_MOST_TERMS]):
            self.bits[positions] |= 1 << bit
            holders = positions if len(positions) == 1 else positions[table.flags[positions] & SECONDHAND == 0]
            if len(holders) == 1:
                self.only_holders[word] = int(holders[0])
            self._bit_of[word] = 1 << bit
            self._shares = np.concatenate([self._shares, self._shares + np.float32(weight / total)])

    def share(self, bits: Bits) -> Vector:
        return self._shares[bits]

    @property
    def findable(self) -> float:
        """The share of the query that is in any entry at all."""
        return float(self._shares[-1])

    def bits_of(self, words: Iterable[str]) -> Bits:
        return np.array([sum(self._bit_of.get(word, 0) for word in set(words))], np.uint16)

    def damping(self, at: Positions) -> Vector:
        """A very long entry holds many words by chance."""
        damping: Vector = ((_LONG_ENTRY / self._table.rows["size"][at].clip(_LONG_ENTRY)) ** _LENGTH_POWER).astype(
            np.float32
        )
        return damping

    def own(self, at: Positions) -> Vector:
        return self.share(self.bits[at]) * self.damping(at)

    def nearby(self, at: Positions) -> Vector:
        passages, bits = self._table.passages, self.bits[at]
        covered = total = self.share(bits)
        answers = self._table.flags[at - 1] & ASKS > 0
        replies = self._table.flags[at] & REPLY > 0
        for share, steps in _RINGS:
            for step in steps:
                others = (at - step).clip(0, len(passages) - 1)
                lends = replies | (self._table.flags[others] & BARE_QUESTION == 0)
                lends &= self._table.rows["size"][others] <= _LONGEST_LENDER
                bits = bits | self.bits[others] * (lends & (passages[others] == passages[at]))
            lent = np.where(answers & (steps == (1,)), np.float32(1), np.float32(share))
            total, covered = total + lent * (self.share(bits) - covered), self.share(bits)
        return total * self.damping(at)
