"""What a model may propose about one log line."""

from dataclasses import dataclass
from typing import Literal

from nightdesk.privacy.labels import Labelled
from nightdesk.store.documents import Entry

Action = Literal["add", "replace", "end", "merge"]


@dataclass(frozen=True)
class Proposal:
    line: Entry
    quote: str  # the owner's words that it rests on
    statement: str
    action: Action = "add"
    heading: str = ""
    target: Entry | None = None  # the fact to replace, end or merge with
    still_true: str = ""  # the part of a replaced fact that has not changed
    asked: Labelled | None = None  # the assistant's line that the owner was answering
    is_judged: bool = True  # a small model words a fact, but is not asked whether it lasts
