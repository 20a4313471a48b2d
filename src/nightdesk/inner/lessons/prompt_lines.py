"""Builds the prompt lines for the learned rules and the how-to that fit a message."""

from nightdesk.inner.lessons import dispositions, how_tos
from nightdesk.inner.likeness import Compare
from nightdesk.language.text import clip
from nightdesk.privacy.classifier import Classifier
from nightdesk.privacy.labels import Labelled, derive
from nightdesk.store.mind import Mind


def lesson_lines(mind: Mind, classifier: Classifier, compare: Compare, message: str, capable: bool) -> list[Labelled]:
    if not mind.settings.inner.lessons:
        return []
    rules = dispositions.fitting(mind, compare, message)
    lines = [derive(rule.prompt_line(capable), classifier.label_entry(rule.entry)) for rule in rules]
    if how_to := how_tos.fitting(mind, compare, message):
        lines.append(derive(f"From your how-tos: {clip(how_to.text, 360)}", classifier.label_entry(how_to)))
    return lines
