"""What every language model back end takes and gives."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from nightdesk.errors import NightdeskError
from nightdesk.privacy.labels import Labelled
from nightdesk.stopping import StopToken

# Cautious for English, so that a prompt judged to fit does fit.
_BYTES_PER_TOKEN = 3

# "derailed": the model recited its prompt or looped, and the reply holds only what came before.
Stop = Literal["done", "tools", "cut", "refused", "derailed"]


class ModelError(NightdeskError):
    """The model could not be reached, failed or timed out."""


@dataclass(frozen=True)
class Image:
    data: bytes
    media_type: str = "image/png"
    private: bool = True


@dataclass(frozen=True)
class ToolSpec:
    name: str
    description: str
    parameters: Mapping[str, Any]  # a JSON schema


@dataclass(frozen=True)
class ToolCall:
    id: str
    name: str
    arguments: Mapping[str, Any]


@dataclass(frozen=True)
class Message:
    """The content's label also covers the arguments of its tool calls."""

    role: Literal["system", "user", "assistant", "tool"]
    content: Labelled
    images: tuple[Image, ...] = ()
    tool_calls: tuple[ToolCall, ...] = ()
    answers: ToolCall | None = None  # the call that a tool message answers
    native: Any = None  # a back end's own form of its reply, to be sent back within the same tool loop


@dataclass(frozen=True)
class Request:
    purpose: str  # a few words for the ledger, never the mind's text
    messages: tuple[Message, ...]
    tools: tuple[ToolSpec, ...] = ()
    schema: Mapping[str, Any] | None = None
    max_tokens: int = 700
    background: bool = False
    research: bool = False  # lets Claude search the web
    stop_token: StopToken = field(default_factory=StopToken, compare=False)  # `complete` then raises Stopped
    must_call: bool = False  # a local model's reply is a call to the one tool in `tools`


@dataclass(frozen=True)
class Usage:
    input_tokens: int = 0
    output_tokens: int = 0


@dataclass(frozen=True)
class Reply:
    message: Message  # its content is derived from all of the request's messages
    stop: Stop = "done"
    usage: Usage = field(default_factory=Usage)


class Model(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def context_tokens(self) -> int: ...

    @property
    def can_use_tools(self) -> bool: ...

    @property
    def capable(self) -> bool:
        """Whether it chooses well among all the tools."""

    @property
    def can_see(self) -> bool: ...

    def complete(self, request: Request, on_text: Callable[[str], None] | None = None) -> Reply:
        """Streams text to `on_text`. Raises ModelError, or PrivacyRefusal from the gate, or Stopped."""


def estimate_tokens(text: str) -> int:
    """Many tokenizers spend a token on each digit."""
    digits = sum(map(text.count, "0123456789"))
    return (len(text.encode(errors="replace")) - digits) // _BYTES_PER_TOKEN + digits + 1


def shape(**properties: Any) -> dict[str, Any]:
    """The JSON schema of an object that has all of these properties and no other."""
    return {"type": "object", "properties": properties, "required": list(properties), "additionalProperties": False}
