"""The bounded loop: ask the model, run the tools that it calls, ask again."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from nightdesk.agenda.when.questions import Unclear
from nightdesk.errors import NightdeskError
from nightdesk.models.fitting import fitted
from nightdesk.models.protocol import Message, Model, Reply, Request, ToolCall, estimate_tokens
from nightdesk.models.text_calls import UNREADABLE
from nightdesk.privacy.labels import Labelled, fixed, kept_private
from nightdesk.tools.groups import GROUP_TOOLS, fit_for_a_group
from nightdesk.tools.other_languages import with_chosen_time, with_english_time
from nightdesk.tools.tool import Context, NotApproved, NothingFits, Tool, WaitingCall, spelt

_MOST_CALLS_A_STEP = 5
_NOT_RUN = f"Not run: only {_MOST_CALLS_A_STEP} calls are run at once. Make this one again."


class PrivateResult(Exception):
    """A tool gave private text to a turn that was in the cloud."""


def _checked(tool: Tool, given: Mapping[str, Any]) -> dict[str, Any]:
    """Models give a number or a list where a text is wanted; those are taken as that text."""
    schema, arguments = tool.spec.parameters, {name: value for name, value in given.items() if value is not None}
    for name in schema.get("required", ()):
        if arguments.get(name) is None:
            raise NightdeskError(f"`{name}` is missing.")
    for name, value in arguments.items():
        wanted = schema.get("properties", {}).get(name, {})
        if wanted.get("type") != "string":
            continue
        parts = value if isinstance(value, list) else [value]
        if not all(type(part) in (str, int, float) for part in parts):
            raise NightdeskError(f"`{name}` must be a string.")
        arguments[name] = "\n".join(map(str, parts))
        if arguments[name] not in wanted.get("enum", [arguments[name]]):
            raise NightdeskError(f"`{name}` must be one of: {', '.join(wanted['enum'])}.")
    return arguments


def call_tool(context: Context, tool: Tool, given: Mapping[str, Any]) -> Labelled:
    """Checks the arguments, gets any approval that is needed, and runs the tool. Raises what the tool raises."""
    if context.group and tool.spec.name not in GROUP_TOOLS:
        raise NothingFits("I cannot do that in a group.")
    arguments = with_english_time(context, tool.spec.name, _checked(tool, given))
    context.listener.stop_token.check()
    try:
        if tool.effect != "reads" and context.needs_approval:
            words = tool.in_words(arguments) if tool.in_words else f"{tool.spec.description}\n{spelt(arguments)}"
            context.require_approval("do this after reading outside text", words)
        result = tool.run(*with_chosen_time(context, arguments))
    except NotApproved as refusal:
        if refusal.waits_as:
            context.doings.waiting.append(WaitingCall(tool.spec.name, _as_text(context, arguments), refusal.waits_as))
        raise
    except Unclear as question:
        if question.options:
            options, chosen = tuple(question.options), tuple(context.chosen)
            context.doings.waiting.append(
                WaitingCall(tool.spec.name, _as_text(context, arguments), "", options, chosen)
            )
        raise
    context.doings.tried.append((tool.spec.name, True))
    context.doings.acted += [tool.spec.name] if tool.acts or tool.effect == "changes" else []
    return result


def _as_text(context: Context, arguments: Mapping[str, Any]) -> Labelled:
    return context.derived(json.dumps(arguments, ensure_ascii=False))


def _run(context: Context, tools: Sequence[Tool], call: ToolCall) -> Labelled:
    tool = next((tool for tool in tools if tool.spec.name == call.name), None)
    if call.name == UNREADABLE:
        return fixed("That call was not valid JSON. Make it again.")
    if tool is None:
        return fixed(f"There is no such tool. You have: {', '.join(tool.spec.name for tool in tools)}.")
    try:
        return call_tool(context, tool, call.arguments)
    except (NightdeskError, OSError) as error:
        context.doings.tried += [] if isinstance(error, NotApproved) else [(tool.spec.name, False)]
        return labelled_error(context, error, "Failed: ")


def labelled_error(context: Context, error: Exception, lead: str = "") -> Labelled:
    """An error may quote a file or a setting, and a question quotes the things to choose from."""
    error = fit_for_a_group(error) if context.group else error
    told = context.derived(f"{lead}{error}")
    quotes_others = isinstance(error, Unclear) and error.options and not context.group
    return kept_private(told, quotes_others or context.desk.classifier.certain(str(error)))


def run_loop(context: Context, model: Model, request: Request, tools: Sequence[Tool], in_cloud: bool) -> Reply:
    """The last reply. If it still asks for tools, the steps ran out.

    For a small model the receipt of an action ends the turn: a second call would be slow, and could only garble it.
    """
    limits = context.desk.mind.settings.tools
    deadline = context.desk.mind.clock.now().timestamp() + limits.turn_seconds
    reply = model.complete(request, context.listener.on_text)
    for _ in range(limits.steps):
        if reply.stop != "tools" or context.desk.mind.clock.now().timestamp() > deadline:
            break
        messages, calls = [*request.messages, reply.message], reply.message.tool_calls
        settled = len(context.doings.receipts) + len(context.doings.waiting)
        for number, call in enumerate(calls):
            result = _run(context, tools, call) if number < _MOST_CALLS_A_STEP else fixed(_NOT_RUN)
            context.view.seen.append(result)
            context.view.results.append(result)
            if in_cloud and context.desk.gate.objection(result):
                raise PrivateResult
            used = sum(estimate_tokens(f"{message.content.text}{message.tool_calls}") for message in messages)
            room = model.context_tokens - request.max_tokens - used - estimate_tokens(str(request.tools))
            messages.append(Message("tool", fitted(result, max(50, min(room * 3 // 4, 4000))), answers=call))
        if (
            not model.capable
            and context.in_chat
            and len(context.doings.receipts) + len(context.doings.waiting) - settled >= len(calls)
        ):
            return Reply(Message("assistant", fixed("")))
        request = replace(request, messages=tuple(messages), must_call=False)
        reply = model.complete(request, context.listener.on_text)
    return reply
