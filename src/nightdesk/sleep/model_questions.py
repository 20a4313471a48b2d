"""Asks a model about a numbered list. After a useless reply, that question is skipped until the next day."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from nightdesk.models.prompts import prompt
from nightdesk.models.protocol import shape
from nightdesk.models.registry import Models
from nightdesk.privacy.labels import Labelled
from nightdesk.store.mind import Mind

_STATE = "sleep-model-failed"
_TOKENS_AN_ITEM = 60


def has_model(mind: Mind, models: Models) -> bool:
    return mind.settings.sleep.model_calls > 0 and bool(models.local() or models.cloud(background=True))


def ask_about_list(
    mind: Mind, models: Models, name: str, items: Sequence[Labelled], fields: Mapping[str, Any]
) -> dict[int, dict[str, Any]] | None:
    """The model's fields for each item that it chose, by place in `items`. None if no usable reply came."""
    if mind.state.read(_STATE, dict[str, str]()).get(name) == str(mind.clock.now().date()):
        return None
    item = shape(n={"type": "integer", "enum": list(range(1, len(items) + 1))}, **fields)
    schema = shape(lines={"type": "array", "items": item, "maxItems": len(items)})
    numbered = [replace(part, text=f"{n}. {part.text}") for n, part in enumerate(items, 1)]
    answer = models.ask(name, prompt(__file__, name), numbered, schema, max_tokens=_TOKENS_AN_ITEM * (len(items) + 1))
    if not answer:
        with mind.state.edit(_STATE, dict[str, str]()) as failed:
            failed[name] = str(mind.clock.now().date())
        return None
    return {int(line["n"]) - 1: line for line in answer.data["lines"]}
