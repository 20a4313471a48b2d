"""What the assistant has become, as it joins a prompt. Nothing here calls a language model."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from nightdesk.inner.affect.corrections import corrects
from nightdesk.inner.affect.fields import days_since
from nightdesk.inner.affect.pauses import CONVERSATION_GAP, end_pause
from nightdesk.inner.affect.reactions import says_solved
from nightdesk.inner.identity import awareness, dispositions, how_tos, record, slot
from nightdesk.inner.identity.places import TOMORROW
from nightdesk.inner.identity.reflection import settle
from nightdesk.memory.words import clip
from nightdesk.models.protocol import Model
from nightdesk.privacy.labels import Labelled, derive, fixed
from nightdesk.store.documents import Entry

if TYPE_CHECKING:
    from nightdesk.desk import Desk

_NOTE_LASTS_DAYS = 1.5


def cues(desk: "Desk", message: Labelled, opening: bool = False) -> list[Labelled]:
    """Lessons, a how-to and a promise that fit the message, and news of an edit to the assistant's own files."""
    mind, settings, found = desk.mind, desk.mind.settings.inner, []
    _catch_up(desk, message, opening)
    if settings.lessons:
        found += [derive(d.cue, desk.classifier.label_entry(d.entry)) for d in dispositions.fitting(mind, message.text)]
        if how_to := how_tos.fitting(mind, message.text):
            found.append(_shown(desk, "From your how-tos: ", how_to, 360))
    if settings.awareness:
        if promise := record.fitting_promise(mind, message.text):
            found.append(_shown(desk, "You promised: ", promise, 160))
        if news := awareness.edits(mind):
            found.append(fixed(news))
    return found


def model_cues(desk: "Desk", model: Model, in_cloud: bool) -> list[Labelled]:
    """For the owner's message, once it is known which model will answer."""
    news = awareness.model_change(desk.mind, model, in_cloud) if desk.mind.settings.inner.awareness else None
    return [fixed(news)] if news else []


def standing(desk: "Desk", model: Model | None = None, tools: Sequence[str] = ()) -> list[Labelled]:
    """For the fixed prefix. Reflection and dreams change it, and they run between conversations."""
    mind, settings, parts = desk.mind, desk.mind.settings.inner, []
    if settings.awareness and model and model.capable:  # a small model recites it, or takes it for a refusal
        parts.append(fixed(awareness.senses(model, tools)))
    if settings.introspection:
        parts += [
            _shown(desk, "From your own reflection: ", e, 220) for e in mind.document(slot.PATH).entries[: slot.SIZE]
        ]
    if settings.dreams:
        now = mind.clock.now()
        notes = [e for e in mind.document(TOMORROW).entries if (days_since(e, now) or 0) <= _NOTE_LASTS_DAYS]
        parts += [_shown(desk, "Your note from last night, only a thought: ", note, 200) for note in notes[:2]]
    return parts


def _shown(desk: "Desk", lead: str, entry: Entry, limit: int) -> Labelled:
    return derive(lead + clip(entry.text, limit), desk.classifier.label_entry(entry))


def _catch_up(desk: "Desk", message: Labelled, opening: bool) -> None:
    """With no daemon and no open chat, nothing closes a conversation; so the next one begins by learning from it."""
    opening |= end_pause(desk.mind, "identity") >= CONVERSATION_GAP
    with desk.mind.state.edit("lesson-waiting", dict[str, bool]()) as flags:
        due = opening and flags.pop("waiting", False)
        if corrects(message.text) or says_solved(message.text):
            flags["waiting"] = True
    if due:
        settle(desk)
