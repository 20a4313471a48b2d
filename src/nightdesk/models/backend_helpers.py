"""What the back ends share in reading a request and making a reply."""

import base64
import json
import secrets
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import Any

from nightdesk.errors import NightdeskError, PrivacyRefusal
from nightdesk.models.families import Family
from nightdesk.models.protocol import (
    Image,
    Message,
    ModelError,
    Reply,
    Request,
    Stop,
    ToolCall,
    ToolSpec,
    Usage,
)
from nightdesk.models.tool_formats import with_call_as_schema, with_xml_tools
from nightdesk.privacy.labels import Labelled, Origin, derive

Json = dict[str, Any]

# Smaller models call a tool for everything, or print the call, in place of answering.
TOOLS_FROM_WEIGHTS = 2_000_000_000
# Smaller models fill in one tool well, but choose badly among many.
CAPABLE_FROM_WEIGHTS = 6_500_000_000
_ROOM_FOR_ALL_TOOLS = 6000  # tokens


@dataclass(frozen=True)
class Abilities:
    context_tokens: int
    has_tool_template: bool
    can_see: bool
    weights: float | None = None
    family: Family = field(default_factory=Family)

    @property
    def small(self) -> bool:
        return self.weights is not None and self.weights < TOOLS_FROM_WEIGHTS

    @property
    def can_use_tools(self) -> bool:
        return self.has_tool_template and not self.small

    def capable(self, tools_setting: str) -> bool:
        if tools_setting != "auto":
            return tools_setting == "all" and self.has_tool_template
        has_room = self.context_tokens >= _ROOM_FOR_ALL_TOOLS
        return self.has_tool_template and has_room and (self.weights is None or self.weights >= CAPABLE_FROM_WEIGHTS)

    def sampling(self, request: Request) -> Mapping[str, float]:
        exact = self.small or request.schema or request.must_call
        return {"temperature": 0.0} if exact else self.family.sampling


def as_sent(request: Request, family: Family, can_use_tools: bool, switches: str) -> Request:
    """The request in the form that this model takes."""
    if request.must_call:
        request = with_call_as_schema(request)
    elif not can_use_tools:
        request = replace(request, tools=())
    return with_xml_tools(request, switches) if family.tools_in_text else request


def parts_of(request: Request) -> list[Labelled]:
    """All that a request holds of the mind, images included."""
    parts = [message.content for message in request.messages]
    images = [image for message in request.messages for image in message.images]
    return parts + [Labelled("(image)", image.private, Origin.OUTSIDE) for image in images]


def reply_to(
    request: Request,
    text: str,
    calls: Sequence[ToolCall],
    stop: Stop,
    usage: Usage,
) -> Reply:
    """Tool calls count only in a reply that ended as the model meant it to."""
    calls = tuple(calls) if stop in ("done", "tools") else ()
    if stop in ("done", "tools"):
        stop = "tools" if calls else "done"
    content = derive(text, *parts_of(request))
    return Reply(Message("assistant", content, tool_calls=calls), stop, usage)


def tool_call(call_id: str | None, name: str, arguments: object) -> ToolCall:
    """Arguments that are no JSON object count as none, so the tool can say what it lacks."""
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments)
        except ValueError:
            arguments = {}
    given = arguments if isinstance(arguments, Mapping) else {}
    return ToolCall(call_id or f"call_{secrets.token_hex(4)}", name, given)


def as_function(tool: ToolSpec) -> Json:
    about = {"name": tool.name, "description": tool.description}
    return {"type": "function", "function": about | {"parameters": dict(tool.parameters)}}


def encoded(image: Image) -> str:
    return base64.b64encode(image.data).decode()


def require_sight(request: Request, name: str, can_see: bool) -> None:
    if not can_see and any(message.images for message in request.messages):
        raise ModelError(f"{name} cannot see images. Choose a vision model in models.local.")


@contextmanager
def failing_as(what: str) -> Iterator[None]:
    """Whatever goes wrong with a server, an answer of the wrong shape included, is a ModelError."""
    try:
        yield
    except (PrivacyRefusal, ModelError):
        raise
    except NightdeskError as error:
        raise ModelError(f"{what}: {str(error).rstrip('.')}.") from error
    except (LookupError, TypeError, AttributeError, ValueError) as error:
        raise ModelError(f"{what}: the server's answer made no sense ({error!r}).") from error
