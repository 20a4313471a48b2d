"""Trying hard to remember: three short model calls steer the search. Whichever fails is skipped."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from itertools import chain, zip_longest
from typing import TYPE_CHECKING, Any

from nightdesk.models.prompts import prompt
from nightdesk.models.protocol import shape
from nightdesk.privacy.labels import Labelled, derive
from nightdesk.recall.search import RELEVANT, Filters, Hit, Recall

if TYPE_CHECKING:
    from nightdesk.models.registry import Models

_MOST_HEADINGS, _SHOWN, _NARROW, _MOST_PICKED = 24, 12, 4, 5
_NOTE_CHARACTERS = 200


def _ask(models: "Models", step: str, inputs: Sequence[Labelled], field: str, value: dict[str, Any]) -> Any:
    schema = shape(**{field: value})
    answer = models.ask(f"recall: {step}", prompt(__file__, step), inputs, schema, max_tokens=80, background=False)
    return answer.data[field] if answer else None


def _numbered(title: str, lines: Sequence[str], hits: Sequence[Hit]) -> Labelled:
    """The list is as private as the entries that it shows."""
    listing = "\n".join(f"{n}. {' '.join(line.split())[:_NOTE_CHARACTERS]}" for n, line in enumerate(lines, 1))
    return derive(f"{title}:\n{listing}", *(hit.text for hit in hits))


def _each_once(hits: Iterable[Hit | None]) -> list[Hit]:
    first: dict[str, Hit] = {}
    for hit in filter(None, hits):
        first.setdefault(f"{hit.entry.place} {hit.entry.ref}", hit)
    return list(first.values())


def _predicted_category(recall: Recall, models: "Models", question: Labelled, broad: Sequence[Hit]) -> str:
    known = recall.categories()
    # Where there are too many to show, those that the broad search touched come first.
    touched = ["/".join(hit.entry.headings) for hit in broad]
    names = [name for name in dict.fromkeys([*touched, *known]) if name in known][:_MOST_HEADINGS]
    if not names:
        return ""
    listing = _numbered("Headings", names, [known[name] for name in names])
    number = _ask(
        models, "category", [question, listing], "heading", {"type": "integer", "enum": list(range(len(names) + 1))}
    )
    return names[int(number) - 1] if number else ""


def deliberate(
    recall: Recall,
    models: "Models",
    question: Labelled,
    k: int = 10,
    *,
    everything: bool = False,
    filters: Filters | None = None,
    as_of: date | None = None,
) -> list[Hit]:
    """What the model picks comes first. It can reorder what the searches found, but never add to it."""

    def search(text: str, count: int, limits: Filters | None = filters) -> list[Hit]:
        return recall.search(text, count, everything=everything, filters=limits, as_of=as_of)

    plain = search(question.text, max(k, _SHOWN))
    words = {"type": "array", "items": {"type": "string", "maxLength": 40}, "maxItems": 6}
    if not plain or (keywords := _ask(models, "keywords", [question], "keywords", words)) is None:
        return plain[:k]
    widened = f"{question.text} {', '.join(keywords)}"
    broad, narrow = search(widened, _SHOWN), []
    if not (filters and filters.category) and (category := _predicted_category(recall, models, question, broad)):
        narrow = search(widened, _NARROW, replace(filters or Filters(), category=category))
    found = _each_once(chain(*zip_longest(plain, broad, narrow)))
    shown = found[:_SHOWN]
    numbers = {
        "type": "array",
        "items": {"type": "integer", "enum": list(range(1, len(shown) + 1))},
        "maxItems": _MOST_PICKED,
    }
    picks = _ask(
        models, "pick", [question, _numbered("Notes", [hit.entry.text for hit in shown], shown)], "notes", numbers
    )
    if not picks:
        return plain[:k]
    picked = [
        replace(hit, relevance=max(hit.relevance, RELEVANT))
        for hit in (shown[int(n) - 1] for n in dict.fromkeys(picks))
    ]
    return _each_once([*picked, *plain, *found])[:k]
