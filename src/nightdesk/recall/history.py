"""Puts the present fact ahead of the lines that it came from, and of those that told what it replaced."""

import re
from collections.abc import Iterable
from datetime import date

import numpy as np

from nightdesk.language.search import index_words, search_words
from nightdesk.memory.facts import NEWS
from nightdesk.recall import rows
from nightdesk.recall.evidence import Evidence
from nightdesk.recall.ranking import Candidate
from nightdesk.store.records import Entry

_SAME_SUBJECT = 0.55
_SAME_STATEMENT = 0.75
_SAME_MATTER = 0.3
_NEARLY_AS_RELEVANT = 0.6
_LONGEST_CHAIN = 20
_VALUE = re.compile(r"(?<=\w )[A-ZÀ-Þ]\w+|\d+")


def _values(text: str) -> set[str]:
    return set(index_words(" ".join(_VALUE.findall(text))))


class History:
    def __init__(
        self, evidence: Evidence, candidates: dict[int, Candidate], entries: dict[int, Entry], day: date
    ) -> None:
        """`entries` are the candidates', by position. Both grow when a present fact was not among them."""
        self._evidence, self._table, self._day = evidence, evidence.table, day.toordinal()
        self._candidates, self._entries = candidates, entries

    def apply(self) -> None:
        self._follow_sources()
        news = [(at, entry) for at, entry in self._entries.items() if NEWS in entry.meta and self._holds(entry)]
        for at, fact in sorted(news, key=lambda found: str(found[1].date)):
            self._lead(at, fact)

    def _lead(self, at: int, fact: Entry) -> None:
        """Word of a change goes ahead of what it may replace. That is not set back, for both may be true."""
        own, told = self._candidates[at], _values(fact.text)
        doubted = [entry for entry in self._entries.values() if entry.ref == fact.meta[NEWS]]
        origins = {ref for entry in doubted for ref in (entry.ref, *entry.sources)}
        for position, entry in self._entries.items():
            other = self._candidates[position]
            if other.score <= own.score:
                continue
            earlier = entry.date and fact.date and entry.date < fact.date
            if entry.ref in origins or (
                earlier
                and own.relevance >= _NEARLY_AS_RELEVANT * other.relevance
                and self._is_rival(entry, told)
                and self._alike(at, position) >= _SAME_MATTER
            ):
                self._raise(at, fact, other, "newer")

    def _is_rival(self, entry: Entry, told: set[str]) -> bool:
        """It names another value, and not the one that the query asks about."""
        values = _values(entry.text) - told
        return bool(values) and values.isdisjoint(index_words(self._evidence.query.text))

    def _follow_sources(self) -> None:
        lines = {at: entry for at, entry in self._entries.items() if not rows.is_fact(entry)}
        if not lines:
            return
        cited = {ref for entry in lines.values() for ref in (entry.ref, *entry.sources)}
        near = np.union1d(self._table.linking_to(cited, "from"), self._table.with_refs(cited))
        facts = self._table.entries(near[self._table.flags[near] & rows.FACT > 0])
        current = {at: fact for at, fact in facts.items() if self._evidence.allowed[at] and self._holds(fact)}
        for at, fact in current.items():
            self._stand_for(at, fact, lines)
        present = [entry.ref for entry in self._entries.values() if rows.is_fact(entry)]
        facts |= self._table.entries(self._table.linking_to(present, "by"))
        still_told = {ref for fact in current.values() for ref in fact.sources}
        for at, fact in facts.items():
            if not self._holds(fact):
                self._outdate(fact, self._telling(at, fact, lines), still_told)

    def _holds(self, fact: Entry) -> bool:
        return rows.ends_on(fact) > self._day

    def _alike(self, one: int, other: int) -> float:
        return float(self._evidence.likeness(np.array([one, other]))[0, 1])

    def _raise(self, at: int, fact: Entry, above: Candidate, signal: str) -> None:
        self._entries[at] = fact
        candidate = self._candidates.setdefault(at, Candidate(at, 0.0))
        candidate.move_to(max(candidate.score, above.score + 0.01), signal)
        candidate.relevance = max(candidate.relevance, above.relevance)

    def _stand_for(self, at: int, fact: Entry, lines: dict[int, Entry]) -> None:
        """A line that says no more than its fact gives that fact its place."""
        for position, line in lines.items():
            if line.ref not in fact.sources:
                continue
            more = set(search_words(line.text)) - set(search_words(fact.text)) - {"remember"}
            if not more or (len(more) <= 3 and self._alike(at, position) >= _SAME_STATEMENT):
                self._raise(at, fact, self._candidates[position], "its source")
                self._candidates[position].set_back("repeats")

    def _telling(self, at: int, old: Entry, lines: dict[int, Entry]) -> Iterable[int]:
        """Its sources, the replies made from it, and earlier lines on its subject that name its value."""
        origins, values = {old.ref, *old.sources}, _values(old.text)
        if successor := self._successor(old):
            values -= set(index_words(successor[1].text))
        for position, line in lines.items():
            earlier = line.date and line.date.toordinal() <= rows.ends_on(old)
            repeats = earlier and values & set(index_words(line.text)) and self._alike(at, position) >= _SAME_SUBJECT
            if line.ref in origins or origins.intersection(line.sources) or repeats:
                yield position

    def _successor(self, old: Entry) -> tuple[int, Entry] | None:
        for _ in range(_LONGEST_CHAIN):
            found = self._table.entries(self._table.with_refs([old.meta["by"]])) if "by" in old.meta else {}
            if not found:
                break
            at, old = next(iter(found.items()))
            if self._holds(old):
                return (at, old) if self._evidence.allowed[at] else None
        return None

    def _outdate(self, old: Entry, positions: Iterable[int], still_told: set[str]) -> None:
        successor = self._successor(old)
        for position in positions:
            line, candidate = self._entries[position], self._candidates[position]
            if successor and line.ref in successor[1].sources:
                continue
            if successor:
                self._raise(*successor, candidate, "replaces")
            # A line may also hold something that is still true.
            if line.ref not in still_told and "outdated" not in candidate.signals:
                candidate.set_back("outdated")
