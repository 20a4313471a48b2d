"""The desktop, from chat: a tool for the model, and code for requests that plainly ask for it."""

import re
from collections.abc import Mapping
from importlib.util import find_spec
from typing import Any

from nightdesk.errors import NightdeskError
from nightdesk.language.courtesy import CAN_YOU, OPENER
from nightdesk.privacy.labels import Labelled
from nightdesk.tools.tool import Context, Tool, text_spec

_OPENING = rf"(?:(?:{OPENER}|{CAN_YOU}|now)[, ]+)*"
_PLACE = r"on (?:my|the) (?:desktop|screen)"
_VERB = r"(?:open|close|click|type|write|press|fill|drag|scroll|select|save|go to|tick|choose)\b"
_PLAIN = re.compile(
    rf"{_OPENING}(?:"
    rf"{_PLACE}[,:] *{_OPENING}{_VERB}"
    rf"|{_VERB}.*\b{_PLACE}[.!?]?$"
    r"|use (?:my|the) (?:desktop|mouse)(?: and keyboard)? to "
    r"|(?:double[- ]|right[- ])?click (?:on |the |[\"“])"
    r"|fill (?:in|out) (?:the|this|that) (?:\w+ )?(?:form|field)s?\b[^:]*$"
    r")",
    re.I,
)


def handle(context: Context) -> str | None:
    """None if the message is not plainly a request to work the desktop."""
    text = context.message.text.strip()
    if not context.by_owner or "\n" in text or not _PLAIN.match(text):
        return None
    try:
        return _perform(context, context.message).text
    except NightdeskError as error:
        return str(error)


def _run(context: Context, arguments: Mapping[str, Any]) -> Labelled:
    if not (task := str(arguments.get("task") or "").strip()):
        raise NightdeskError("Say what to do on the desktop.")
    return _perform(context, context.derived(task))


def _perform(context: Context, task: Labelled) -> Labelled:
    from nightdesk.body.loop import Options, perform

    result = perform(context.desk, context.change, task, context.listener.asker, Options())
    context.view.seen.append(result.summary)
    if result.trace:
        context.doings.notes.append(f"Trace: {result.trace}")
    return result.summary


def _has_a_desktop(_: object) -> bool:
    from nightdesk.body.display import display_problem

    return not display_problem() and find_spec("pyautogui") is not None


TOOL = Tool(
    text_spec("desktop", "Do a task on the owner's screen with mouse and keyboard.", task="what to achieve"),
    _run,
    acts=True,
    available=_has_a_desktop,
)
