"""A model served by Ollama, proven to run on that server and not on Ollama's hosted service."""

import re
from collections.abc import Callable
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
from nightdesk.models.protocol import Message, ModelError, Reply, Request, Stop, ToolCall, Usage
from nightdesk.privacy.gate.link import Link
from nightdesk.store.settings.models import ModelSettings

DEFAULT_PORT = 11434
# From this version, NAME:local is refused by the server itself if the model is hosted.
LOCAL_SUFFIX_SINCE = (0, 18, 0)


class Ollama:
    def __init__(self, link: Link, name: str, settings: ModelSettings) -> None:
        refuse_hosted_name(name)
        self.name = full_name(name)
        self.link = link
        with failing_as(f"Ollama cannot serve {self.name}"):
            version = tuple(map(int, re.findall(r"\d+", link.ask("/api/version")["version"])[:3]))
            self._served_as = self.name + ":local" * (version >= LOCAL_SUFFIX_SINCE)
            self._require_installed()
            about = link.ask("/api/show", {"model": self._served_as})
            if _is_hosted(about):
                raise _hosted(self.name)
            self._abilities = _abilities(self.name, about, settings.context)
        self.context_tokens = self._abilities.context_tokens
        self.capable = self._abilities.capable(settings.tools)
        self.can_use_tools = self.capable or self._abilities.can_use_tools
        self.can_see = self._abilities.can_see

    def complete(self, request: Request, on_text: Callable[[str], None] | None = None) -> Reply:
        require_sight(request, self.name, self.can_see)
        incoming = Incoming(request, on_text)
        sent = as_sent(request, self._abilities.family, self.can_use_tools, "/no_think")
        calls: list[ToolCall] = []
        lines = self.link.stream(
            "/api/chat", self._payload(sent), request.purpose, parts_of(request), request.stop_token
        )
        with failing_as(f"{self.name} on Ollama failed"), closing(lines):
            if self._served_as == self.name:
                self._require_installed()
            for chunk in map(self.link.parse, lines):
                message = chunk.get("message") or {}
                if piece := message.get("content"):
                    incoming.add(piece)
                for call in message.get("tool_calls") or ():
                    wanted = call["function"]
                    calls.append(tool_call(call.get("id"), wanted["name"], wanted.get("arguments")))
                if chunk.get("done") or incoming.derailed:
                    stop: Stop = "done" if chunk.get("done_reason", "stop") == "stop" else "cut"
                    usage = Usage(chunk.get("prompt_eval_count", 0), chunk.get("eval_count", 0))
                    return incoming.reply(calls, stop, usage)
        raise ModelError(f"{self.name} on Ollama stopped in the middle of its reply.")

    def _require_installed(self) -> None:
        if (listed := installed(self.link).get(self.name.lower())) is None:
            raise ModelError(f"Ollama does not have {self.name}. `nightdesk models --fetch` pulls it.")
        if _is_hosted(listed):
            raise _hosted(self.name)

    def _payload(self, request: Request) -> Json:
        payload: Json = {
            "model": self._served_as,
            "messages": [_message(message) for message in request.messages],
            "stream": True,
            "think": False,
            # Left on, these two cut the start of a long prompt without a word.
            "truncate": False,
            "shift": False,
            "options": {
                "num_ctx": self.context_tokens,
                "num_predict": request.max_tokens,
                **self._abilities.sampling(request),
            },
        }
        if request.tools:
            payload["tools"] = [as_function(tool) for tool in request.tools]
        if request.schema:
            payload["format"] = dict(request.schema)
        return payload


def full_name(name: str) -> str:
    name = name.strip().removesuffix(":local")
    return name if ":" in name.rpartition("/")[2] else f"{name}:latest"


def refuse_hosted_name(name: str) -> None:
    """Ollama forwards any request for such a name, even one that only asks about it."""
    tags = [tag.strip() for tag in name.lower().split(":")[1:]]
    if any(tag == "cloud" or tag.endswith("-cloud") for tag in tags):
        raise _hosted(name)


def installed(link: Link) -> dict[str, Json]:
    """The listing of each model, by its full name in lower case."""
    with failing_as("Ollama did not list its models"):
        listed = link.ask("/api/tags")["models"] or ()
        return {full_name(model["name"]).lower(): model for model in listed}


def _is_hosted(model: Json) -> bool:
    return bool(model.get("remote_host") or model.get("remote_model"))


def _hosted(name: str) -> ModelError:
    return ModelError(f"{name} runs on a hosted service, not on this machine. Choose another in models.local.")


def _abilities(name: str, about: Json, context: int) -> Abilities:
    capabilities = about.get("capabilities") or ["completion"]
    if "completion" not in capabilities:
        raise ModelError(f"{name} is not a chat model. Choose another in models.local.")
    info = about.get("model_info") or {}
    trained = info.get(f"{info.get('general.architecture')}.context_length") or context
    weights = info.get("general.parameter_count")
    size = re.fullmatch(r"([\d.]+)([MB])", (about.get("details") or {}).get("parameter_size", ""))
    if weights is None and size:
        weights = float(size[1]) * (1e9 if size[2] == "B" else 1e6)
    sees = "vision" in capabilities
    family = family_of(name, info.get("general.architecture") or "")
    return Abilities(min(context, trained), "tools" in capabilities or family.tools_in_text, sees, weights, family)


def _message(message: Message) -> Json:
    sent: Json = {"role": message.role, "content": message.content.text}
    if message.images:
        sent["images"] = [encoded(image) for image in message.images]
    if message.tool_calls:
        sent["tool_calls"] = [
            {"function": {"name": call.name, "arguments": dict(call.arguments)}} for call in message.tool_calls
        ]
    if message.answers:
        sent["tool_name"] = message.answers.name
    return sent
