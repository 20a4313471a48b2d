"""What a tool is, and what it is given."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from typing import TYPE_CHECKING, Any, Literal

from nightdesk.agenda.approvals import Action, Asker, spelt_out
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

    def __init__(self, message: str, waits_as: str = "") -> None:
        super().__init__(message)
        self.waits_as = waits_as  # the id of the request, if it is still open


@dataclass(frozen=True)
class Listener:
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


TOOL_FOR = {"list": "edit_list", "reminder": "edit_reminder", "event": "edit_calendar", "fact": "remember"}


@dataclass(frozen=True)
class WaitingCall:
    """A call that the owner's next message may complete, with a "yes" or with one of the options."""

    tool: str
    arguments: Labelled  # as JSON
    approval: str = ""  # the id of the request
    options: tuple[str, ...] = ()
    chosen: tuple[int, ...] = ()

    def to_json(self) -> dict[str, Any]:
        return asdict(self) | {"arguments": self.arguments.to_json()}

    @classmethod
    def from_json(cls, saved: Mapping[str, Any]) -> WaitingCall:
        return cls(**{**saved, "arguments": Labelled.from_json(saved["arguments"])})


@dataclass
class Context:
    desk: Desk
    change: Change  # the turn's one commit
    message: Labelled  # its source is the message's own log line
    listener: Listener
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
    acted: list[str] = field(default_factory=list)  # the tools that have changed or sent something
    waiting: list[WaitingCall] = field(default_factory=list)
    last_reply: Labelled | None = None
    asked_to_keep: bool = False  # the message asks for something to be remembered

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
        action = Action(kind, detail, self.derived("").sources)
        if self.desk.approvals.allow(action, self.listener.asker):
            return
        if self.listener.asker:
            self.notes.append(f"Not approved, so I did not {kind}.")
            raise NotApproved("The owner has not approved this, so it was not done.")
        how = "Say yes or no." if self.by_owner else "The request waits in the inbox."
        self.notes.append(f"May I {kind}?\n{spelt_out(detail)}\n{how}")
        raise NotApproved("It was not done. The owner is being asked, and has not approved it yet.", action.key[:6])


@dataclass(frozen=True)
class Tool:
    """`run` raises NightdeskError to tell the model why it failed.

    Once a turn has read outside text, a tool that `changes` the mind or `sends` needs approval.
    """

    spec: ToolSpec
    run: Callable[[Context, Mapping[str, Any]], Labelled]
    fits: Callable[[str], object] | None = None  # for a small model: whether a message calls for this server's tool
    effect: Literal["reads", "changes", "sends"] = "reads"
    in_words: Callable[[Mapping[str, Any]], str] | None = None  # a call as the owner is asked to approve it
    acts: bool = False  # it may change the world though it gives no receipt
    available: Callable[[Settings], object] = lambda _: True


def spelt(arguments: Mapping[str, Any]) -> str:
    """A call's arguments for the owner to read, one to a line."""
    return "\n".join(
        f"{name}: {value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)}"
        for name, value in arguments.items()
    )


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
