"""What a tool is, and what it is given."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from nightdesk.agenda.approvals import Action, Asker
from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError, UsageError
from nightdesk.models.protocol import ToolSpec
from nightdesk.privacy.labels import Labelled, Origin, derive
from nightdesk.store.settings.whole import Settings
from nightdesk.store.writing import Change

if TYPE_CHECKING:
    from nightdesk.recall.search import Hit


class NotApproved(NightdeskError):
    """The owner said no, or was not there to ask."""


@dataclass(frozen=True)
class Door:
    """Whoever is listening: a terminal, a page, or nobody."""

    on_text: Callable[[str], None] | None = None
    asker: Asker | None = None


class NothingFits(UsageError):
    """The words name no such item, reminder, event or time. The message may have meant another errand."""


@dataclass(frozen=True)
class Topic:
    """What "that" means in the next message."""

    kind: Literal["list", "reminder", "event", "fact"]
    name: str  # a list's name, a job's name, an event's UID or a fact's ref


@dataclass
class Context:
    desk: Desk
    change: Change  # the turn's one commit
    message: Labelled  # its source is the message's own log line
    door: Door
    by_owner: bool = True  # false for a job, a heartbeat or another program's event
    seen: list[Labelled] = field(default_factory=list)  # the conversation, the memories and the results in view
    background: list[Labelled] = field(default_factory=list)  # the standing parts of the prompt
    results: list[Labelled] = field(default_factory=list)  # of this turn's tool calls
    hits: list[Hit] = field(default_factory=list)
    tried: list[tuple[str, bool]] = field(default_factory=list)  # each tool called, and whether it worked
    in_cloud: bool = False
    read_the_web: bool = False  # or other outside text that is no longer in view, though a reply to it is
    notes: list[str] = field(default_factory=list)  # shown to the owner after the reply, such as what was saved
    receipts: list[Labelled] = field(default_factory=list)  # what this turn has changed
    topic: Topic | None = None  # comes from the conversation; a tool sets it to what it touched
    chosen: list[int] = field(default_factory=list)  # the owner's answers to a tool's "which one?"

    def did(self, receipt: Labelled) -> Labelled:
        """Records a change, in words for the owner, who sees them only once the turn is committed."""
        self.receipts.append(receipt)
        self.change.after(lambda: self.notes.append(receipt.text))
        return receipt

    def derived(self, text: str) -> Labelled:
        """Text that the model wrote, such as an argument, labelled by all that it has read."""
        made = derive(text, self.message, *self.seen)
        return replace(made, private=made.private or any(part.private for part in self.background))

    @property
    def has_read_outside(self) -> bool:
        return self.read_the_web or any(part.origin is Origin.OUTSIDE for part in (self.message, *self.seen))

    def require_approval(self, kind: str, detail: str) -> None:
        if not self.desk.approvals.allow(Action(kind, detail, self.derived("").sources), self.door.asker):
            waiting = "" if self.door.asker else " The request waits in the inbox."
            self.notes.append(f"Not approved, so I did not {kind}.{waiting}")
            raise NotApproved(f"The owner has not approved this, so it was not done.{waiting}")


@dataclass(frozen=True)
class Tool:
    """`run` raises NightdeskError to tell the model why it failed.

    Once a turn has read outside text, a tool that `changes` the mind or `sends` needs approval.
    """

    spec: ToolSpec
    run: Callable[[Context, Mapping[str, Any]], Labelled]
    fits: Callable[[str], object] | None = None  # offered only for a message that fits; None means always
    effect: Literal["reads", "changes", "sends"] = "reads"
    in_words: Callable[[Mapping[str, Any]], str] | None = None  # a call as the owner is asked to approve it
    available: Callable[[Settings], object] = lambda _: True


def text_spec(name: str, description: str, /, **parameters: str | tuple[str, ...]) -> ToolSpec:
    """A flat schema of strings, which small models fill best.

    A description ending in `?` marks an optional parameter, and a tuple gives the only values allowed.
    """

    def schema(about: str | tuple[str, ...]) -> dict[str, Any]:
        if isinstance(about, tuple):
            return {"type": "string", "enum": list(about)}
        return {"type": "string"} | ({"description": about.rstrip("?")} if about.rstrip("?") else {})

    properties = {key: schema(about) for key, about in parameters.items()}
    required = [key for key, about in parameters.items() if isinstance(about, tuple) or not about.endswith("?")]
    return ToolSpec(name, description, {"type": "object", "properties": properties, "required": required})
