"""Plugs tone, feelings, lessons and awareness into a turn. Neither hook calls a language model.

Imports are late, so that a turn which code answers loads little of the inner life.
"""

from collections.abc import Callable, Sequence
from functools import cache, partial

from nightdesk.desk import Desk
from nightdesk.models.protocol import Model
from nightdesk.privacy.labels import Labelled
from nightdesk.prompting.hooks import Afterword, Hooks, Influence, Moment, PromptLines


def inner_life(desk: Desk) -> Hooks:
    return Hooks(before_reply=partial(_before_reply, desk), after_reply=partial(_after_reply, desk))


def _before_reply(desk: Desk, moment: Moment) -> Influence:
    """A small model makes nothing of background, so it is told of itself only when the message asks.

    A job or a heartbeat gets only the mood and the standing lines.
    """
    from nightdesk.inner.answers import answer_about_itself
    from nightdesk.inner.awareness import prompt_lines as awareness
    from nightdesk.inner.feelings.feelings import mood
    from nightdesk.inner.likeness import comparer

    mind, classifier, compare = desk.mind, desk.classifier, comparer(desk.mind, lambda: desk.encoder)
    message_lines = _take_in_message(desk, moment) if moment.by_owner else None
    answer = answer_about_itself(mind, classifier, compare, moment.message.text) if moment.by_owner else []

    def lines_for(model: Model, in_cloud: bool, tools: Sequence[str]) -> PromptLines:
        standing = awareness.standing_lines(mind, classifier, model, tools) if model.capable else []
        if message_lines is None:
            return PromptLines(standing)
        news = awareness.announce_model(mind, model, in_cloud)
        return PromptLines(standing, [*(news if model.capable else []), *message_lines(model.capable), *answer])

    return Influence(mood(mind), lines_for, has_the_answer=bool(answer))


def _take_in_message(desk: Desk, moment: Moment) -> Callable[[bool], list[Labelled]]:
    """Records the message's tone and learns any waiting lesson. The result gives its lines for a capable model or not."""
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
    at_ease = tone.is_at_ease(mind, conversation.tone)
    trouble = troubles.raise_one(mind, _turn_key(moment)) if at_ease and follows_up else None
    edits = awareness.announce_edits(mind)

    @cache
    def lines(capable: bool) -> list[Labelled]:
        if capable:
            aside = trouble or (feelings.bring_up_memory(mind, classifier, conversation.pause) if at_ease else None)
            background = [*feelings.feeling_lines(mind, classifier), *([aside] if aside else []), *edits]
        else:
            background = awareness.morning_lines(mind, classifier, compare, message.text)
        return [
            *tone.advice_lines(mind, conversation.tone),
            *background,
            *lesson_lines(mind, classifier, compare, message.text, capable),
            *awareness.promise_lines(mind, classifier, compare, message.text),
        ]

    return lines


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
