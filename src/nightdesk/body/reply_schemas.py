"""JSON schemas for a model's next command. The narrower they are, the less a small model can get wrong."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from nightdesk.body.commands import CLICKS, VERBS
from nightdesk.body.eyes.locator import neighbour_of
from nightdesk.body.eyes.sight import Sight
from nightdesk.models.protocol import shape

MOST_NAMES = 400
LONGEST_NAME = 60
_ANY_TEXT = {"type": "string"}


def _one_of(options: Sequence[str]) -> dict[str, Any]:
    return {"type": "string", "enum": list(options)}


ANY_COMMAND = shape(command=_one_of(VERBS), target=_ANY_TEXT, text=_ANY_TEXT)
A_NUMBER = shape(number={"type": "integer"})


def commands_for(sight: Sight, description: str) -> dict[str, Any]:
    """For a model that knows the screen by its `description` alone: it can point only at words that are there."""
    names = _names(sight, description)
    optional = _one_of([*names, ""])
    forms = [
        shape(command=_one_of(["write", "scroll"]), target=optional, text=_ANY_TEXT),
        shape(command=_one_of(["key", "open", "recall", "update_goal", "give_up"]), text=_ANY_TEXT),
        shape(command=_one_of(["done"]), target=optional),
        shape(command=_one_of(["wait"]), target=_ANY_TEXT),
        shape(command=_one_of(["where_was_i"])),
    ]
    if names:
        forms.append(shape(command=_one_of([*CLICKS, "hover", "consequences"]), target=_one_of(names)))
        forms.append(shape(command=_one_of(["drag"]), target=_one_of(names), text=_one_of(names)))
    return {"anyOf": forms}


def _names(sight: Sight, description: str) -> list[str]:
    """Whole phrases, twins by their neighbours, and single words, since a link may be part of a sentence."""
    phrases = [phrase for phrase in sight.phrases if phrase.words[0].text in description and not phrase.is_doubtful]
    counts = Counter(phrase.text for phrase in phrases)
    twins = [
        (phrase.text, neighbour_of(sight, phrase.box, phrase.text)) for phrase in phrases if counts[phrase.text] > 1
    ]
    words = [word.text for phrase in phrases for word in phrase.words if len(word.text) > 1]
    names = dict.fromkeys([*counts, *(f"{twin} near {other}" for twin, other in twins if other), *words])
    return [name for name in names if len(name) <= LONGEST_NAME][:MOST_NAMES]
