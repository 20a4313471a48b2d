"""Builds the lines on the owner's tone for the prompt and the scratchpad."""

from collections.abc import Sequence
from dataclasses import asdict

from nightdesk.inner.tone import window
from nightdesk.privacy.labels import Labelled, fixed
from nightdesk.store.mind import Mind


def advice_lines(mind: Mind, readings: Sequence[window.Reading]) -> list[Labelled]:
    advice = window.current(mind, readings).advice if mind.settings.inner.tone else ""
    return [fixed(f"{advice} Don't remark on their mood.")] if advice else []


def is_at_ease(mind: Mind, readings: Sequence[window.Reading]) -> bool:
    """Whether the owner is calm enough for a remark that they did not ask for."""
    return not mind.settings.inner.tone or window.current(mind, readings).strategy in ("plain", "playful")


def scratchpad_lines(mind: Mind, readings: Sequence[window.Reading]) -> list[Labelled]:
    if not mind.settings.inner.tone:
        return []
    tone = window.current(mind, readings)
    marked = ", ".join(f"{name} {value:.1f}" for name, value in asdict(tone).items() if value >= 0.5)
    return [fixed(f"Tone: {marked or 'even'} (strategy: {tone.strategy})")]
