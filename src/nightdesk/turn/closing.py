"""The last step of a turn: the reply is logged, and the scratchpad, the conversation and the bulletin catch up."""

from collections.abc import Sequence
from dataclasses import replace

from nightdesk.conversations.audience import with_speaker
from nightdesk.conversations.focus import Exchange
from nightdesk.language.text import clip
from nightdesk.memory import outcomes
from nightdesk.memory.logs import log
from nightdesk.privacy.labels import Labelled, Origin, derive, fixed
from nightdesk.privacy.secrets import mask
from nightdesk.prompting import scratchpad
from nightdesk.prompting.hooks import Hooks, Moment
from nightdesk.store.records import ASSISTANT, PROGRAM
from nightdesk.tools.tool import TOOL_FOR, Context
from nightdesk.turn.event import WITHOUT_A_MODEL, Answer, Event, Outcome
from nightdesk.turn.intake import Intake

# With no model there is no context size to fold to.
_MOST_KEPT_TOKENS = 8000


def close(context: Context, event: Event, intake: Intake, answer: Answer, hooks: Hooks) -> Answer:
    """Gives the answer with whatever the hook has added to it."""
    desk, change, doings = context.desk, context.change, context.doings
    if not intake.is_logged:
        return answer
    refs = [hit.entry.ref for hit in context.view.hits] if answer.from_model else []
    if context.by_owner:
        moment = Moment(context.message, context.conversation, change, True)
        afterword = hooks.after_reply(moment, answer.reply if answer.is_models_own else None, doings.tried)
        if afterword.text:
            if answer.is_models_own:
                context.listener.hear(f"\n\n{afterword.text.text}")
            text = f"{answer.reply.text}\n\n{afterword.text.text}".strip()
            answer = replace(answer, reply=derive(text, answer.reply, afterword.text))
        change.note(f"Route: {answer.route} ({answer.reason})")
        scratchpad.show_present(change, _present(context, answer, afterword.scratchpad))
        task_done = bool(doings.tried) and doings.tried[-1][1]
        change.after(lambda: outcomes.note_reply(desk.strength, context.conversation.last_reply, refs, task_done))
    elif event.kind != "heartbeat":
        change.after(lambda: desk.strength.used(refs))
    reply = answer.reply if event.kind == "heartbeat" else _log_reply(context, answer, intake.typed)
    if event.kind == "message":
        change.after(lambda: _keep_in_focus(context, event, answer, reply))
    if context.view.results and not context.group:
        change.after(lambda: _post_actions(context, event))
    return answer


def outcome_of(context: Context, answer: Answer, greetings: Sequence[Labelled]) -> Outcome:
    """Call it once the turn is committed. Where there is no reply, the receipts or the notes stand for one."""
    reply, doings = answer.reply, context.doings
    notes = doings.notes
    in_place_of_a_reply = notes if doings.waiting or not answer.from_model else []
    if not reply.text and (said := [receipt.text for receipt in doings.receipts] or in_place_of_a_reply):
        reply = derive("\n".join(said), reply, *doings.receipts)
        notes = [note for note in notes if note not in said]
    return Outcome(
        reply,
        answer.route,
        answer.reason,
        tuple(dict.fromkeys(hit.entry for hit in context.view.hits)),
        notes,
        tuple(greetings),
        is_receipt=not answer.is_models_own,
        conversation=context.conversation.id,
        notes_label=derive("", context.derived(""), *doings.receipts),
        approval=doings.waiting[0].approval if len(doings.waiting) == 1 else "",
        changed=bool(doings.receipts),
    )


def _log_reply(context: Context, answer: Answer, typed: str) -> Labelled:
    """The model's words go under the assistant's name, and all that code wrote under the program's."""
    conversation, doings = context.conversation, context.doings
    reply = replace(answer.reply, text=mask(answer.reply.text, seen_in=typed))
    if context.group:  # it may repeat a guest, and the owner's turns can recall it
        reply = replace(reply, origin=Origin.OUTSIDE)
    about = {"chat": conversation.id, "route": answer.route, "outside": "read" if context.has_read_outside else None}
    about["why"] = None if answer.reason == WITHOUT_A_MODEL else clip(answer.reason, 120).replace(" ", "_")
    about = about if conversation.id else {}
    if answer.is_models_own:
        # A reply's first source is its own log line.
        reply = replace(reply, sources=(log(context.change, ASSISTANT, reply, meta=about), *reply.sources))
    by_code = [*[reply] * (not answer.is_models_own), *doings.receipts, *map(context.derived, doings.notes)]
    if conversation.id and (by_code := [part for part in by_code if part.text]):
        shown = derive(mask("\n".join(part.text for part in by_code), seen_in=typed), context.message, *by_code)
        log(context.change, PROGRAM, shown, meta={"chat": conversation.id} if answer.is_models_own else about)
    return reply


def _present(context: Context, answer: Answer, more: Sequence[Labelled]) -> list[Labelled]:
    message, focus = context.message, context.conversation.focus
    turn = len(focus.exchanges) + len(focus.summary) + 1
    return [
        fixed(f"Time: {context.change.clock.now():%A %Y-%m-%d %H:%M %Z}"),
        derive(f"Context: turn {turn}, about “{clip(message.text, 100)}”", message),
        fixed(f"Route: {answer.route} ({answer.reason})"),
        *more,
        *(derive(f"In mind, {hit.entry.place}: {clip(hit.entry.text, 100)}", hit.text) for hit in context.view.hits),
    ]


def _keep_in_focus(context: Context, event: Event, answer: Answer, reply: Labelled) -> None:
    conversation, doings = context.conversation, context.doings
    reply = replace(reply, text=reply.text or ("" if doings.notes else "(no reply)"))
    tools = tuple(doings.acted)
    if doings.receipts and not tools and conversation.topic:  # a pattern did it
        tools = (TOOL_FOR[conversation.topic.kind],)
    said = with_speaker(event.speaker, context.message) if context.group else context.message
    conversation.focus.exchanges.append(
        Exchange(said, answer.context_lines, reply, context.has_read_outside, tuple(doings.receipts), tools)
    )
    conversation.focus.fold_to(_MOST_KEPT_TOKENS, conversation.is_owners)
    # With two questions open, a "yes" would not say which it answers.
    conversation.waiting = doings.waiting[0] if len(doings.waiting) == 1 else None
    conversation.note_turn(context.desk.mind)


def _post_actions(context: Context, event: Event) -> None:
    if context.doings.notes:
        context.desk.bulletin.post(event.name or "chat", context.derived(clip(" ".join(context.doings.notes), 200)))
