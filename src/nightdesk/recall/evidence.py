"""All that one query says about each entry: its words, its meaning, its speaker and its date."""

import numpy as np

from nightdesk.embedding.encoder import Vector, unit
from nightdesk.language.dates import MONTHS, WEEKDAYS
from nightdesk.language.search import index_words
from nightdesk.recall import rows
from nightdesk.recall.index import Index
from nightdesk.recall.keywords import Keywords
from nightdesk.recall.periods import Period
from nightdesk.recall.query import Query
from nightdesk.recall.table import Marks, Positions, Table

_CONTEXT_SHARE = 0.6
_TOLD_WITHIN_DAYS, _PLANNED_WITHIN_DAYS = 7, 3
OTHER_READING, _NEAR_IT = 0.7, 0.6
_MARGIN_DAYS = 45
_WITHOUT_MEANING = 0.4


class Evidence:
    def __init__(self, index: Index, query: Query, allowed: Marks) -> None:
        self.table, self.query, self.allowed = index.table, query, allowed
        self._index, self._meaning = index, index.meaning
        self.keywords = Keywords(self.table, query.terms, allowed)
        # The flags of what only repeats the query's words.
        self.secondhand = rows.BARE_QUESTION if query.wants_reply else rows.SECONDHAND
        self.speaker = _speaker(self.table, query)
        self.date = np.zeros(len(self.table), np.float32)
        if query.period:
            self.date = np.float32(query.period_share) * _date(self.table, query.period, not query.only_period)
        self._vector = np.zeros(1, np.float32)
        if self._meaning:
            self._vector = self._meaning.of_query(query.text, query.request)
            if query.context:
                self._vector = unit(self._vector + _CONTEXT_SHARE * self._meaning.of_query(query.context, False))
        # Each vector is fetched once, however many steps ask for it.
        self._slots = np.full(len(self.table), -1, np.int32)
        self._vectors = np.zeros((0, len(self._vector)), np.float32)
        self._cosines = np.zeros(0, np.float32)

    def nearest(self, count: int) -> Positions:
        if not self._meaning:
            return np.zeros(0, np.intp)
        text = f"{self.query.context} {self.query.text}"
        found = self._index.vectors.nearest(self._vector, text, count, self.allowed)
        return found[np.argsort(-self.similarity(found), kind="stable")[:count]]

    def _fetch(self, at: Positions) -> Positions:
        if len(new := at[self._slots[at] < 0]):
            width = len(self._vector)
            vectors = self._index.vectors.at(new, width) if self._meaning else np.zeros((len(new), 1), np.float32)
            self._slots[new] = np.arange(len(new)) + len(self._vectors)
            self._vectors = np.concatenate([self._vectors, vectors])
            self._cosines = np.append(self._cosines, vectors @ self._vector)
        return self._slots[at].astype(np.intp)

    def vectors(self, at: Positions) -> Vector:
        slots = self._fetch(at)
        return self._vectors[slots]

    def embedded(self, at: Positions) -> Marks:
        slots = self._fetch(at)
        embedded: Marks = self._cosines[slots] != 0
        return embedded

    def similarity(self, at: Positions) -> Vector:
        slots = self._fetch(at)
        return self._scaled(self._cosines[slots])

    def similarity_to(self, text: str, at: Positions) -> Vector:
        """To another wording of the query."""
        if not self._meaning:
            return np.full(len(at), _WITHOUT_MEANING, np.float32)
        return self._scaled(self.vectors(at) @ self._meaning.of_query(text, False))

    def firsthand(self, at: Positions) -> Positions:
        """Those that may be found, and are neither a reply nor a bare question."""
        return at.compress(self.allowed[at] & (self.table.flags[at] & rows.SECONDHAND == 0))

    def likeness(self, at: Positions) -> Vector:
        """The similarity of each of these entries to each other."""
        vectors = self.vectors(at)
        return self._scaled(vectors @ vectors.T)

    def pairwise(self, one: Positions, other: Positions) -> Vector:
        return self._scaled(np.einsum("ij,ij->i", self.vectors(one), self.vectors(other)))

    def same_subject(self, at: Positions) -> Vector:
        """For a request: whether each entry is about the same side of life, as a diet is to a choice of restaurant."""
        if not (self._meaning and self.query.request):
            return np.zeros(len(at), np.float32)
        alike: Vector = self._meaning.subjects(self.vectors(at)) @ self._meaning.subjects(self._vector[None])[0]
        return np.where(self.embedded(at), alike.clip(0), np.float32(0))

    def _scaled(self, cosines: Vector) -> Vector:
        return self._meaning.similarity(cosines) if self._meaning else cosines


def _speaker(table: Table, query: Query) -> Vector:
    """What the first person named said, or notes about them; half for anybody named after."""
    share = np.zeros(len(table), np.float32)
    for place, (code, name) in reversed(list(enumerate(query.speakers.items()))):
        named = table.with_words(name)
        theirs = (table.rows["speaker"][named] == code) | (table.rows["speaker"][named] == 0)
        share[named[theirs]] = 0.5 if place else 1
    return share


def _date(table: Table, period: Period, on_a_subject: bool) -> Vector:
    """1 for what was written in the period or speaks of it. People tell of things a little later, too."""
    share = np.zeros(len(table), np.float32)
    for shift in (0, *period.earlier_by):
        first, last = period.first.toordinal() - shift, period.last.toordinal() - shift
        weight = OTHER_READING if shift else 1
        at = np.flatnonzero((table.days >= first - _MARGIN_DAYS) & (table.days <= last + _MARGIN_DAYS))
        days = table.days[at]
        late, early = (days - last).clip(0) / _TOLD_WITHIN_DAYS, (first - days).clip(0) / _PLANNED_WITHIN_DAYS
        near = np.where(early > 0, 0.5 * np.exp(-early), np.where(late > 0, _NEAR_IT * np.exp(-late), 1))
        share[at] = np.maximum(share[at], weight * near)
        if shift <= 0:
            begins, ends = table.rows["first"], table.rows["last"]
            share[(begins <= last) & (ends >= first) & (ends - begins <= max(last - first, 7))] = 1
    # A fact or an undated note can only name the period.
    timeless = (table.days == 0) | (table.flags & rows.FACT > 0)
    share[timeless] = np.maximum(share[timeless], 0.5 * on_a_subject)
    if named := [word for word in index_words(period.phrase) if word in MONTHS or word in WEEKDAYS or word.isdigit()]:
        at = table.with_words(*named)
        # An entry's record holds only the first day that it speaks of, and a long message may name several.
        share[at if len(named) > 1 else at[timeless[at]]] = 1
    return share
