"""Tells whether a message asks about the assistant's mood, its aims or a change in it, or opens the owner's day."""

import tomllib
from functools import cache
from pathlib import Path

from nightdesk.inner.likeness import Compare
from nightdesk.language.text import sentences
from nightdesk.language.words import has_any

MOOD, AIMS, CHANGE, DAY, OTHER = "mood", "aims", "change", "day", "other"
_NEAR = 0.55
_NEARLY_THE_SAME = 0.9
_A_TIE = 0.03  # so close that two examples outvote the nearest
_LONGEST = 200


@cache
def _examples() -> dict[str, str]:
    groups = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
    return {example: name for name, examples in groups.items() for example in examples}


def occasion_of(compare: Compare, message: str) -> str:
    """That of its last question, or else of its last sentence: "How are you? Where does Ana live?" is about Ana."""
    if len(message) > _LONGEST or not (said := sentences(message)):
        return OTHER
    point = ([sentence for sentence in said if sentence.endswith("?")] or said)[-1]
    nearest = sorted(zip(compare(point, list(_examples())), _examples().values(), strict=True), reverse=True)
    (score, name), second, third = nearest[:3]
    if second[1] == third[1] and score - third[0] < _A_TIE:
        score, name = second
    # The encoder hardly tells "the plan" from "your plans", so the pronoun decides.
    least = _NEAR if name == DAY or has_any(point, "second_person") else _NEARLY_THE_SAME
    return name if score >= least else OTHER
