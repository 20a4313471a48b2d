"""The last step of a turn: the reply is logged, and the scratchpad, the focus and the bulletin catch up."""

from dataclasses import replace

from nightdesk.inner.affect.cues import tone_line
from nightdesk.inner.identity.how_tos import keep_detour
from nightdesk.memory import outcomes
from nightdesk.memory.logs import ASSISTANT, log
from nightdesk.memory.words import clip
from nightdesk.privacy.labels import Labelled, derive, fixed
from nightdesk.privacy.secrets import mask
from nightdesk.prompting import scratchpad
from nightdesk.prompting.focus import Exchange, Focus
from nightdesk.tools.tool import TOOL_FOR, Context
from nightdesk.turn.asking import Answer
from nightdesk.turn.event import Event

# With no model there is no context size to fold to.
_MOST_KEPT_TOKENS = 8000


def close(context: Context, event: Event, focus: Focus, answer: Answer, typed: str) -> None:
    desk, change, reply = (
        context.desk,
        context.change,
        replace(answer.reply, text=mask(answer.reply.text, seen_in=typed)),
    )
    # A reply's first source is its own log line, if it has one.
    if answer.from_model and reply.text and event.kind != "heartbeat":
        reply = replace(reply, sources=(log(change, ASSISTANT, reply), *reply.sources))
    refs = [hit.entry.ref for hit in context.view.hits] if answer.from_model else []
    if context.by_owner:
        change.note(f"Route: {answer.route} ({answer.reason})")
        keep_detour(desk, change, context.message, context.doings.tried)
        scratchpad.show_present(change, _present(context, focus, answer))
        change.after(lambda: _keep_in_focus(context, focus, answer, reply))
        change.after(
            lambda: outcomes.note_reply(
                desk.strength, desk.mind, refs, task_done=bool(context.doings.tried) and context.doings.tried[-1][1]
            )
        )
    elif event.kind != "heartbeat":
        change.after(lambda: desk.strength.used(refs))
    if context.view.results:
        change.after(lambda: _post_actions(context, event))


def _present(context: Context, focus: Focus, answer: Answer) -> list[Labelled]:
    message = context.message
    lines = [
        fixed(f"Time: {context.change.clock.now():%A %Y-%m-%d %H:%M %Z}"),
        derive(
            f"Context: turn {len(focus.exchanges) + len(focus.summary) + 1}, about “{clip(message.text, 100)}”", message
        ),
        fixed(f"Route: {answer.route} ({answer.reason})"),
        *([fixed(f"Tone: {tone}")] if (tone := tone_line(context.desk)) else []),
    ]
    return lines + [
        derive(f"In mind, {hit.entry.place}: {clip(hit.entry.text, 100)}", hit.text) for hit in context.view.hits
    ]


def _keep_in_focus(context: Context, focus: Focus, answer: Answer, reply: Labelled) -> None:
    said = replace(reply, text=reply.text or ("" if context.doings.notes else "(no reply)"))
    receipts, tools = tuple(context.doings.receipts), tuple(context.doings.acted)
    if receipts and not tools and context.conversation.topic:  # a pattern did it
        tools = (TOOL_FOR[context.conversation.topic.kind],)
    focus.exchanges.append(
        Exchange(context.message, answer.context_lines, said, context.has_read_outside, receipts, tools)
    )
    focus.topic = (
        [context.conversation.topic.kind, context.conversation.topic.name] if context.conversation.topic else []
    )
    # With two questions open, a "yes" would not say which it answers.
    focus.waiting = [call.to_json() for call in context.doings.waiting] if len(context.doings.waiting) == 1 else []
    focus.fold_to(_MOST_KEPT_TOKENS)
    focus.save(context.desk.mind)


def _post_actions(context: Context, event: Event) -> None:
    if context.doings.notes:
        context.desk.bulletin.post(event.name or "chat", context.derived(clip(" ".join(context.doings.notes), 200)))
