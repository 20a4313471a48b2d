"""What goes into a turn, and what comes out."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from nightdesk.conversations.audience import Audience
from nightdesk.privacy.labels import Labelled
from nightdesk.store.documents import Entry
from nightdesk.store.records import OWNER

MAX_MESSAGE_CHARACTERS = 100_000
WITHOUT_A_MODEL = "handled without a model"


@dataclass(frozen=True)
class Event:
    text: str
    kind: Literal["message", "job", "heartbeat", "system"] = "message"
    name: str = ""  # of the job
    tools: tuple[str, ...] = ()  # all that anything but a message is offered
    speaker: str = OWNER
    conversation: str | None = None  # its id; None continues the owner's latest
    audience: Audience | None = None  # None leaves it as the conversation has it
    new: bool = False  # start a fresh conversation
    private: bool | None = (
        None  # True keeps it here. False, on a message, is the owner's /cloud. None lets the classifier say.
    )
    sources: tuple[str, ...] = ()  # refs of the entries that a job's text is made of
    attachments: tuple[Path, ...] = ()
    rests_on: tuple[str, ...] = ()  # where a job is private only by a guess, what that is about
    via: str = ""  # the key of a channel's message. Its log line bears it, so that a kill cannot repeat the turn.
    discreet: bool = False  # the reply will leave this machine, so private text joins the turn only if it is needed


@dataclass(frozen=True)
class Answer:
    reply: Labelled  # empty where the receipts say it all
    route: str = "none"
    reason: str = WITHOUT_A_MODEL
    context_lines: tuple[Labelled, ...] = ()  # what went with the message to the model
    by_code: bool = True

    @property
    def from_model(self) -> bool:
        return self.route != "none"

    @property
    def is_models_own(self) -> bool:
        return not self.by_code and bool(self.reply.text)


@dataclass(frozen=True)
class Outcome:
    reply: Labelled
    route: str  # local, cloud or none
    reason: str
    sources: tuple[Entry, ...] = ()  # the memories that reached the prompt
    notes: list[str] | tuple[str, ...] = ()  # what was saved or done; complete once the turn is committed
    greetings: tuple[Labelled, ...] = ()
    is_receipt: bool = False  # code wrote the reply, so it was not streamed
    conversation: str = ""
    notes_label: Labelled | None = None  # of all that the notes may quote
    approval: str = ""  # the id of the request that a "yes" would grant
    changed: bool = False  # it has a receipt

    def to_json(self) -> dict[str, Any]:
        return {
            "reply": self.reply.text,
            "route": self.route,
            "reason": self.reason,
            "sources": [
                {"path": entry.path, "line": entry.line, "text": entry.text}
                | ({"page": entry.page, "sheet": entry.sheet} if entry.part else {})
                for entry in self.sources
            ],
            "conversation": self.conversation,
            "private": self.reply.private,
            "notes": list(self.notes),
            "greetings": [greeting.text for greeting in self.greetings],
        }
