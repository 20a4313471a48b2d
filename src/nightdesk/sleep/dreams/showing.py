"""Lines of the mind as a dream shows them to a model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from nightdesk.language.text import clip
from nightdesk.privacy.labels import Labelled, derive
from nightdesk.store.layout import SOUL
from nightdesk.store.records import Entry

if TYPE_CHECKING:
    from nightdesk.desk import Desk


def usable(desk: "Desk", parts: Sequence[Labelled]) -> list[Labelled]:
    """With only the cloud to ask, the dream is made of what may go there."""
    return [part for part in parts if desk.models.local() or not part.private]


def shown(desk: "Desk", lead: str, entries: Sequence[Entry], limit: int = 200) -> list[Labelled]:
    return [derive(f"{lead}: {clip(entry.text, limit)}", desk.classifier.label_entry(entry)) for entry in entries]


def soul(desk: "Desk") -> list[Labelled]:
    entries = desk.mind.document(SOUL).entries[:8]
    text = clip(" ".join(entry.text for entry in entries), 600)
    return [derive(f"Your soul: {text}", *map(desk.classifier.label_entry, entries))] if entries else []
