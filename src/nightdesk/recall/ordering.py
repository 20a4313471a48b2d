"""The last word on the order: small tilts, the owner's words ahead of replies, and each thing said once."""

import re
from collections.abc import Callable

import numpy as np

from nightdesk.language.search import search_words
from nightdesk.recall.evidence import Evidence
from nightdesk.recall.hits import RELEVANT
from nightdesk.recall.ranking import RARE_WORD, Candidate
from nightdesk.store.records import Entry

# A good match scores 15 to 50, so these reorder near equals and nothing else.
_IMPORTANCE, _STRENGTH, _MOOD = 0.25, 1.0, 0.5
_SAME = 0.93
_WENT_WRONG = re.compile(r"\b(?:fail(?:ed|ure)|broke|wrong|mistake|missed|crashed|problem|regret|didn['’]t work)", re.I)
_WORKED = re.compile(r"\b(?:worked|fixed|solved|succe(?:ss|eded)|went well|enjoyed|loved|proud|passed)", re.I)
_DETAIL = re.compile(r"\d+|(?<=\w )[A-ZÀ-Þ]\w+|\b(?:not|no|never)\b|n['’]t\b")


def tilt(candidate: Candidate, entry: Entry, strength: Callable[[Entry], float], mood: float) -> None:
    candidate.signals["importance"] = _IMPORTANCE * (entry.importance - 3)
    candidate.signals["strength"] = _STRENGTH * strength(entry)
    if mood:
        outcome = bool(_WORKED.search(entry.text)) - bool(_WENT_WRONG.search(entry.text))
        candidate.signals["mood"] = _MOOD * max(0.0, min(1.0, mood * outcome))


def in_order(candidates: list[Candidate]) -> list[Candidate]:
    return sorted(candidates, key=lambda candidate: (-round(candidate.score, 4), candidate.position))


def owner_first(evidence: Evidence, candidates: list[Candidate]) -> None:
    """An old reply or question repeats the query's words, but is no evidence."""
    secondhand = [
        bool(evidence.table.flags[c.position] & evidence.secondhand) and not c.signals.get(RARE_WORD)
        for c in candidates
    ]
    told = [c.score for c, second in zip(candidates, secondhand, strict=True) if not second and c.relevance >= RELEVANT]
    if told:
        ceiling = sorted(told)[-3:][0] - 0.01
        for candidate, second in zip(candidates, secondhand, strict=True):
            if second and candidate.score > ceiling:
                candidate.move_to(ceiling - 1 / (10 + candidate.score - ceiling), "secondhand")


def _same(one: Entry, other: Entry, likeness: float) -> bool:
    """Two lockers with different numbers are two facts, however alike their vectors."""
    if one.text == other.text:
        return one.headings == other.headings or bool(one.speaker or other.speaker)
    different = set(search_words(one.text)) ^ set(search_words(other.text))
    return (
        likeness >= _SAME and len(different) <= 1 and set(_DETAIL.findall(one.text)) == set(_DETAIL.findall(other.text))
    )


def collapse(evidence: Evidence, candidates: list[Candidate], entries: dict[int, Entry]) -> None:
    ordered = in_order(candidates)
    likeness = evidence.likeness(np.array([candidate.position for candidate in ordered], np.intp))
    alike = np.tril(likeness >= _SAME, -1)
    first_of_text: dict[str, int] = {}
    for place, candidate in enumerate(ordered):
        entry = entries[candidate.position]
        twin = first_of_text.setdefault(entry.text, place)
        earlier = [twin] if twin < place else alike[place].nonzero()[0][:3].tolist()
        if any(_same(entry, entries[ordered[other].position], likeness[place, other]) for other in earlier):
            candidate.set_back("repeats")
