"""The one path that every event takes: label, log, read the tone, recall, assemble, route, act, commit."""

from contextlib import nullcontext
from dataclasses import replace

from nightdesk.agenda.presence import TURN_LOCK
from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError
from nightdesk.inner.affect import cues as affect
from nightdesk.inner.identity import cues as identity
from nightdesk.memory import outcomes
from nightdesk.memory.dictation import subject_for
from nightdesk.memory.words import clip
from nightdesk.models.prompts import prompt
from nightdesk.privacy.labels import Labelled, derive, fixed
from nightdesk.prompting import wake
from nightdesk.prompting.focus import Focus
from nightdesk.prompting.prompt import Material
from nightdesk.prompting.recollection import recollect
from nightdesk.store.writing import Change
from nightdesk.tools.tool import Context, Listener, Topic
from nightdesk.turn.answering import answer
from nightdesk.turn.asking import Answer
from nightdesk.turn.closing import close
from nightdesk.turn.direct import handle_directly
from nightdesk.turn.event import WITHOUT_A_MODEL, Event, Outcome
from nightdesk.turn.intake import Intake, take_in

_NOBODY = Listener()


def take_turn(desk: Desk, event: Event, listener: Listener = _NOBODY, change: Change | None = None) -> Outcome:
    """One commit: its own, or the `change` of the job that it is part of."""
    if event.kind != "message":
        return _take(desk, event, Focus(), listener, change)
    # There is one conversation, whichever door it comes through. Jobs never hold this lock.
    with desk.mind.lock(TURN_LOCK):
        return _take(desk, event, Focus.resume(desk.mind, event.new), listener, change)


def _take(desk: Desk, event: Event, focus: Focus, listener: Listener, change: Change | None) -> Outcome:
    mind, by_owner = desk.mind, event.kind == "message"
    own = nullcontext(change) if change else mind.change(f"Run {event.name or event.kind}")
    with own as change, desk.recall.one_look():
        intake = take_in(desk, event, focus, change)
        context = Context(desk, change, intake.message, listener, by_owner, seen=list(intake.attached))
        context.view.read_the_web = any(exchange.read_outside for exchange in focus.exchanges)
        context.conversation.topic = Topic(*focus.topic) if focus.topic else None  # type: ignore[arg-type]
        context.last_reply = focus.exchanges[-1].reply if focus.exchanges else None
        greetings = _greet(context) if by_owner else []
        try:
            result: Answer | NightdeskError = _respond(context, event, intake, focus)
        except NightdeskError as error:
            result = error  # the owner's words are committed all the same
        if isinstance(result, Answer):
            close(context, event, focus, result, intake.typed)
    if isinstance(result, NightdeskError):
        raise result

    reply, notes = result.reply, context.doings.notes
    in_place_of_a_reply = notes if context.doings.waiting or not result.from_model else []
    if not reply.text and (said := [receipt.text for receipt in context.doings.receipts] or in_place_of_a_reply):
        reply = derive("\n".join(said), reply, *context.doings.receipts)
        notes = [note for note in notes if note not in said]
    return Outcome(
        reply,
        result.route,
        result.reason,
        tuple(dict.fromkeys(hit.entry for hit in context.view.hits)),
        notes,
        tuple(greetings),
        is_receipt=not result.reply.text,
    )


def _greet(context: Context) -> list[Labelled]:
    desk, message = context.desk, context.message
    context.change.subject = subject_for("Chat", message)
    outcomes.note_message(desk.strength, desk.mind, message.text)
    return wake.greetings(desk, message)


def _respond(context: Context, event: Event, intake: Intake, focus: Focus) -> Answer:
    desk, message = context.desk, context.message
    if intake.typed != message.text and context.by_owner:
        context.doings.notes.append("A password or key was masked in the log. To keep one, say: remember that ...")
    context.doings.notes += [f"Kept: {clip(attached.text, 160)}" for attached in intake.attached]
    if context.by_owner and (handled := handle_directly(context, intake, focus)) is not None:
        return Answer(derive(handled, message, *context.view.seen), "none", WITHOUT_A_MODEL)
    cues = [*intake.attached, *([fixed(prompt(__file__, "event"))] if event.kind == "system" else [])]
    if context.by_owner:
        cues += [
            *affect.cues(desk, message),
            *identity.cues(desk, message, opening=not focus.exchanges),
            *wake.cues(desk, message),
        ]
    material = Material(message, focus, recollect(desk, message, focus), cues, intake.images)
    return _with_afterword(context, answer(context, event, material, intake.force_cloud))


def _with_afterword(context: Context, result: Answer) -> Answer:
    if not context.by_owner or not (afterword := affect.afterword(context.desk, result.reply)):
        return result
    if result.from_model and context.listener.on_text:
        context.listener.on_text(f"\n\n{afterword.text}")
    return replace(result, reply=derive(f"{result.reply.text}\n\n{afterword.text}".strip(), result.reply, afterword))
