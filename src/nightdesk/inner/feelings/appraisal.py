"""One model call that judges a conversation. It is handed no mind, so the present mood cannot colour it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from nightdesk.inner.schemas import choice, finished, sentence
from nightdesk.language.comparing import grounded, parrots
from nightdesk.language.text import clip
from nightdesk.models.prompts import prompt
from nightdesk.models.protocol import shape
from nightdesk.privacy.labels import Labelled, derive

if TYPE_CHECKING:
    from nightdesk.models.registry import Models

_VALENCES = {"mixed": 0.0, "badly": -0.8, "well": 0.8}
_INTENSITIES = {"faint": 0.15, "mild": 0.35, "clear": 0.55, "strong": 0.75, "overwhelming": 0.95}
_LONGEST_FEELING_WORDS = 4
_SCHEMA = shape(
    retold=sentence(),
    went=choice(*_VALENCES),
    feeling=sentence(40),
    strength=choice(*_INTENSITIES),
    conclusion=sentence(),
    ponder={"type": "boolean"},
)


@dataclass(frozen=True)
class Appraisal:
    feeling: str
    conclusion: str  # empty if the model drew none of its own
    retold: Labelled
    valence: float
    intensity: float
    ponder: bool


def appraise(models: "Models", transcript: Sequence[Labelled]) -> Appraisal | None:
    """None if the call fails, or its answer is not about this conversation."""
    answer = models.ask("appraisal", prompt(__file__, "appraise"), transcript, _SCHEMA, max_tokens=180)
    if answer is None:
        return None
    said, data = "\n".join(line.text for line in transcript), answer.data
    feeling = clip(data["feeling"], 40).replace(":", " ").strip(" .").lower()
    retold, conclusion = finished(data["retold"]), finished(data["conclusion"])
    if not 0 < len(feeling.split()) <= _LONGEST_FEELING_WORDS or not conclusion:
        return None
    if not grounded(retold, said) or not grounded(f"{retold.rstrip('.')}. {conclusion}", said):
        return None
    return Appraisal(
        feeling,
        "" if parrots(conclusion, said) else conclusion,
        derive(retold, answer.text),
        _VALENCES[data["went"]],
        _INTENSITIES[data["strength"]],
        data["ponder"],
    )
