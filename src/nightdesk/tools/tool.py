"""What a tool is, and what it is given."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from nightdesk.agenda.approvals import Action, Asker, spelt_out
from nightdesk.conversations.conversation import Conversation, Topic, WaitingCall
from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError, UsageError
from nightdesk.models.protocol import ToolSpec
from nightdesk.privacy.labels import Labelled, Origin, derive, with_labels
from nightdesk.stopping import StopToken
from nightdesk.store.settings.whole import Settings
from nightdesk.store.writing import Change

if TYPE_CHECKING:
    from nightdesk.recall.search import Hit

__all__ = ["Context", "Listener", "NothingFits", "Tool", "Topic", "WaitingCall", "text_spec"]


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
    stop_token: StopToken = field(default_factory=StopToken)

    def hear(self, text: str) -> None:
        if self.on_text:
            self.on_text(text)


class NothingFits(UsageError):
    """The words name no such item, reminder, event or time. The message may have meant another errand."""


TOOL_FOR = {"list": "edit_list", "reminder": "edit_reminder", "event": "edit_calendar", "fact": "remember"}


@dataclass
class View:
    """All that has been read in a turn. What is written after it takes its label from this."""

    seen: list[Labelled] = field(default_factory=list)  # the conversation, the memories and the results
    background: list[Labelled] = field(default_factory=list)  # the standing parts of the prompt
    results: list[Labelled] = field(default_factory=list)  # of this turn's tool calls
    hits: list[Hit] = field(default_factory=list)
    withheld: list[Hit] = field(default_factory=list)  # what tools found, and kept from the cloud
    in_cloud: bool = False
    discreet: bool = False  # the reply is bound for a channel that others can read
    read_the_web: bool = False  # or other outside text that is no longer in view, though a reply to it is


@dataclass
class Doings:
    """All that has been done in a turn."""

    tried: list[tuple[str, bool]] = field(default_factory=list)  # each tool called, and whether it worked
    acted: list[str] = field(default_factory=list)  # the tools that have changed or sent something
    receipts: list[Labelled] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # shown after the reply; the receipts join them once committed
    waiting: list[WaitingCall] = field(default_factory=list)


@dataclass(frozen=True)
class Context:
    """What a tool is given."""

    desk: Desk
    change: Change  # the turn's one commit
    message: Labelled  # its source is the message's own log line
    listener: Listener = field(default_factory=Listener)
    by_owner: bool = True  # false for a job, another program, and any message in a group
    conversation: Conversation = field(default_factory=Conversation)
    view: View = field(default_factory=View)
    doings: Doings = field(default_factory=Doings)
    chosen: list[int] = field(default_factory=list)  # the owner's answers to a tool's "which one?"
    asked_to_keep: bool = False  # the message asks for something to be remembered
    on_owners_word: bool = False  # the arguments are the owner's own, so no outside text can have chosen them

    @property
    def group(self) -> str:
        """The id of the conversation, if it is a group's."""
        return "" if self.conversation.is_owners else self.conversation.id

    @property
    def by_guest(self) -> bool:
        return bool(self.group) and self.message.origin is not Origin.OWNER

    @property
    def in_chat(self) -> bool:
        """A person has typed the message, and waits for the answer."""
        return self.by_owner or bool(self.group)

    def did(self, receipt: Labelled) -> Labelled:
        """Records a change, in words for the owner, who sees them only once the turn is committed."""
        self.doings.receipts.append(receipt)
        self.change.after(lambda: self.doings.notes.append(receipt.text))
        return receipt

    def derived(self, text: str) -> Labelled:
        """Text that the model wrote, such as an argument, labelled by all that it has read."""
        # In a group, any guest may have put the words in its mouth.
        made = derive(text, self.message, *self.view.seen, origin=Origin.OUTSIDE if self.group else Origin.ASSISTANT)
        return with_labels(made, *self.view.background)

    @property
    def has_read_outside(self) -> bool:
        return self.view.read_the_web or any(part.origin is Origin.OUTSIDE for part in (self.message, *self.view.seen))

    @property
    def needs_approval(self) -> bool:
        """Whether a tool that changes or sends something does. In a group, sharing was the approval."""
        return self.has_read_outside and not self.on_owners_word and not self.group

    def require_approval(self, kind: str, detail: str) -> None:
        made_from = self.derived("")
        action = Action(kind, detail, made_from.sources, private=made_from.private)
        if self.desk.approvals.allow(action, self.listener.asker):
            return
        if self.listener.asker:
            self.doings.notes.append(f"Not approved, so I did not {kind}.")
            raise NotApproved("The owner has not approved this, so it was not done.")
        how = "Say yes or no." if self.by_owner else "The request waits in the inbox."
        self.doings.notes.append(f"May I {kind}?\n{spelt_out(detail)}\n{how}")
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
