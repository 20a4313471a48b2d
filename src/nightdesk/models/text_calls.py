"""Finds the tool calls that a model wrote into the text of its reply."""

import ast
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from nightdesk.models.backend_helpers import tool_call
from nightdesk.models.protocol import ToolCall, ToolSpec

# No tool has this name, so a call that cannot be read is answered with an error and never half run.
UNREADABLE = "unreadable_call"
_TAG = r"(?<!`)(?P<tag><tool_calls?>|<function=|\[TOOL_CALLS\]|<\|python_tag\|>|<\|tool_call\|>)"
_JSON = r'(?:\[\s*)?\{\s*"(?:name|type|id|function|tool_calls|arguments|parameters)"'
_OPENING = re.compile(rf"(?:```\w*\s*)?(?:{_TAG}|{_JSON})")
_CLOSING = re.compile(r"(?:\s*(?:</tool_calls?>|</function>|<\|/tool_call\|>|<\|eom_id\|>|;))*")
_NAMED = re.compile(r"\s*([\w.-]+)(?:>|\[ARGS\])?\s*")
_PARAMETER = re.compile(r"\s*<parameter=([\w.-]+)>(.*?)</parameter>", re.S)
_CALL_BEGUN = re.compile(r'"name"\s*:\s*"([\w.-]+)"\s*,\s*"(?:arguments|parameters)"')
_CALL_KEYS = {"name", "arguments", "parameters", "id", "type"}
_LONGEST_OPENING = 32


def surely_prose(text: str) -> int:
    """How much of an unfinished reply can be no part of a call."""
    end = opening.start() if (opening := _OPENING.search(text)) else len(text)
    recent = range(max(0, len(text) - _LONGEST_OPENING), end)
    return next((at for at in recent if text[at] in "<[{`"), end)


def split_calls(text: str, tools: Sequence[ToolSpec], asked: str) -> tuple[str, list[ToolCall]]:
    """The prose and the calls. `asked` is the owner's message, which may want JSON or be about these tags."""
    offered, asked = {tool.name: tool for tool in tools}, asked.lower()

    def is_meant(name: str, tag: str | None) -> bool:
        if tag:
            return name in offered or tag.lower() not in asked
        signs = "json" in asked, name.lower() in asked
        return not all(signs) if name in offered else not any(signs)

    calls: list[ToolCall] = []
    first, at = len(text), 0
    while opening := _OPENING.search(text, at):
        tag = opening["tag"]
        found, end = _tagged(text, opening.end(), offered) if tag else _bare(text, opening)
        if found and all(is_meant(call.name, tag) for call in found):
            calls += found
            first = min(first, opening.start())
        at = max(end, opening.end())
    # What follows a call was written without its result, so it is made up.
    return (text[:first].rstrip(), calls) if calls else (text, [])


def bare_arguments(text: str) -> Mapping[str, object] | None:
    """The JSON object that the text is, fenced or not."""
    value, _ = _json_at(text.strip().strip("`").removeprefix("json").strip(), 0)
    return value if isinstance(value, dict) else None


def _bare(text: str, opening: re.Match[str]) -> tuple[list[ToolCall], int]:
    start = next(at for at in range(*opening.span()) if text[at] in "[{")
    value, end = _json_at(text, start)
    if value is None:
        return ([_unreadable()], len(text)) if _CALL_BEGUN.search(text, start) else ([], end)
    return list(_calls_in(value, tagged=False)), end


def _tagged(text: str, at: int, offered: Mapping[str, ToolSpec]) -> tuple[list[ToolCall], int]:
    body = text[at:].lstrip().removeprefix("```json").lstrip().removeprefix("<function=")
    at = len(text) - len(body)
    if named := _NAMED.match(text, at):
        arguments, end = _json_at(text, named.end())
        if arguments is None:
            arguments, end = _parameters(text, named.end(), offered.get(named[1]))
        calls = [tool_call(None, named[1], arguments)] if isinstance(arguments, dict) else []
    else:
        value, end = _json_at(text, at)
        if value is None:
            with suppress(ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                literal = body.partition("</tool_call>")[0]
                value, end = json.loads(json.dumps(ast.literal_eval(literal.strip()))), at + len(literal)
        calls = list(_calls_in(value, tagged=True))
    if not calls:
        closed = text.find("</tool_call>", at)
        return [_unreadable()], closed if closed >= 0 else len(text)
    return calls, closing.end() if (closing := _CLOSING.match(text, end)) else end


def _parameters(text: str, at: int, tool: ToolSpec | None) -> tuple[dict[str, object] | None, int]:
    """XML gives every value as text, and the tool's schema says which are not."""
    kinds = tool.parameters.get("properties", {}) if tool else {}
    arguments: dict[str, object] = {}
    while parameter := _PARAMETER.match(text, at):
        name, value, at = parameter[1], parameter[2].strip("\n"), parameter.end()
        arguments[name] = value
        if kinds.get(name, {}).get("type", "string") != "string":
            with suppress(ValueError):
                arguments[name] = json.loads(value)
    rest = text[at:].lstrip()
    return arguments if rest.startswith("</function>") or (arguments and not rest) else None, at


def _json_at(text: str, at: int) -> tuple[object, int]:
    try:
        return json.JSONDecoder(strict=False).raw_decode(text, at)
    except (ValueError, RecursionError):
        return None, at


def _calls_in(value: object, tagged: bool) -> Iterator[ToolCall]:
    if isinstance(value, dict) and "tool_calls" in value:
        value = value["tool_calls"]
    for item in value if isinstance(value, list) else [value]:
        call = item["function"] if isinstance(item, dict) and isinstance(item.get("function"), dict) else item
        if not isinstance(call, dict) or not isinstance(name := call.get("name"), str):
            continue
        given = call.get("arguments", call.get("parameters"))
        if given is None and tagged:
            given = {key: call[key] for key in call if key not in _CALL_KEYS}
        arguments = bare_arguments(given) if isinstance(given, str) else given
        if isinstance(arguments, dict) and (tagged or call.keys() <= _CALL_KEYS):
            yield tool_call(None, name, arguments)


def _unreadable() -> ToolCall:
    return tool_call(None, UNREADABLE, {})
