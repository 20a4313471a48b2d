"""Training examples from replies that pleased the owner. Each is a JSON object, as an entry of dreams/seeds.md."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from nightdesk.inner.dialogue import feedback_in
from nightdesk.inner.satisfaction import is_pleased
from nightdesk.memory.entries import add_entry
from nightdesk.notices import warn
from nightdesk.privacy.labels import Origin, derive
from nightdesk.store.documents import Entry
from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change

if TYPE_CHECKING:
    from nightdesk.privacy.classifier import Classifier

PATH = "dreams/seeds.md"
_KEYS = ("instruction", "input", "output")
_MOST_A_NIGHT = 10
_LONGEST = 4000


def add_seeds(mind: Mind, classifier: "Classifier", change: Change, lines: Sequence[Entry]) -> None:
    """Stores each reply that pleased the owner as an example. If it took a correction, that is its `input`."""
    found = list(feedback_in(mind, lines))
    corrections = {exchange.answer: exchange.reaction for exchange in found if exchange.is_correction}
    known = {entry.text for entry in change.document(PATH).entries}
    for exchange in [e for e in found if e.has_request and is_pleased(e.reaction.text)][-_MOST_A_NIGHT:]:
        correction = corrections.get(exchange.reply)
        parts = (exchange.request, correction, exchange.reply)
        seed = json.dumps(
            {key: part.text if part else "" for key, part in zip(_KEYS, parts, strict=True)}, ensure_ascii=False
        )
        if len(seed) <= _LONGEST and seed not in known:
            known.add(seed)
            labels = (classifier.label_entry(part) for part in parts if part)
            add_entry(change, PATH, derive(seed, *labels, origin=Origin.DREAM), ("Seeds",))


def seeds(mind: Mind, classifier: "Classifier", private: bool) -> list[dict[str, str]]:
    """All of them, without the private ones unless `private`."""
    found = []
    for entry in mind.document(PATH).entries:
        try:
            seed = json.loads(entry.text)
            example = {key: str(seed[key]) for key in _KEYS}
        except (ValueError, KeyError, TypeError):
            warn(f"{entry.place}: skipped. A seed is one JSON object with {', '.join(_KEYS)}.")
            continue
        if private or not classifier.label_entry(entry).private:
            found.append(example)
    return found
