"""Puts tools and earlier calls into the form that a server takes: a plain schema, or the prompt's own text."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from nightdesk.models.protocol import Message, Request, ToolCall, ToolSpec
from nightdesk.privacy.labels import fixed

# SmolLM3's `xml_tools` section, word for word as it was trained.
_XML_TOOLS = """### Tools

You may call one or more functions to assist with the user query.
You are provided with function signatures within <tools></tools> XML tags:

<tools>
{tools}
</tools>

For each function call, return a json object with function name and arguments within <tool_call></tool_call> XML tags:
<tool_call>
{{"name": <function-name>, "arguments": <args-json-object>}}
</tool_call>"""
_COMBINING = ("allOf", "anyOf", "oneOf")


def as_one_object(schema: Mapping[str, Any]) -> dict[str, Any]:
    """Without alternatives at the top, for which Claude refuses the whole request. The tool still checks its input."""
    plain = {key: value for key, value in schema.items() if key not in _COMBINING} | {"type": "object"}
    if not any(key in schema for key in _COMBINING):
        return plain
    properties, required = _fields(schema, schema, ())
    return plain | {"properties": properties, "required": required}


def _fields(part: Any, whole: Mapping[str, Any], followed: tuple[str, ...]) -> tuple[dict[str, Any], list[str]]:
    """The properties of all alternatives, and those that every one of them requires."""
    if not isinstance(part, Mapping):
        return {}, []
    if isinstance(ref := part.get("$ref"), str) and ref not in followed:
        folder, _, name = ref.removeprefix("#/").partition("/")
        return _fields(whole.get(folder, {}).get(name), whole, (*followed, ref))
    forms = {name: [form] for name, form in part.get("properties", {}).items()}
    required = list(part.get("required", ()))
    for key in _COMBINING:
        branches = [_fields(branch, whole, followed) for branch in part.get(key, ())]
        for properties, needed in branches:
            required += [name for name in needed if key == "allOf" or all(name in other for _, other in branches)]
            for name, form in properties.items():
                if form not in forms.setdefault(name, []):
                    forms[name].append(form)
    merged = {name: each[0] if len(each) == 1 else {"anyOf": each} for name, each in forms.items()}
    return merged, list(dict.fromkeys(required))


def call_opening(name: str) -> str:
    """A tagged call, up to its arguments."""
    return f'<tool_call>\n{{"name": {json.dumps(name)}, "arguments":'


def with_xml_tools(request: Request, switches: str) -> Request:
    """SmolLM3's format. `switches` are read, and taken out, by its template."""
    section = _XML_TOOLS.format(tools="\n".join(map(_signature, request.tools))) if request.tools else ""
    messages = _as_text(request.messages, lambda call: f"{call_opening(call.name)} {_arguments(call)}}}\n</tool_call>")
    return replace(request, messages=_with_system(messages, f"{section} {switches}".strip()), tools=())


def with_call_as_schema(request: Request) -> Request:
    """Asks for the arguments of the one tool as a JSON answer, which any model can be held to."""
    (tool,) = request.tools
    schema = json.dumps(dict(tool.parameters), ensure_ascii=False)
    about = f"Tool {tool.name}: {tool.description}\nAnswer only with its arguments, as a JSON object: {schema}"
    messages = _with_system(_as_text(request.messages, _arguments), about)
    return replace(request, messages=messages, tools=(), schema=tool.parameters)


def _signature(tool: ToolSpec) -> str:
    return str({"name": tool.name, "description": tool.description, "parameters": dict(tool.parameters)})


def _arguments(call: ToolCall) -> str:
    return json.dumps(dict(call.arguments), ensure_ascii=False)


def _as_text(messages: Sequence[Message], written: Callable[[ToolCall], str]) -> list[Message]:
    plain = []
    for message in messages:
        text = "\n".join(filter(None, [message.content.text, *map(written, message.tool_calls)]))
        if message.role == "tool":
            plain.append(Message("user", replace(message.content, text=f"<tool_response>\n{text}\n</tool_response>")))
        else:
            plain.append(Message(message.role, replace(message.content, text=text), message.images))
    return plain


def _with_system(messages: list[Message], more: str) -> tuple[Message, ...]:
    if not messages or messages[0].role != "system":
        return (Message("system", fixed(more)), *messages)
    system = messages[0].content
    return (Message("system", replace(system, text=f"{system.text}\n\n{more}")), *messages[1:])
