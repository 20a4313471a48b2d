"""Draws lessons from a conversation. A correction is kept in the owner's own words; a model may propose a rule otherwise."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from nightdesk.inner.feelings.appraisal import Appraisal
from nightdesk.inner.feelings.feelings import feelings
from nightdesk.inner.lessons.dispositions import Lesson, from_correction
from nightdesk.inner.schemas import finished, sentence
from nightdesk.inner.tone.scoring import score_message
from nightdesk.language.comparing import grounded
from nightdesk.language.reactions import is_general, is_passing
from nightdesk.language.subjects import subject_stems
from nightdesk.language.text import clip
from nightdesk.models.prompts import prompt
from nightdesk.models.protocol import shape
from nightdesk.privacy.classifier import Classifier
from nightdesk.privacy.labels import Labelled, derive
from nightdesk.store.documents import Entry
from nightdesk.store.writing import Change

if TYPE_CHECKING:
    from nightdesk.embedding.encoder import Encoder
    from nightdesk.models.registry import Models

_LEAST_INTENSITY = 0.4
_SCHEMA = shape(when=sentence(120), then=sentence(), worth_keeping={"type": "boolean"})


def from_owner(
    change: Change, classifier: Classifier, encoder: "Encoder | None", correction: Entry, request: Entry | None
) -> Lesson | None:
    """None for a bare "that's wrong", which says nothing of what is right, and for what held on one occasion only."""
    if not subject_stems(correction.text) - subject_stems("incorrect correct") or is_passing(correction.text):
        return None
    general = is_general(correction.text)
    request = None if general else request
    text = from_correction(clip(correction.text, 200), clip(request.text, 120) if request else None, general)
    rule = derive(text, *(classifier.label_entry(line) for line in (correction, request) if line))
    stirred = [f.intensity for f in feelings(change) if correction.ref in f.entry.sources]
    return Lesson(
        rule, max(_LEAST_INTENSITY, *(stirred or [score_message(encoder, correction.text).frustration])), hurt=True
    )


def from_model(models: "Models", transcript: Sequence[Labelled], appraisal: Appraisal) -> Lesson | None:
    answer = models.ask("lesson", prompt(__file__, "lesson"), transcript, _SCHEMA, max_tokens=100)
    if answer is None or not answer.data["worth_keeping"]:
        return None
    situation = (
        re.sub(r"^(?:when(?:ever)?|if) ", "", clip(answer.data["when"], 120), flags=re.I).replace(",", "").strip(" .")
    )
    action = finished(answer.data["then"])
    said = "\n".join(line.text for line in transcript)
    rule = f"When {situation}, {action}"
    if (
        not re.match(r"I\b", action)
        or not grounded(situation, said)
        or not grounded(f"When {situation}. {action}", said)
    ):
        return None
    return Lesson(derive(rule, answer.text), appraisal.intensity, hurt=appraisal.valence < 0)
