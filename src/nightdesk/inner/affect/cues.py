"""What tone and feelings add to the newest message's prompt. Nothing here calls a language model."""

import re
from dataclasses import asdict
from typing import TYPE_CHECKING

from nightdesk.inner.affect import troubles
from nightdesk.inner.affect.feelings import feelings, state
from nightdesk.inner.affect.pauses import LONG_SILENCE, end_pause
from nightdesk.inner.affect.tone import window
from nightdesk.memory.words import clip
from nightdesk.privacy.labels import Labelled, derive, fixed

if TYPE_CHECKING:
    from nightdesk.desk import Desk

_MEMORABLE = 0.5
_REMEMBERED = "came-to-mind"
# Feelings that would be a claim on the owner stay in the file, and out of the prompt.
_PRESSING = re.compile(r"lonel|abandon|neglect|ignored|unloved|unwanted|unappreciated|jealous|resent|needy", re.I)


def cues(desk: "Desk", message: Labelled) -> list[Labelled]:
    """Call it once for each of the owner's messages: it also records the message's tone."""
    mind, settings = desk.mind, desk.mind.settings.inner
    pause, found, at_ease = end_pause(mind, "affect"), [], True
    if settings.tone:
        own = window.observe(mind, message.text)
        tone = window.present(mind)
        at_ease = tone.strategy in ("plain", "playful")
        if settings.follow_up:
            troubles.track(mind, message, own)
        if tone.advice:
            found.append(fixed(f"{tone.advice} Don't remark on their mood."))
    if present := [feeling for feeling in state(mind) if not _PRESSING.search(feeling.name)]:
        names = ", ".join(dict.fromkeys(feeling.name for feeling in present))
        labels = [desk.classifier.label_entry(feeling.entry) for feeling in present]
        found.append(derive(f"You feel {names}. Never use that to press the owner.", *labels))
    if at_ease:
        aside = troubles.follow_up(mind) if settings.tone and settings.follow_up else None
        if aside is None and settings.feelings and pause >= LONG_SILENCE:
            aside = _comes_to_mind(desk)
        found += [aside] if aside else []
    return found


def afterword(desk: "Desk", reply: Labelled) -> Labelled | None:
    """What code adds to the reply to the owner's message: a follow-up that was due and that the model left out."""
    return troubles.unasked(desk.mind, reply.text)


def mood(desk: "Desk") -> float:
    """From -1, worried, to 1, glad. Faint feelings give a faint mood."""
    present = state(desk.mind)
    return sum(f.valence * f.strength for f in present) / max(1.0, sum(f.strength for f in present))


def tone_line(desk: "Desk") -> str:
    """For SCRATCHPAD.md; empty when tone is switched off."""
    if not desk.mind.settings.inner.tone:
        return ""
    tone = window.present(desk.mind)
    marked = ", ".join(f"{name} {value:.1f}" for name, value in asdict(tone).items() if value >= 0.5)
    return f"{marked or 'even'} (strategy: {tone.strategy})"


def _comes_to_mind(desk: "Desk") -> Labelled | None:
    """A strong memory that is some days old, each at most once. Never a hurtful one: that would be a reproach."""
    fond = [f for f in feelings(desk.mind) if f.intensity >= _MEMORABLE and f.valence >= 0 and (f.age or 0) >= 2]
    with desk.mind.state.edit(_REMEMBERED, list[str]()) as shown:
        feeling = next((f for f in fond if f.entry.ref not in shown), None)
        if feeling is None:
            return None
        shown[:] = [f.entry.ref for f in fond if f.entry.ref in shown or f is feeling]
    text = f"It comes to mind that the owner once said {clip(feeling.episode, 140)} Mention it only if it fits."
    return derive(text, desk.classifier.label_entry(feeling.entry))
