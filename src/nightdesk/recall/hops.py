"""Follows names and explicit associations for up to two hops, for questions that no single entry answers."""

from typing import NamedTuple

import numpy as np

from nightdesk.language.search import fold, index_words
from nightdesk.recall import rows, whose
from nightdesk.recall.evidence import Evidence
from nightdesk.recall.hits import NEEDED, RELEVANT
from nightdesk.recall.ranking import Candidate
from nightdesk.recall.vectors import best

_BEAM, _PATHS = 3, 2
_MOST_NAMES, _MOST_LINKED = 4, 20
_WORTH_FOLLOWING = 1.1


class _Path(NamedTuple):
    steps: tuple[int, ...]  # positions, the first hit's first
    names: frozenset[str] = frozenset()
    worth: float = 0.0


def _extend(evidence: Evidence, path: _Path, missing: float) -> list[_Path]:
    """The best ways on: entries that share a name with the last one, and hold words that the first hit lacks."""
    table, keywords, last = evidence.table, evidence.keywords, path.steps[-1]
    names = [
        name
        for name in table.names(np.array([last])).get(last, ())
        if name not in path.names
        and rows.code(fold(name)) not in table.participants
        and not evidence.query.terms.keys() >= set(index_words(name))
    ][:_MOST_NAMES]
    if not names:
        return []
    named = np.concatenate([table.with_words(*index_words(name)) for name in names])
    linked = evidence.firsthand(np.setdiff1d(named, path.steps))
    # A name that stands everywhere says little about any one place.
    focus = min(1.0, (_MOST_LINKED / max(1, len(linked))) ** 0.25)
    bits = np.bitwise_or.reduce(keywords.bits[list(path.steps)], keepdims=True)
    gain = (keywords.share(keywords.bits[linked] | bits) - keywords.share(keywords.bits[[path.steps[0]]])) / missing
    kept = best(gain + (table.flags[linked] & rows.FACT > 0) / 10 + linked / len(table) / 100, _MOST_LINKED)
    linked, worth = linked[kept], focus * (gain[kept] + evidence.similarity(linked[kept]))
    return [
        _Path((*path.steps, int(linked[at])), path.names | set(names), float(worth[at])) for at in best(worth, _BEAM)
    ]


def _by_names(evidence: Evidence, start: int) -> list[int]:
    keywords = evidence.keywords
    missing = float(keywords.share(keywords.bits_of(evidence.query.terms) & ~keywords.bits[start])[0])
    if not missing or evidence.query.request:
        return []
    first = _extend(evidence, _Path((start,)), missing)
    unfinished = [path for path in first if path.worth < _WORTH_FOLLOWING]
    second = [longer for path in unfinished for longer in _extend(evidence, path, missing)]
    # A direct answer makes a detour pointless.
    paths = sorted(first if len(unfinished) < len(first) else second, key=lambda path: -path.worth)[:_PATHS]
    return [position for path in paths if path.worth >= _WORTH_FOLLOWING for position in path.steps[1:]]


def follow(evidence: Evidence, candidates: dict[int, Candidate], share: float) -> None:
    """Lifts what the hops reach to near the first hit, adding to `candidates` as needed."""

    def lift(position: int, score: float, relevance: float) -> None:
        reached = candidates.setdefault(position, Candidate(position, 0.0))
        reached.move_to(max(reached.score, score), "graph")
        reached.relevance = max(reached.relevance, relevance, RELEVANT)

    told = [candidates[position] for position in evidence.firsthand(np.fromiter(candidates, np.intp)).tolist()]
    if not share or not told or evidence.query.small_talk:
        return
    first = max(told, key=lambda candidate: (candidate.relevance >= RELEVANT, candidate.score))
    score, relevance = first.score, first.relevance
    for place, position in enumerate(resolved := whose.resolve(evidence)):
        lift(position, score * (1 - place / 50) + 0.01, NEEDED)
    if relevance >= RELEVANT:
        for position in evidence.firsthand(evidence.table.associated(first.position))[:_BEAM].tolist():
            lift(position, share**4 * score, share**4 * relevance)
        for position in () if resolved else _by_names(evidence, first.position):
            lift(position, share * score, share * relevance)
