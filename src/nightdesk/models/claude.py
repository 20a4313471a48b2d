"""Claude, reached only through the gate."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from nightdesk.models.backend_helpers import (
    Json,
    encoded,
    failing_as,
    parts_of,
    tool_call,
)
from nightdesk.models.incoming import Incoming
from nightdesk.models.protocol import Message, Reply, Request, Stop, Usage
from nightdesk.models.tool_formats import as_one_object
from nightdesk.privacy.gate.claude_api import ClaudeCall, input_tokens, send, strict_schema
from nightdesk.privacy.gate.gate import Gate
from nightdesk.privacy.labels import fixed

CACHED = {"cache_control": {"type": "ephemeral"}}
# Unless it is called directly, the search runs in a code container, which gives no citations and must be named again.
WEB_SEARCH = {"type": "web_search_20260318", "name": "web_search", "max_uses": 3, "allowed_callers": ["direct"]}
MOST_CONTINUATIONS = 3
# Thinking counts against max_tokens, so each effort level gets room on top of the reply's own.
THINKING_ROOM = {"low": 1000, "medium": 4000, "default": 8000, "high": 8000}
MOST_THINKING_ROOM = 24_000
STOPS: dict[str, Stop] = {
    "end_turn": "done",
    "stop_sequence": "done",
    "tool_use": "tools",
    "refusal": "refused",
}


@dataclass(frozen=True)
class Blocks:
    """A reply as Claude gave it: its thinking must come back unchanged with the tool results."""

    content: list[Json]


class Claude:
    # Far below what the model takes, because every token sent is paid for.
    context_tokens = 100_000
    can_use_tools = True
    can_see = True

    def __init__(self, gate: Gate) -> None:
        self._gate = gate
        self.name = gate.mind.settings.cloud.model
        self.capable = gate.mind.settings.models.tools != "few"

    def complete(self, request: Request, on_text: Callable[[str], None] | None = None) -> Reply:
        incoming, streamed = Incoming(request, on_text, watched=False), []

        def show(piece: str) -> None:
            streamed.append(piece)
            incoming.add(piece)

        blocks: list[Json] = []
        usage = Usage()
        with failing_as("Claude failed"):
            for _ in range(MOST_CONTINUATIONS + 1):
                payload = self._payload(request, blocks)
                call = ClaudeCall(request.purpose, parts_of(request), payload, request.background, request.stop_token)
                message = send(self._gate, call, show)
                blocks = blocks + message["content"]
                usage = Usage(
                    usage.input_tokens + input_tokens(message["usage"]),
                    usage.output_tokens + message["usage"]["output_tokens"],
                )
                if message["stop_reason"] != "pause_turn":
                    break
            text = "".join(block["text"] for block in blocks if block["type"] == "text")
            incoming.add(text[len("".join(streamed)) :] + _cited_pages(blocks))
            calls = [
                tool_call(block["id"], block["name"], block["input"]) for block in blocks if block["type"] == "tool_use"
            ]
        reply = incoming.reply(calls, STOPS.get(message["stop_reason"], "cut"), usage)
        if calls and reply.stop == "tools":
            return replace(reply, message=replace(reply.message, native=Blocks(blocks)))
        return reply

    def _payload(self, request: Request, paused: list[Json]) -> Json:
        effort = self._gate.mind.settings.cloud.effort
        if effort != "default" and (request.background or request.schema):
            effort = "low"
        system = list(takewhile(lambda message: message.role == "system", request.messages))
        payload: Json = {
            "model": self.name,
            "max_tokens": request.max_tokens + THINKING_ROOM.get(effort, MOST_THINKING_ROOM),
            "messages": _conversation(request.messages[len(system) :]),
        }
        if paused:
            payload["messages"].append({"role": "assistant", "content": paused})
        # A cache entry costs extra to write, and nothing reads a one-off call's.
        one_off = request.background and not request.tools
        if prefix := [block for message in system for block in _said(message)]:
            payload["system"] = prefix if one_off else [*prefix[:-1], prefix[-1] | CACHED]
        if not one_off:
            payload |= CACHED
        if tools := _tools(request):
            payload["tools"] = tools
        output: Json = {} if effort == "default" else {"effort": effort}
        if request.schema:
            output["format"] = {"type": "json_schema", "schema": strict_schema(request.schema)}
        return payload | ({"output_config": output} if output else {})


def _tools(request: Request) -> list[Json]:
    ours: list[Json] = [
        {"name": tool.name, "description": tool.description, "input_schema": as_one_object(tool.parameters)}
        for tool in request.tools
        if not (request.research and tool.name == WEB_SEARCH["name"])
    ]
    return [*ours, WEB_SEARCH] if request.research else ours


def _conversation(messages: Sequence[Message]) -> list[Json]:
    """Claude wants turns that alternate, begin with the user's, and are never empty."""
    turns: list[Json] = []
    for message in _with_every_call_answered(messages):
        role = "assistant" if message.role == "assistant" else "user"
        if not (content := _content(message)):
            continue
        if turns and turns[-1]["role"] == role:
            turns[-1]["content"] += content
        else:
            turns.append({"role": role, "content": content})
    if not turns or turns[0]["role"] != "user":
        turns.insert(0, {"role": "user", "content": [{"type": "text", "text": "(start)"}]})
    return turns


def _with_every_call_answered(messages: Sequence[Message]) -> Iterator[Message]:
    """Calls that are only shown as examples have no results, which Claude refuses."""
    answered = {message.answers.id for message in messages if message.answers}
    for message in messages:
        yield message
        for call in message.tool_calls:
            if call.id not in answered:
                yield Message("tool", fixed("Done."), answers=call)


def _content(message: Message) -> list[Json]:
    if isinstance(message.native, Blocks):
        return list(message.native.content)
    if call := message.answers:
        return [{"type": "tool_result", "tool_use_id": call.id, "content": _said(message)}]
    return _said(message) + [
        {"type": "tool_use", "id": call.id, "name": call.name, "input": dict(call.arguments)}
        for call in message.tool_calls
    ]


def _said(message: Message) -> list[Json]:
    blocks: list[Json] = [
        {
            "type": "image",
            "source": {"type": "base64", "media_type": image.media_type, "data": encoded(image)},
        }
        for image in message.images
    ]
    text = message.content.text
    return [*blocks, {"type": "text", "text": text}] if text.strip() else blocks


def _cited_pages(blocks: list[Json]) -> str:
    citations = [citation for block in blocks for citation in block.get("citations") or ()]
    urls = dict.fromkeys(citation["url"] for citation in citations if citation.get("url"))
    return "\n\nSources:" + "".join(f"\n- {url}" for url in urls) if urls else ""
