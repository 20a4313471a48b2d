"""Builds the prompt lines for present feelings, and for a memory that comes up after a long silence."""

import re
from datetime import timedelta

from nightdesk.inner.feelings.feelings import Feeling, feelings, strongest
from nightdesk.language.text import clip
from nightdesk.privacy.classifier import Classifier
from nightdesk.privacy.labels import Labelled, derive
from nightdesk.store.mind import Mind

_LONG_SILENCE = timedelta(hours=20)
_MEMORABLE = 0.5
_BROUGHT_UP = "came-to-mind"
# Feelings that would be a claim on the owner stay in the file, and out of the prompt.
_PRESSING = re.compile(r"lonel|abandon|neglect|ignored|unloved|unwanted|unappreciated|jealous|resent|needy", re.I)


def tellable(mind: Mind) -> list[Feeling]:
    return [feeling for feeling in strongest(mind) if not _PRESSING.search(feeling.name)]


def feeling_lines(mind: Mind, classifier: Classifier) -> list[Labelled]:
    if not (present := tellable(mind)):
        return []
    names = ", ".join(dict.fromkeys(feeling.name for feeling in present))
    labels = [classifier.label_entry(feeling.entry) for feeling in present]
    return [derive(f"You feel {names}. Never use that to press the owner.", *labels)]


def bring_up_memory(mind: Mind, classifier: Classifier, pause: timedelta | None) -> Labelled | None:
    """After a long pause, picks a strong memory and marks it as used. Never a hurtful one: that would be a reproach."""
    if not mind.settings.inner.feelings or (pause is not None and pause < _LONG_SILENCE):
        return None
    fond = [f for f in feelings(mind) if f.intensity >= _MEMORABLE and f.valence >= 0 and (f.age or 0) >= 2]
    with mind.state.edit(_BROUGHT_UP, list[str]()) as shown:
        feeling = next((f for f in fond if f.entry.ref not in shown), None)
        if feeling is None:
            return None
        shown[:] = [f.entry.ref for f in fond if f.entry.ref in shown or f is feeling]
    text = f"It comes to mind that the owner once said {clip(feeling.episode, 140)} Mention it only if it fits."
    return derive(text, classifier.label_entry(feeling.entry))
