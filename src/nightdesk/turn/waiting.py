"""Completes the call that waited for the owner's "yes", or for their choice among options."""

import json
import re
from contextlib import suppress
from dataclasses import replace

from nightdesk.errors import NightdeskError, UsageError
from nightdesk.privacy.labels import for_the_phone
from nightdesk.tools.tool import Context, NotApproved, WaitingCall

_UNSEEN = "That request is private and was not shown on your phone, so I have not done it. Ask again at your computer."
_YES = re.compile(r"(?:(?:yes|yeah|yep|y|ok(?:ay)?|sure|please|go ahead|do it|once)[ ,.!]*)+", re.I)
_NO = re.compile(r"(?:(?:no|nope|n|don['’]?t|do not|cancel)[ ,.!]*)+(?:thanks[ .!]*)?", re.I)


def complete_waiting_call(context: Context) -> str | None:
    """The reply, or None if the message is no answer."""
    if not (call := context.conversation.waiting):
        return None
    from nightdesk.agenda.when.replies import picked_option

    said = context.message.text[:200]
    if call.approval and ((agrees := _YES.fullmatch(said)) or _NO.fullmatch(said)):
        if agrees and context.view.discreet and context.desk.gate.objection(for_the_phone(call.arguments)):
            return _UNSEEN
        with suppress(UsageError):  # It may have been answered from the inbox meanwhile.
            context.desk.approvals.answer(call.approval, "once" if agrees else "no")
        return _run(context, call) if agrees else "All right, I have not done it."
    if call.options and (picked := picked_option(said, call.options)) is not None:
        # It got as far as asking, so it had any approval that it needed.
        return _run(replace(context, chosen=[*call.chosen, picked], on_owners_word=True), call)
    return None


def _run(context: Context, call: WaitingCall) -> str:
    from nightdesk.tools.catalogue import named_tools
    from nightdesk.tools.loop import call_tool, labelled_error

    context.view.seen.append(call.arguments)
    try:
        result = call_tool(context, named_tools(context.desk, [call.tool])[0], json.loads(call.arguments.text))
    except NotApproved:
        return ""
    except NightdeskError as error:
        result = labelled_error(context, error)
    context.view.seen.append(result)
    return "" if result in context.doings.receipts else result.text
