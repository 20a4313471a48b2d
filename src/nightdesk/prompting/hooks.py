"""The two points at which the inner life joins a turn. Whoever wires a turn up hands them in."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from nightdesk.conversations.conversation import Conversation
from nightdesk.models.protocol import Model
from nightdesk.privacy.labels import Labelled
from nightdesk.store.writing import Change


@dataclass(frozen=True)
class Moment:
    """A turn, as the hooks see it. Whatever they write goes into its `change`."""

    message: Labelled
    conversation: Conversation
    change: Change
    by_owner: bool


@dataclass(frozen=True)
class PromptLines:
    standing: Sequence[Labelled] = ()  # for the fixed prefix
    context_lines: Sequence[Labelled] = ()  # to go with this message


@dataclass(frozen=True)
class Influence:
    mood: float = 0.0  # from -1 to 1; it tilts recall
    # Called once the model is known, with whether it is in the cloud and the names of the tools within reach.
    lines_for: Callable[[Model, bool, Sequence[str]], PromptLines] = lambda *_: PromptLines()
    has_the_answer: bool = False  # the message asks about the assistant itself, so there is nothing to look up


@dataclass(frozen=True)
class Afterword:
    text: Labelled | None = None  # added to the reply
    scratchpad: Sequence[Labelled] = ()  # lines for its Present section


@dataclass(frozen=True)
class Hooks:
    before_reply: Callable[[Moment], Influence] = lambda _: Influence()
    # Given the model's reply, or None if code gave it, and each tool that was called with whether it worked.
    after_reply: Callable[[Moment, Labelled | None, Sequence[tuple[str, bool]]], Afterword] = lambda *_: Afterword()
