"""Builds the prompt lines for abilities, introspection, last night's note, open promises and changes to the assistant."""

from collections.abc import Sequence

from nightdesk.inner.awareness import introspection, record, self_knowledge
from nightdesk.inner.dream_files import TOMORROW
from nightdesk.inner.likeness import Compare
from nightdesk.inner.occasions import DAY, occasion_of
from nightdesk.language.text import clip
from nightdesk.memory.entry_meta import days_since
from nightdesk.models.protocol import Model
from nightdesk.privacy.classifier import Classifier
from nightdesk.privacy.labels import Labelled, derive, fixed
from nightdesk.store.documents import Entry
from nightdesk.store.mind import Mind

_NOTE_LASTS_DAYS = 1.5


def standing_lines(mind: Mind, classifier: Classifier, model: Model, tools: Sequence[str]) -> list[Labelled]:
    """For a capable model's fixed prefix. Reflection and dreams change them, and those run between conversations."""
    return [
        *([fixed(self_knowledge.abilities_line(model, tools))] if mind.settings.inner.awareness else []),
        *(_line(classifier, "From your own reflection: ", thought, 220) for thought in introspection.thoughts(mind)),
        *(_line(classifier, "Your note from last night, only a thought: ", note, 200) for note in _notes(mind)),
    ]


def morning_lines(mind: Mind, classifier: Classifier, compare: Compare, message: str) -> list[Labelled]:
    """For a small model: last night's note, when the message opens the day."""
    if not (notes := _notes(mind)) or occasion_of(compare, message) != DAY:
        return []
    text = f'Last night you noted for the owner: "{clip(notes[0].text, 200)}" Bring that up first.'
    return [derive(text, classifier.label_entry(notes[0]))]


def _notes(mind: Mind) -> list[Entry]:
    notes = mind.document(TOMORROW).entries if mind.settings.inner.dreams else []
    return [note for note in notes if (days_since(note, mind.clock.now()) or 0) <= _NOTE_LASTS_DAYS][:2]


def promise_lines(mind: Mind, classifier: Classifier, compare: Compare, message: str) -> list[Labelled]:
    promise = record.fitting_promise(mind, compare, message) if mind.settings.inner.awareness else None
    return [_line(classifier, "You promised: ", promise, 160)] if promise else []


def announce_edits(mind: Mind) -> list[Labelled]:
    """Says once that the owner has edited the assistant's own files."""
    news = self_knowledge.note_edits(mind) if mind.settings.inner.awareness else None
    return [fixed(news)] if news else []


def announce_model(mind: Mind, model: Model, in_cloud: bool) -> list[Labelled]:
    """Says once that another model is answering."""
    news = self_knowledge.note_model(mind, model, in_cloud) if mind.settings.inner.awareness else None
    return [fixed(news)] if news else []


def _line(classifier: Classifier, lead: str, entry: Entry, limit: int) -> Labelled:
    return derive(lead + clip(entry.text, limit), classifier.label_entry(entry))
