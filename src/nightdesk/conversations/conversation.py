"""One conversation's run state: what is in view, what "that" means, what waits for an answer, and its tone."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from datetime import datetime, timedelta
from typing import Any, Literal

from nightdesk.conversations import history
from nightdesk.conversations.audience import Audience
from nightdesk.conversations.focus import Exchange, Focus
from nightdesk.errors import UsageError
from nightdesk.privacy.labels import Labelled
from nightdesk.store.clock import CONVERSATION_GAP
from nightdesk.store.lock import Busy
from nightdesk.store.mind import Mind

_LATEST = "latest-conversation"
# An older conversation loses its run state, and is read from the logs if it is reopened.
_STATE_KEPT_FOR = timedelta(days=2)


@dataclass(frozen=True)
class Topic:
    """What "that" means in the next message."""

    kind: Literal["list", "reminder", "event", "fact"]
    name: str  # a list's name, a job's name, an event's UID or a fact's ref


@dataclass(frozen=True)
class WaitingCall:
    """A tool call that the next message may complete, with a "yes" or with one of the options."""

    tool: str
    arguments: Labelled  # as JSON
    approval: str = ""  # the id of the request
    options: tuple[str, ...] = ()
    chosen: tuple[int, ...] = ()


@dataclass
class Conversation:
    id: str = ""  # empty for a job's turn, which is not kept
    audience: Audience = Audience.OWNER
    focus: Focus = field(default_factory=Focus)
    topic: Topic | None = None
    waiting: WaitingCall | None = None
    open_question: list[dict[str, Any]] = field(default_factory=list)  # a reminder's request that lacks its time
    tone: list[dict[str, Any]] = field(default_factory=list)  # a reading of each of the owner's last messages
    last_reply: dict[str, Any] = field(default_factory=dict)  # the memories behind it, and the owner's verdict
    pause: timedelta | None = None  # since the owner's last message in any conversation

    @property
    def is_new(self) -> bool:
        return not (self.focus.exchanges or self.focus.summary)

    @property
    def is_owners(self) -> bool:
        return self.audience is Audience.OWNER

    @property
    def last_exchange(self) -> Exchange | None:
        return self.focus.exchanges[-1] if self.focus.exchanges else None

    def topic_name(self, kind: str) -> str | None:
        """The list, reminder or event that "that" means, if it is of this kind."""
        return self.topic.name if self.topic and self.topic.kind == kind else None

    def save(self, mind: Mind) -> None:
        # Each part that holds text is a list, from which `forget` takes single items.
        waiting = [asdict(call) | {"arguments": call.arguments.to_json()} for call in [self.waiting] if call]
        saved = self.focus.to_json() | {
            "kind": self.audience.value,
            "topic": [asdict(self.topic)] if self.topic else [],
            "waiting": waiting,
            "open_question": self.open_question,
            "tone": self.tone,
            "last_reply": [self.last_reply],
        }
        mind.state.write(_state_name(self.id), saved)

    def note_turn(self, mind: Mind) -> None:
        """Saves it, as the one that the owner's next message continues."""
        if len(self.focus.exchanges) == 1:
            _drop_old_state(mind)
        self.save(mind)
        if self.is_owners:
            mind.state.write(_LATEST, {"id": self.id, "at": mind.clock.now().isoformat()})


@contextmanager
def held(
    mind: Mind, wanted: str | None = None, new: bool = False, audience: Audience | None = None
) -> Iterator[Conversation]:
    """The conversation of that id, or the owner's latest, locked against other turns. An unknown id begins one."""
    latest_id, pause = _latest(mind)
    if wanted and mind.settings.channels.group_of(wanted):
        audience = Audience.GROUP  # even if the owner is the first to speak there
    goes_on = not new and audience is not Audience.GROUP and pause is not None and pause < CONVERSATION_GAP
    known = wanted or (latest_id if goes_on else None)
    conversation_id = known or history.new_id(mind)
    with mind.lock(_state_name(conversation_id)):
        conversation = _load(mind, conversation_id) if known else Conversation(conversation_id)
        if audience and conversation.is_new:
            conversation.audience = audience
        elif audience and audience is not conversation.audience:
            raise UsageError(f"The conversation {conversation_id} is the owner's alone. Begin another for a group.")
        conversation.pause = pause
        yield conversation


def is_a_groups(mind: Mind, conversation_id: str) -> bool:
    """Whether it is an allowed group's, or one in which a guest has spoken."""
    return bool(mind.settings.channels.group_of(conversation_id)) or not _load(mind, conversation_id).is_owners


def latest(mind: Mind) -> Conversation:
    """The one that the owner's next message would continue, to read. After the gap that is a fresh one."""
    latest_id, pause = _latest(mind)
    conversation = _load(mind, latest_id) if pause is not None and pause < CONVERSATION_GAP else Conversation()
    conversation.pause = pause
    return conversation


@contextmanager
def editing(mind: Mind) -> Iterator[Conversation]:
    """The owner's last conversation, however old, saved when the block ends."""
    with held(mind, _latest(mind)[0] or None) as conversation:
        yield conversation
        if not conversation.is_new:
            conversation.save(mind)


def _state_name(conversation_id: str) -> str:
    if not re.fullmatch(r"[a-z0-9-]{1,40}", conversation_id):
        raise UsageError("A conversation's id has up to 40 of a-z, 0-9 and hyphens. `conversations` lists them.")
    return f"conversation-{conversation_id}"


def _latest(mind: Mind) -> tuple[str, timedelta | None]:
    try:
        saved = mind.state.read(_LATEST, dict[str, str]())
        return saved["id"], abs(mind.clock.now() - datetime.fromisoformat(saved["at"]))
    except (KeyError, TypeError, ValueError):
        return "", None


def _load(mind: Mind, conversation_id: str) -> Conversation:
    saved: dict[str, Any] = mind.state.read(_state_name(conversation_id), {})
    try:
        waiting = [call | {"arguments": Labelled.from_json(call["arguments"])} for call in saved["waiting"]]
        return Conversation(
            conversation_id,
            Audience(saved["kind"]),
            Focus.from_json(saved),
            next((Topic(**topic) for topic in saved["topic"]), None),
            next((WaitingCall(**call) for call in waiting), None),
            list(saved["open_question"]),
            list(saved["tone"]),
            next(map(dict, saved["last_reply"]), {}),
        )
    except (KeyError, TypeError, ValueError, AttributeError):
        turns = history.transcript(mind, conversation_id)
        audience = Audience.GROUP if any(turn.in_a_group for turn in turns) else Audience.OWNER
        return Conversation(conversation_id, audience, Focus([turn.exchange for turn in turns if turn.exchange]))


def _drop_old_state(mind: Mind) -> None:
    files = {file: file.stat().st_mtime for file in mind.state_dir.glob("conversation*.json")}
    for file, changed in files.items():
        if max(files.values()) - changed > _STATE_KEPT_FOR.total_seconds():
            with suppress(Busy), mind.lock(file.stem, wait=False):
                for stale in (file, *(mind.state_dir / "locks").glob(f"*{file.stem}.lock")):
                    with suppress(OSError):
                        stale.unlink()
