"""Requests that code handles itself, so that they work with a weak model or none."""

import re
from dataclasses import replace

from nightdesk.prompting.focus import Focus
from nightdesk.tools import calendar, desktop, list_requests, reminders
from nightdesk.tools.memory import keep
from nightdesk.tools.tool import Context, WaitingCall
from nightdesk.turn.intake import Intake
from nightdesk.turn.waiting import complete

_POLITE = r"(?:(?:ok(?:ay)?|oh|and|also|hey|btw|please|pls)\W+)*(?P<asking>(?:can|could|would|will) you (?:please )?)?"
_REMEMBER = re.compile(
    rf"{_POLITE}(?:(?:remember|keep in mind|bear in mind|(?:don['’]?t|do not|never) forget)(?: (?:that|this)\b)?|(?:make a )?note that)"
    r"(?:[\s:,-]+(?P<fact>.+?))??(?:,? please)?(?P<end>[\s.!?]*)",
    re.I | re.S,
)
_NOT_A_FACT = re.compile(
    r"(?:when|what|who|where|why|how|which|whether|if|to|the time|time (?:when|we|i))\b|(?:me|it)$", re.I
)


def _remember(context: Context, intake: Intake, focus: Focus) -> str | None:
    asked = _REMEMBER.fullmatch(context.message.text) if len(context.message.text) < 5000 else None
    if not asked or ("?" in asked["end"] and not asked["asking"]):
        return None
    if fact := asked["fact"]:
        if _NOT_A_FACT.match(fact) and not re.search(r"(?:that|[:,])\s*$", context.message.text[: asked.start("fact")]):
            return None
        fact_said = replace(
            context.message,
            text=fact[0].upper() + fact[1:] if fact.split()[0].isalpha() and fact.split()[0].islower() else fact,
        )
    elif intake.attached:
        return ""  # attaching has kept it
    elif focus.exchanges:
        fact_said = focus.exchanges[-1].said
    else:
        return "Remember what? Say: remember that ..."
    keep(context, fact_said, public=intake.released)
    return ""


def handle_directly(context: Context, intake: Intake, focus: Focus) -> str | None:
    """The reply, or None if this is one for a model. An empty reply means that the turn's notes say it all."""
    for saved in focus.waiting:
        if (reply := complete(context, WaitingCall.from_json(saved))) is not None:
            return reply
    if (reply := calendar.handle(context)) is not None:
        return reply
    if (reply := list_requests.handle(context)) is not None:
        return reply
    if (reply := reminders.handle(context)) is not None:
        return reply
    if (reply := _remember(context, intake, focus)) is not None:
        return reply
    return desktop.handle(context)
