"""A message that holds more than one errand. Patterns and small models each do one, so it is cut up for them."""

import re
from collections.abc import Callable
from dataclasses import replace

from nightdesk.embedding.encoder import Encoder
from nightdesk.errands.choice import TAKE_AWAY, likely_errands
from nightdesk.errands.dispatch import run_errand
from nightdesk.errors import NightdeskError
from nightdesk.language.follow_ups import points_back
from nightdesk.language.languages import ENGLISH
from nightdesk.language.words import bare_words
from nightdesk.privacy.labels import Labelled, derive
from nightdesk.tools.tool import Context
from nightdesk.turn.asking import errand_reply
from nightdesk.turn.direct import answer_by_pattern
from nightdesk.turn.event import Answer
from nightdesk.turn.intake import Intake

_LONGEST = 400
_JOINT = re.compile(r"((?:[.,;!?] +| +(?=(?:and|then|also) ))(?:(?:oh|and|then|also),? +)*)", re.I)
_SURE = 0.6


def errands_in(text: str, load_encoder: Callable[[], Encoder | None]) -> list[str]:
    """It is cut only between clauses that each say where they belong, so "milk and eggs" stays whole."""
    if len(text) > _LONGEST or "\n" in text:
        return [text]
    pieces, parts, start = _JOINT.split(text), [], 0
    for at in range(1, len(pieces), 2):
        before, after = "".join(pieces[start:at]), "".join(pieces[at + 1 :])
        if _place(before) and _place(after) and _is_another_errand(before, after, load_encoder):
            parts.append(before)
            start = at + 1
    return [*parts, "".join(pieces[start:])]


def _place(text: str) -> str | None:
    return next((word for word in bare_words(text) if word in ENGLISH.words("places_of_errands")), None)


def _is_another_errand(before: str, after: str, load_encoder: Callable[[], Encoder | None]) -> bool:
    opening, clause = bare_words(after)[0], _JOINT.split(after)[0]
    if opening not in ENGLISH.words("asking_openers", "errand_openers") or points_back(clause):
        return False
    likely = likely_errands(load_encoder(), after)
    # "Remind me to ring the school and take Mia off the list" is one task.
    barred = ("talk", "unable", *(TAKE_AWAY if _place(before) == "remind" else ()))
    return sum(chance for name, chance in likely.items() if name not in barred) >= _SURE


def answer_in_parts(context: Context, intake: Intake, whole: Callable[[], Answer]) -> Answer | None:
    """None if it is one errand, or none. A capable model is given the `whole` message."""
    desk, message = context.desk, context.message
    if not (context.by_owner and intake.is_logged) or intake.switch or intake.attached:
        return None
    if len(parts := errands_in(message.text, lambda: desk.encoder)) < 2:
        return None
    if desk.mind.settings.cloud.mode == "prefer" or ((model := desk.models.local()) and model.capable):
        return whole()
    replies, is_asking = [], False
    for part in parts:
        own = replace(context, message=replace(message, text=part))
        # While a question is open, the next part would be read as its answer.
        reply = None if is_asking else _reply_to(own, intake)
        replies.append(reply or derive(f"I have not seen to “{part}”. Please send that by itself.", message))
        is_asking = bool(context.conversation.open_question or context.doings.waiting)
    reply = derive("\n".join(reply.text for reply in replies if reply.text), message, *replies)
    return Answer(reply, "local", "several errands in one message") if context.doings.tried and model else Answer(reply)


def _reply_to(context: Context, intake: Intake) -> Labelled | None:
    desk = context.desk
    try:
        if answer := answer_by_pattern(context, intake):
            return answer.reply
        found = run_errand(context, desk.models.local(), likely_errands(desk.encoder, context.message.text))
    except NightdeskError as error:  # the receipts of the other parts must still be shown
        return context.derived(str(error))
    return errand_reply(context, found) if isinstance(found, Labelled) else None
