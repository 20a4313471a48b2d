"""Something that a dream has to tell, with the entries that it rests on."""

from dataclasses import dataclass

from nightdesk.privacy.labels import Labelled
from nightdesk.store.records import Entry


@dataclass(frozen=True)
class Finding:
    heading: str
    text: str
    cites: tuple[Entry, ...]
    shows: tuple[Labelled, ...] = ()  # what else gives it its label: a calendar's title, or a model's answer
    mark: str | None = None  # a model's idea is a hypothesis or an argument; what code found has no mark
