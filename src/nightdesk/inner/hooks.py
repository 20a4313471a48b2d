"""Plugs tone, feelings, lessons and awareness into a turn. Neither hook calls a language model.

Imports are late, so that a turn which code answers loads little of the inner life.
"""

from collections.abc import Sequence
from functools import partial

from nightdesk.desk import Desk
from nightdesk.models.protocol import Model
from nightdesk.privacy.labels import Labelled
from nightdesk.prompting.hooks import Afterword, Hooks, Influence, Moment, PromptLines


def inner_life(desk: Desk) -> Hooks:
    return Hooks(before_reply=partial(_before_reply, desk), after_reply=partial(_after_reply, desk))


def _before_reply(desk: Desk, moment: Moment) -> Influence:
    """A job or a heartbeat gets only the mood and the standing lines."""
    from nightdesk.inner.awareness import prompt_lines as awareness
    from nightdesk.inner.feelings.feelings import mood

    mind = desk.mind
    context_lines = _take_in_message(desk, moment) if moment.by_owner else []

    def lines_for(model: Model, in_cloud: bool, tools: Sequence[str]) -> PromptLines:
        news = awareness.announce_model(mind, model, in_cloud) if moment.by_owner else []
        return PromptLines(awareness.standing_lines(mind, desk.classifier, model, tools), [*news, *context_lines])

    return Influence(mood(mind), lines_for)


def _take_in_message(desk: Desk, moment: Moment) -> list[Labelled]:
    """Records the tone of the owner's message, learns any waiting lesson, and returns the lines to go with it."""
    from nightdesk.inner.awareness import prompt_lines as awareness
    from nightdesk.inner.feelings import prompt_lines as feelings
    from nightdesk.inner.lessons.prompt_lines import lesson_lines
    from nightdesk.inner.likeness import comparer
    from nightdesk.inner.reflection import learn_from_earlier_conversations
    from nightdesk.inner.tone import prompt_lines as tone
    from nightdesk.inner.tone import troubles, window

    mind, classifier, message, conversation = desk.mind, desk.classifier, moment.message, moment.conversation
    settings, compare = mind.settings.inner, comparer(mind, lambda: desk.encoder)
    follows_up = settings.tone and settings.follow_up
    learn_from_earlier_conversations(desk, conversation, message.text)
    if settings.tone:
        own = window.observe(mind, desk.encoder, conversation.tone, message.text)
        if follows_up:
            troubles.track(mind, message, own)
    aside = None
    if tone.is_at_ease(mind, conversation.tone):
        aside = troubles.raise_one(mind, _turn_key(moment)) if follows_up else None
        aside = aside or feelings.bring_up_memory(mind, classifier, conversation.pause)
    return [
        *tone.advice_lines(mind, conversation.tone),
        *feelings.feeling_lines(mind, classifier),
        *([aside] if aside else []),
        *lesson_lines(mind, classifier, compare, message.text),
        *awareness.promise_lines(mind, classifier, compare, message.text),
        *awareness.announce_edits(mind),
    ]


def _after_reply(desk: Desk, moment: Moment, reply: Labelled | None, tried: Sequence[tuple[str, bool]]) -> Afterword:
    if not moment.by_owner:
        return Afterword()
    from nightdesk.inner.tone import troubles
    from nightdesk.inner.tone.prompt_lines import scratchpad_lines

    mind = desk.mind
    if tried and mind.settings.inner.lessons:
        from nightdesk.inner.lessons.how_tos import keep_detour
        from nightdesk.inner.likeness import comparer

        keep_detour(moment.change, comparer(mind, lambda: desk.encoder), moment.message, tried)
    question = troubles.close_raised(mind, _turn_key(moment), reply.text if reply else "")
    return Afterword(question, scratchpad_lines(mind, moment.conversation.tone))


def _turn_key(moment: Moment) -> str:
    """Tells this turn from one that failed, or that runs beside it."""
    return " ".join([moment.conversation.id, *moment.message.sources[:1]])
