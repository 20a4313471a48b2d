"""Requests that code handles itself, so that they work with a weak model or none."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from nightdesk.errands.choice import likely_errands
from nightdesk.errands.dispatch import asks_about_their_life
from nightdesk.forget.in_chat import forget_in_chat
from nightdesk.language.courtesy import POLITE
from nightdesk.language.text import clip
from nightdesk.privacy.labels import derive
from nightdesk.tools import calendar, desktop, list_requests, reminders
from nightdesk.tools.memory import keep
from nightdesk.tools.other_languages import spoken_language
from nightdesk.tools.tool import Context
from nightdesk.turn.event import Answer
from nightdesk.turn.intake import Intake
from nightdesk.turn.switching import switch_in_chat
from nightdesk.turn.waiting import complete_waiting_call

_REMEMBER = re.compile(
    rf"{POLITE}(?:(?:remember|keep in mind|bear in mind|(?:don['’]?t|do not|never) forget)(?: (?:that|this)\b)?|(?:make a )?note that)"
    r"(?:[\s:,-]+(?P<fact>.+?))??(?:,? please)?(?P<end>[\s.!?]*)",
    re.I | re.S,
)
_NOT_A_FACT = re.compile(
    r"(?:when|what|who|where|why|how|which|whether|if|to|the time|time (?:when|we|i))\b|(?:me|it)$", re.I
)


def _remember(context: Context, intake: Intake) -> str | None:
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
    elif (last := context.conversation.last_exchange) and not _is_a_question(context, last.said.text):
        fact_said = last.said
    elif last and last.reply.text and not context.has_read_outside:
        fact_said = derive(last.reply.text, last.reply, context.message)  # the answer is what is worth keeping
    else:
        return "Remember what? Say: remember that ..."
    keep(context, fact_said, public=intake.released)
    return ""


def _is_a_question(context: Context, text: str) -> bool:
    return text.endswith("?") or asks_about_their_life(likely_errands(context.desk.encoder, text))


def _forget(context: Context, intake: Intake) -> str | None:
    return None if intake.is_logged else forget_in_chat(context.desk, context.message.text, context.listener.asker)


def tell_of_intake(context: Context, intake: Intake) -> None:
    if not context.in_chat:
        return
    if context.by_owner and intake.is_logged and intake.typed != context.message.text:
        context.doings.notes.append("A password or key was masked in the log. To keep one, say: remember that ...")
    context.doings.notes += [f"Kept: {clip(attached.text, 160)}" for attached in intake.attached]


def answer_by_pattern(context: Context, intake: Intake) -> Answer | None:
    """None if this is one for a model. Each pattern gives the reply, or "" where the receipts say it all."""
    if not context.in_chat:
        return None
    # These would read the digits of a time in another language, and miss the words around them.
    reads_times = context.conversation.open_question or not spoken_language(context)
    patterns: tuple[Callable[[Context], str | None], ...] = (
        partial(_forget, intake=intake),
        lambda context: switch_in_chat(context, intake.switch) if intake.switch else None,
        complete_waiting_call,
        *([calendar.handle] if reads_times else []),
        list_requests.handle,
        *([reminders.handle] if reads_times else []),
        partial(_remember, intake=intake),
        desktop.handle,
    )
    if context.group:
        patterns = (complete_waiting_call, list_requests.handle, *([reminders.handle] if reads_times else []))
    reply = next((reply for pattern in patterns if (reply := pattern(context)) is not None), None)
    return None if reply is None else Answer(derive(reply, context.message, *context.view.seen))
