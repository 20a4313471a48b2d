"""Specialists rest as files. A message that is on their topic wakes them for one model call."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath

import numpy as np

from nightdesk.agenda.bulletin import Bulletin
from nightdesk.embedding.encoder import Encoder, Vector, unit
from nightdesk.memory.facts import ARCHIVE
from nightdesk.memory.strength import Strength
from nightdesk.privacy.classifier import Classifier
from nightdesk.privacy.labels import Labelled, derive
from nightdesk.recall.hits import Hit
from nightdesk.recall.search import Recall
from nightdesk.recall.vector_cache import cached_vectors
from nightdesk.store.documents import Document, Entry
from nightdesk.store.mind import Mind

FOLDER = "memory/specialists"
GUIDANCE, TRIGGERS, MEMBERS = "Guidance", "Triggers", "Members"
WAKES_FROM = 0.45
_MAX_AWAKE = 3
_MEMORIES_EACH = 3
_GUIDANCE_CHARACTERS = 600


@dataclass(frozen=True)
class Specialist:
    document: Document
    guidance: tuple[Entry, ...]
    triggers: tuple[str, ...]
    members: tuple[Entry, ...]  # copies, each with its original's ref as its source

    @property
    def name(self) -> str:
        return PurePosixPath(self.document.path).stem

    @property
    def key(self) -> str:
        """What its wakings are counted under. One that the owner wrote has none, and is never retired."""
        given = self.document.header.get("id")
        return given if isinstance(given, str) else ""

    def is_triggered_by(self, text: str) -> bool:
        return any(re.search(rf"(?<!\w){re.escape(word)}(?:e?s)?(?!\w)", text, re.I) for word in self.triggers)


@dataclass(frozen=True)
class Awake:
    name: str
    guidance: Labelled
    hits: list[Hit]


def specialists(mind: Mind, folder: str = FOLDER) -> list[Specialist]:
    return [
        read_specialist(mind.document(path))
        for path in mind.markdown_files(folder)
        if path.rpartition("/")[0] == folder
    ]


def read_specialist(document: Document) -> Specialist:
    def under(heading: str) -> list[Entry]:
        return [entry for entry in document.entries if heading.lower() in map(str.lower, entry.headings)]

    members = [entry for entry in under(MEMBERS) if entry.sources]
    guidance = [entry for entry in document.entries if entry not in members and entry not in under(TRIGGERS)]
    in_header = document.header.get("triggers", [])
    listed = [*(in_header if isinstance(in_header, list) else [in_header]), *(entry.text for entry in under(TRIGGERS))]
    triggers = (word.strip() for line in listed for word in re.split(r"[,\n]", str(line)))
    return Specialist(document, tuple(guidance), tuple(filter(None, triggers)), tuple(members))


def wake(recall: Recall, mind: Mind, classifier: Classifier, encoder: Encoder | None, message: Labelled) -> list[Awake]:
    """A trigger is enough to wake one; so is a message close to its centroid."""
    resting = [specialist for specialist in specialists(mind) if specialist.guidance or specialist.members]
    if not resting or not mind.settings.sleep.specialists or encoder is None:
        return []
    vector = encoder.embed(message.text)
    closeness = [vectors_of(mind, encoder, specialist) @ vector for specialist in resting]
    scores = [
        max(0.0, float(close[0])) + WAKES_FROM * specialist.is_triggered_by(message.text)
        for specialist, close in zip(resting, closeness, strict=True)
    ]
    woken = [at for at in np.argsort(scores)[::-1][:_MAX_AWAKE] if scores[at] >= WAKES_FROM]
    Strength(mind).used(resting[at].key for at in woken if resting[at].key)
    return [_awake(recall, mind, classifier, resting[at], closeness[at][1:]) for at in woken]


def centroid(vectors: Sequence[Vector] | Vector) -> Vector:
    return unit(np.mean(vectors, axis=0))


def vectors_of(mind: Mind, model: Encoder, specialist: Specialist) -> Vector:
    """Its centroid, then a row for each member."""
    texts = [entry.text for entry in specialist.members or specialist.guidance] or [specialist.name]
    rows = cached_vectors(mind, model, f"specialist {specialist.name}", texts)
    return np.vstack([centroid(rows), rows])


def _awake(recall: Recall, mind: Mind, classifier: Classifier, specialist: Specialist, closeness: Vector) -> Awake:
    refs = [specialist.members[at].sources[0] for at in np.argsort(-closeness) if specialist.members]
    found = recall.by_refs(refs)
    hits = [found[ref] for ref in refs if ref in found and not found[ref].entry.path.startswith(ARCHIVE)][
        :_MEMORIES_EACH
    ]
    parts = [classifier.label_entry(entry) for entry in specialist.guidance]
    guidance = derive(" ".join(part.text for part in parts)[:_GUIDANCE_CHARACTERS], *parts)
    note = derive(f"{specialist.name} woke and offered {len(hits)} memories.", guidance, *(hit.text for hit in hits))
    Bulletin(mind).post("specialist", note)
    return Awake(specialist.name, guidance, hits)
