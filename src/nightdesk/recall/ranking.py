"""Scores a pool of candidates. A score is a sum of named signals, so that each can be shown and left out."""

from dataclasses import dataclass, field
from datetime import date

import numpy as np

from nightdesk.embedding.encoder import Vector
from nightdesk.recall import rows
from nightdesk.recall.evidence import OTHER_READING, Evidence
from nightdesk.recall.hits import RELEVANT
from nightdesk.recall.table import Marks, Positions, Table
from nightdesk.recall.vectors import best

_UNRELATED = 0.15  # the similarity of texts that have nothing in common
_REQUEST_WORDS = 0.6  # advice seldom shares words with what should shape it
_PASSED_ON_WORDS = 0.1  # neighbours get an entry's words through "nearby words", so little of them goes this way
_SHORT_LINE = 250  # characters; longer messages say for themselves what they are about
_NOTE_BOND = 0.25
_ALONE_MEANING, _ALONE_WORDS, _FACT_MEANING = 20, 4, 1.3
_CLEAR_LEAD = 3  # more than the tilts can undo
_RECENT_DAYS = 30
_MOST_ANSWERS = 2
_FACT_BENEFIT, _SUBJECT_BENEFIT = 0.06, 0.35
RARE_WORD = "rare word"


@dataclass(frozen=True)
class Weights:
    """`answer`, `reply`, `passage` and `graph` are shares of another entry's score, `alone` and `rare_word` are
    factors, and the rest are points.
    """

    meaning: float = 10
    words: float = 13
    nearby_words: float = 12
    answer: float = 0.65
    reply: float = 1
    passage: float = 0.7
    alone: float = 1
    rare_word: float = 1
    subject: float = 3
    speaker: float = 5.5
    date: float = 10
    answer_kind: float = 4
    substance: float = 0.4
    new_subject: float = 3.5
    recency: float = 0.3
    graph: float = 0.85


@dataclass
class Candidate:
    position: int
    relevance: float
    signals: dict[str, float] = field(default_factory=dict)

    @property
    def score(self) -> float:
        return sum(self.signals.values())

    def move_to(self, score: float, signal: str) -> None:
        self.signals[signal] = self.signals.get(signal, 0.0) + score - self.score

    def set_back(self, signal: str) -> None:
        """Still found by a search, but behind the first hits and out of the prompt."""
        self.move_to(self.score - max(abs(self.score) / 2, 1), signal)
        self.relevance = min(self.relevance, 0.9 * RELEVANT)


