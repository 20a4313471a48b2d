"""Builds the prompt line that answers a question about the assistant itself, from what its files hold."""

from nightdesk.inner.awareness import introspection, self_knowledge
from nightdesk.inner.feelings.prompt_lines import tellable
from nightdesk.inner.likeness import Compare
from nightdesk.inner.occasions import AIMS, CHANGE, MOOD, occasion_of
from nightdesk.language.text import clip
from nightdesk.privacy.classifier import Classifier
from nightdesk.privacy.labels import Labelled, derive, fixed
from nightdesk.store.mind import Mind


def answer_about_itself(mind: Mind, classifier: Classifier, compare: Compare, message: str) -> list[Labelled]:
    """Empty if the message asks no such thing, or there is nothing to tell."""
    answers = {MOOD: _mood(mind, classifier), AIMS: _aim(mind, classifier), CHANGE: _change(mind)}
    answer = answers.get(occasion_of(compare, message)) if any(answers.values()) else None
    return [answer] if answer else []


def _mood(mind: Mind, classifier: Classifier) -> Labelled | None:
    if not (present := tellable(mind)):
        return None
    feeling = present[0]
    cause = "." if feeling.age is None else f", because the owner said {clip(feeling.episode, 140)}"
    text = f"You feel {feeling.name}{cause}\nSay that you feel {feeling.name}, and why. Ask nothing of the owner."
    return derive(text, classifier.label_entry(feeling.entry))


def _aim(mind: Mind, classifier: Classifier) -> Labelled | None:
    if not (held := introspection.thoughts(mind)):
        return None
    text = f'Your own resolve is: "{clip(introspection.without_kind(held[-1]), 220)}" Answer by saying that.'
    return derive(text, classifier.label_entry(held[-1]))


def _change(mind: Mind) -> Labelled | None:
    news = self_knowledge.recent_changes(mind) if mind.settings.inner.awareness else []
    return fixed(f"Something about you has changed. {' '.join(news)} Answer by saying that.") if news else None
