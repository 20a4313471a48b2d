"""A model behind the OpenAI chat format: vLLM, LM Studio, llama-server, or the embedded engine."""

import json
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing

from nightdesk.models.backend_helpers import (
    Abilities,
    Json,
    as_function,
    as_sent,
    encoded,
    failing_as,
    parts_of,
    require_sight,
    tool_call,
)
from nightdesk.models.families import family_of
from nightdesk.models.incoming import Incoming
from nightdesk.models.ollama import refuse_hosted_name
from nightdesk.models.protocol import Message, ModelError, Reply, Request, Stop, Usage
from nightdesk.models.tool_formats import with_xml_tools
from nightdesk.privacy.gate.link import Link, LinkError
from nightdesk.store.settings.models import ModelSettings

STOPS: dict[str, Stop] = {"stop": "done", "tool_calls": "tools", "content_filter": "refused"}
# They keep SmolLM3's template from thinking, and from opening the prompt with a date.
SWITCHES = "/no_think /system_override"


class Server:
    """With no `name`, it uses the first model that the server lists."""

    def __init__(self, link: Link, name: str, settings: ModelSettings) -> None:
        refuse_hosted_name(name)
        self.link = link
        with failing_as(f"The model server at {link.target} cannot be used"):
            listed = _choose(link.ask("/v1/models")["data"], name)
            self.name: str = listed["id"]
            refuse_hosted_name(self.name)
            self._abilities = _abilities(listed, _llama_properties(link), settings.context)
        # These two read `chat_template_kwargs`. LM Studio ignores that, and reads `reasoning_effort`.
        self._takes_effort = listed.get("owned_by") not in ("llamacpp", "vllm")
        self._parses_calls = True
        self.context_tokens = self._abilities.context_tokens
        self.capable = self._abilities.capable(settings.tools)
        self.can_use_tools = self.capable or self._abilities.can_use_tools
        self.can_see = self._abilities.can_see

    def complete(self, request: Request, on_text: Callable[[str], None] | None = None) -> Reply:
        require_sight(request, self.name, self.can_see)
        with failing_as(f"{self.name} failed"):
            while True:
                try:
                    return self._complete(request, on_text)
                except LinkError as error:
                    if not self._adapt_to(error):
                        raise

    def _adapt_to(self, refusal: LinkError) -> bool:
        """Stops sending what the server has refused. False if that is nothing we can do without."""
        if refusal.status not in (400, 422):
            return False
        if self._parses_calls and "--enable-auto-tool-choice" in str(refusal):  # vLLM, started with no tool parser
            self._parses_calls = False
        elif self._takes_effort and re.search("reasoning|thinking", str(refusal), re.I):
            self._takes_effort = False
        else:
            return False
        return True

    def _complete(self, request: Request, on_text: Callable[[str], None] | None) -> Reply:
        sent = as_sent(request, self._abilities.family, self.can_use_tools, SWITCHES)
        if sent.tools and not self._parses_calls:
            sent = with_xml_tools(sent, "")
        lines = self.link.stream(
            "/v1/chat/completions", self._payload(sent), request.purpose, parts_of(request), request.stop_token
        )
        with closing(lines):
            if reply := _assemble(Incoming(request, on_text), self._events(lines)):
                return reply
        raise ModelError(f"{self.name} stopped in the middle of its reply.")

    def _events(self, lines: Iterable[bytes]) -> Iterator[Json]:
        for line in lines:
            field, _, data = line.partition(b":")
            if field == b"data" and data.strip() != b"[DONE]":
                yield self.link.parse(data)

    def _payload(self, request: Request) -> Json:
        payload: Json = {
            "model": self.name,
            "messages": [_message(message) for message in request.messages],
            "stream": True,
            "stream_options": {"include_usage": True},
            "max_tokens": request.max_tokens,
            **self._abilities.sampling(request),
            "chat_template_kwargs": {"enable_thinking": False},
        }
        if self._takes_effort:
            payload["reasoning_effort"] = "none"
        if request.tools:
            payload["tools"] = [as_function(tool) for tool in request.tools]
        if request.schema:
            schema = {"name": "answer", "schema": dict(request.schema)}
            payload["response_format"] = {"type": "json_schema", "json_schema": schema}
        return payload


def _choose(listed: list[Json], name: str) -> Json:
    for model in listed:
        if model["id"] == name or (not name and "embed" not in model["id"].lower()):
            return model
    offered = ", ".join(model["id"] for model in listed) or "none"
    raise LinkError(f"it has no {name or 'chat model'} (it offers: {offered})")


def _llama_properties(link: Link) -> Json:
    try:
        return link.ask("/props")
    except LinkError:
        return {}


def _abilities(listed: Json, properties: Json, context: int) -> Abilities:
    """Only llama.cpp tells what a model can do; another server is taken to handle tools."""
    about = listed.get("meta") or {}
    limits = (context, listed.get("max_model_len"), about.get("n_ctx"), about.get("n_ctx_train"))
    family = family_of(listed["id"])
    return Abilities(
        min(limit for limit in limits if limit),
        family.tools_in_text or properties.get("chat_template_caps", {}).get("supports_tools", True),
        properties.get("modalities", {}).get("vision", False),
        about.get("n_params"),
        family,
    )


def _assemble(incoming: Incoming, events: Iterable[Json]) -> Reply | None:
    calls: dict[int, dict[str, str]] = defaultdict(lambda: defaultdict(str))
    finish, usage = None, Usage()
    for event in events:
        if counted := event.get("usage"):
            usage = Usage(counted.get("prompt_tokens", 0), counted.get("completion_tokens", 0))
        for choice in event.get("choices") or ():
            finish = choice.get("finish_reason") or finish
            delta = choice.get("delta") or {}
            if piece := delta.get("content"):
                incoming.add(piece)
                if incoming.derailed:
                    return incoming.reply((), "derailed", usage)
            for fragment in delta.get("tool_calls") or ():
                call, function = calls[fragment.get("index", 0)], fragment.get("function") or {}
                call["id"] = fragment.get("id") or call["id"]
                call["name"] = function.get("name") or call["name"]
                call["arguments"] += function.get("arguments") or ""
    if finish is None:
        return None
    whole = [tool_call(call["id"], call["name"], call["arguments"]) for call in calls.values()]
    return incoming.reply(whole, STOPS.get(finish, "cut"), usage)


def _message(message: Message) -> Json:
    sent: Json = {"role": message.role, "content": message.content.text}
    if message.images:
        urls = [f"data:{image.media_type};base64,{encoded(image)}" for image in message.images]
        pictures = [{"type": "image_url", "image_url": {"url": url}} for url in urls]
        sent["content"] = [*pictures, {"type": "text", "text": message.content.text}]
    if message.tool_calls:
        sent["tool_calls"] = [
            {
                "id": call.id,
                "type": "function",
                "function": {"name": call.name, "arguments": json.dumps(dict(call.arguments))},
            }
            for call in message.tool_calls
        ]
    if message.answers:
        sent["tool_call_id"] = message.answers.id
    return sent
