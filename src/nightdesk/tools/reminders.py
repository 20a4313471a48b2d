"""Reminders in chat, and a model's tools for them. The parser is imported only for a message that may need it."""

import re
from collections.abc import Mapping
from typing import Any

from nightdesk.privacy.labels import Labelled
from nightdesk.tools.tool import Context, Tool, text_spec

_MAY_BE_ONE = re.compile(
    r"remind|routine|snooze|nudge|alarm|timer|let me (?:forget|know)"
    r"|\b(?:ping|alert|notify|wake|buzz|prod|poke|tell|give|send|show|read|brief) (?:me|us)\b"
    r"|\b(?:move|push|bring|shift|change|reschedule|postpone|delay|cancel|(?:un)?pause|resume|summari[sz]e|make (?:it|that)|back on|stop)\b",
    re.I,
)


def handle(context: Context) -> str | None:
    """The reply, or None if the message is not plainly about a reminder. It is empty if the receipts say it all."""
    last, topic = context.conversation.last_exchange, context.conversation.topic
    just_changed = bool(last and last.receipts and topic and topic.kind == "reminder")
    if not (just_changed or _MAY_BE_ONE.search(context.message.text) or context.conversation.open_question):
        return None
    from nightdesk.tools.reminder_requests import reply_to

    return reply_to(context, just_changed)


def _remind(context: Context, arguments: Mapping[str, Any]) -> Labelled:
    from nightdesk.tools.reminder_actions import set_reminder

    return set_reminder(context, arguments["when"], arguments["task"])


def _routine(context: Context, arguments: Mapping[str, Any]) -> Labelled:
    from nightdesk.tools.reminder_actions import set_routine

    return set_routine(context, arguments["when"], arguments["request"])


def _list(context: Context, arguments: Mapping[str, Any]) -> Labelled:
    from nightdesk.tools.reminder_actions import listing

    return listing(context)


def _edit(context: Context, arguments: Mapping[str, Any]) -> Labelled:
    from nightdesk.tools.reminder_actions import edit

    return edit(context, arguments["action"], arguments["which"], arguments.get("when", ""))


def _edit_in_words(call: Mapping[str, Any]) -> str:
    when = f"{' to' if call['action'] == 'move' else ','} {call['when']}" if call.get("when") else ""
    return f"{call['action']} the reminder “{call['which']}”" + when


REMIND = Tool(
    text_spec("remind", "Set a reminder.", when="in the owner's words", task=""),
    _remind,
    effect="changes",
    in_words=lambda call: f"set a reminder, {call['when']}: “{call['task']}”",
)
ROUTINE = Tool(
    text_spec("routine", "Answer a request later or regularly, such as a daily summary.", when="", request=""),
    _routine,
    effect="changes",
    in_words=lambda call: f"set a routine, {call['when']}: “{call['request']}”",
)
LIST = Tool(text_spec("reminders", "List reminders and routines."), _list)
EDIT = Tool(
    text_spec(
        "edit_reminder",
        "Change a reminder or routine.",
        action=("move", "pause", "resume", "cancel"),
        which="its words",
        when="new time, or days to skip?",
    ),
    _edit,
    effect="changes",
    in_words=_edit_in_words,
)