def gather(evidence: Evidence, weights: Weights, count: int) -> Positions:
    """The best by meaning, the best by everything else, and the entries next to those."""
    table, keywords = evidence.table, evidence.keywords
    at = np.flatnonzero(evidence.allowed & ((keywords.bits > 0) | (evidence.date > 0.5) | (not evidence.query.terms)))
    rough = weights.words * keywords.share(keywords.bits[at]) + weights.speaker * evidence.speaker[at]
    rough += weights.date * evidence.date[at] + at / len(table) / 100
    rough *= np.where(table.flags[at] & evidence.secondhand, 0.5, 1)
    leads = at[best(rough, count)]
    similar = evidence.nearest(count)
    first = np.append(at[best(rough, count // 3)], similar[best(evidence.similarity(similar), count // 3)])
    around = (first[:, None] + np.array([-1, 1, 2])).clip(0, len(table) - 1)
    pool = np.unique(np.concatenate([leads, similar, around[table.passages[around] == table.passages[first, None]]]))
    return pool.compress(evidence.allowed[pool])


def _brevity(table: Table, at: Positions) -> Vector:
    """1 among short lines, which need each other to be understood. It falls toward 0 among long messages."""
    wanted = at[:, None] + np.arange(-2, 3)
    around = wanted.clip(0, len(table) - 1)
    within = (around == wanted) & (table.passages[around] == table.passages[at, None])
    sizes = (table.rows["size"][around] * within).sum(axis=1) / within.sum(axis=1)
    brevity: Vector = (_SHORT_LINE / sizes.clip(_SHORT_LINE)).astype(np.float32)
    return brevity


class Ranking:
    def __init__(self, evidence: Evidence, weights: Weights, pool: Positions, today: date) -> None:
        self._evidence, self._weights, self._pool = evidence, weights, pool
        self._flags, self._passages = evidence.table.flags[pool], evidence.table.passages[pool]
        self._secondhand = self._has(evidence.secondhand | rows.SMALL_TALK)
        self._after_reply = evidence.table.flags[pool - 1] & rows.REPLY > 0
        self._brevity = _brevity(evidence.table, pool)
        similarity, covered = evidence.similarity(pool), evidence.keywords.own(pool)
        subject = evidence.same_subject(pool)
        self._signals = self._matching(similarity, covered) | self._circumstances(today)
        taste = self._has(rows.TELLS_TASTE)
        self._signals["subject"] = weights.subject * subject * np.where(taste, 1, 0.7)
        self._signals["secondhand"] = -0.5 * self._total().clip(0) * self._secondhand
        shares = evidence.keywords.share(evidence.keywords.bits[pool])
        self._signals[RARE_WORD] = weights.rare_word * self._lead_for_a_rare_word(shares, covered)
        # Length counts against an entry's place more than against its being worth a look.
        self._relevance = self._relevances(similarity + _SUBJECT_BENEFIT * subject * taste, np.sqrt(shares * covered))

    def _has(self, flags: int) -> Marks:
        marks: Marks = self._flags & flags > 0
        return marks

    def _total(self) -> Vector:
        total: Vector = np.sum(list(self._signals.values()), axis=0)
        return total

    def _before(self, values: Vector, steps: int) -> Vector:
        """For each entry, the value of the one so many lines earlier in its passage; 0 if that is not in the pool."""
        others = np.searchsorted(self._pool, self._pool - steps).clip(0, len(self._pool) - 1)
        found: Vector = values[others] * (
            (self._pool[others] == self._pool - steps) & (self._passages[others] == self._passages)
        )
        return found

    def _matching(self, similarity: Vector, covered: Vector) -> dict[str, Vector]:
        weights, keywords, fact = self._weights, self._evidence.keywords, self._has(rows.FACT)
        trust = _REQUEST_WORDS if self._evidence.query.request else 1.0
        meaning = weights.meaning * (similarity - _UNRELATED) * self._evidence.embedded(self._pool)
        words = weights.words * trust * covered
        own = (meaning + _PASSED_ON_WORDS * words).clip(0)
        starts = np.flatnonzero(np.diff(self._passages, prepend=-1))
        # The owner's own question says nothing of what they said around it, however often it was asked.
        lent = own * ~self._has(rows.BARE_QUESTION)
        passage_best = np.repeat(np.maximum.reduceat(lent, starts), np.diff(starts, append=len(own)))
        # Turns of a conversation hang together more than the bullets of a list, and facts not at all.
        bond = self._brevity * np.where(fact, 0, np.where(self._has(rows.SPOKEN), 1, _NOTE_BOND))
        # As far as an entry has no neighbours to lend it words and score, its own match stands in for them.
        alone = (1 - bond) * (_ALONE_MEANING * (similarity - _UNRELATED).clip(0) + _ALONE_WORDS * trust * covered)
        implied = (((similarity - 0.2) / 0.4).clip(0, 1) - covered).clip(0)
        # A long reply often names the subject better than the message that it answers.
        replied = self._before(own * self._has(rows.REPLY), -1) * ~self._has(rows.SECONDHAND)
        return {
            "meaning": meaning,
            "words": words,
            "nearby words": weights.nearby_words * trust * bond * (keywords.nearby(self._pool) - covered),
            "answer": weights.answer * self._brevity * self._before(own * self._has(rows.ASKS), 1),
            "reply": weights.reply * (1 - self._brevity) * (replied - own).clip(0),
            "passage": weights.passage * ~fact * (own + bond * (passage_best - own).clip(0)),
            "alone": weights.alone * ~fact * alone,
            "fact": fact * (weights.nearby_words * trust * implied + _FACT_MEANING * own),
        }

    def _lead_for_a_rare_word(self, shares: Vector, covered: Vector) -> Vector:
        """What it takes to put first the only entry that has the query's rare word, or the only note with them all."""
        keywords, table, total = self._evidence.keywords, self._evidence.table, self._total()
        lead, told = np.zeros_like(total), covered * ~self._secondhand
        # A reply counts where the owner has said next to nothing on the matter, unless it only asks them.
        only_asks = self._has(rows.ASKS) & (table.rows["size"][self._pool] < _SHORT_LINE)
        fit = np.where(self._has(rows.REPLY) & ~only_asks & (covered > 3 * told.max()), covered, told)
        whole, top = np.flatnonzero((shares > 0.999) & (told > 0)), int(fit.argmax())
        if self._evidence.query.request or not fit[top]:
            return lead
        rare = {word for word, holder in keywords.only_holders.items() if holder == self._pool[top]}
        # In a small mind everyday words stand once too, so unless it is a name it must be half of the query.
        if not rare or shares[top] < (keywords.findable if rare & self._evidence.query.names else 1) / 2:
            if len(set(table.file_of(self._pool[whole]))) != 1 or self._has(rows.FACT | rows.SPOKEN)[whole].any():
                return lead
            top = whole[total[whole].argmax()]
        lead[top] = max(0, np.delete(total, top).max(initial=0) + _CLEAR_LEAD - total[top])
        return lead

    def _circumstances(self, today: date) -> dict[str, Vector]:
        weights, evidence, query = self._weights, self._evidence, self._evidence.query
        wanted = rows.TELLS_TIME * query.wants_time | rows.TELLS_NAME * query.wants_name
        telling = np.sum([self._has(flag) for flag in (rows.TELLS_TIME, rows.TELLS_NAME, rows.TELLS_EVENT)], axis=0)
        substance = np.where(self._has(rows.FACT), 2, telling - self._has(rows.ADDRESSES) - self._has(rows.ASKS))
        days = evidence.table.days[self._pool]
        # Among long messages nearly every one has some name or time in it, and in notes they are no sign of news.
        kind_counts = np.where(self._has(rows.FACT), 1, self._brevity * self._has(rows.SPOKEN))
        return {
            "speaker": weights.speaker * evidence.speaker[self._pool],
            "date": weights.date * evidence.date[self._pool],
            "answer kind": weights.answer_kind * kind_counts * self._has(wanted),
            "substance": weights.substance * substance * self._has(rows.FACT | rows.SPOKEN),
            "new subject": -weights.new_subject * self._going_on(),
            "recency": weights.recency * np.where(days, 0.5 ** (np.abs(today.toordinal() - days) / _RECENT_DAYS), 0.5),
        }

    def _going_on(self) -> Vector:
        """How much each turn of a talk only continues the one before. The news is where a subject comes up."""
        pool = self._pool
        later = self._has(rows.SPOKEN) & ~self._has(rows.OPENS) & ~self._after_reply
        alike = np.zeros(len(pool), np.float32)
        alike[later] = (self._evidence.pairwise(pool[later], pool[later] - 1) - 0.3).clip(-0.3)
        return alike

    def _relevances(self, similarity: Vector, covered: Vector) -> Vector:
        evidence = self._evidence
        if evidence.query.small_talk:
            return np.zeros_like(similarity)
        own = np.where(evidence.embedded(self._pool), similarity + 0.3 * covered**2, 0.75 * covered)
        own = np.maximum(own, 0.5 * covered**2)
        # Facts are few and about the owner, so a faint match means more there than among years of talk.
        asked = self._has(rows.TELLS_TASTE) if evidence.query.request else evidence.query.personal
        own += _FACT_BENEFIT * (self._has(rows.FACT) & asked)
        if evidence.query.only_period:
            own = 0.5 * evidence.date[self._pool] * (evidence.date[self._pool] > OTHER_READING - 0.01)
        own = np.maximum(own, self._as_answers(own))
        own = own.clip(0, 1) * np.where(self._has(rows.REPLY & evidence.secondhand), 0.8, 1)
        relevance: Vector = own * np.where(self._has(rows.BARE_QUESTION | rows.SMALL_TALK), 0.25, 1)
        return relevance

    def _as_answers(self, own: Vector) -> Vector:
        """A bare "Dr Silva" means nothing without the question before it."""
        lent: Vector = 0.8 * self._before(own * self._has(rows.ASKS), 1) * ~self._has(rows.REPLY | rows.SMALL_TALK)
        # The assistant often asks something that the owner passes over, so only the likeliest few count as answered.
        to_assistant = np.flatnonzero(lent * self._after_reply)
        likeliest_last = to_assistant[np.argsort((lent + own)[to_assistant], kind="stable")]
        lent[likeliest_last[:-_MOST_ANSWERS]] = 0
        return lent

    def first(self, count: int) -> list[Candidate]:
        total = self._total()
        order = np.argsort(-total, kind="stable")[:count]
        # The most relevant are always looked at, however many entries share the query's words.
        told = self._relevance * ~self._secondhand
        order = np.unique(np.concatenate([order, best(self._relevance, 5), best(told, 5)]))
        values = np.array(list(self._signals.values()), np.float64)[:, order].T.tolist()
        return [
            Candidate(position, relevance, dict(zip(self._signals, signals, strict=True)))
            for position, relevance, signals in zip(
                self._pool[order].tolist(), self._relevance[order].tolist(), values, strict=True
            )
        ]
