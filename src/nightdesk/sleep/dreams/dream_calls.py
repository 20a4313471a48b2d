"""The dream's model calls. What they say is checked against the material, and is never marked as a fact."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from nightdesk.inner.feelings import feelings, guidance
from nightdesk.inner.schemas import Schema, choice, finished, sentence, shape
from nightdesk.language.comparing import grounded, parrots
from nightdesk.language.subjects import subject_stems
from nightdesk.language.text import clip
from nightdesk.models.prompts import prompt
from nightdesk.models.protocol import Image
from nightdesk.privacy.labels import Labelled, Origin, derive
from nightdesk.sleep.dreams import core_notes
from nightdesk.sleep.dreams.dream_journal import (
    ARGUMENT,
    HYPOTHESIS,
    LINKS,
    MATTERED,
    REVISIONS,
    REVISITED,
    WHAT_IF,
    DreamJournal,
    unmarked,
)
from nightdesk.sleep.dreams.material import DreamMaterial
from nightdesk.store.documents import Entry
from nightdesk.store.layout import SOUL

if TYPE_CHECKING:
    from nightdesk.desk import Desk

_REVISIONS = ("nothing", "dream focus", "keep feelings longer", "keep feelings shorter", "soul")
# A small model picks "keep feelings longer" for the sound of it, so its reason must speak of the matter.
_ON_FORGETTING = re.compile(r"feel|felt|forg[eo]t|remember|fade|linger|let(?:ting)? go|dwell", re.I)


@dataclass(frozen=True)
class Proposal:
    """A model's answer, with the text against which its sentences are checked."""

    data: dict[str, str]
    private: bool
    primer: Sequence[Labelled]
    evidence: Sequence[Labelled]

    def sentence(self, key: str) -> Labelled | None:
        """None unless it speaks of the evidence, adds no name or figure, and is more than a copy."""
        text, basis = finished(self.data.get(key, "")), "\n".join(map(_content, self.evidence))
        if len(text.split()) < 3 or not grounded(text, basis) or parrots(text, basis):
            return None
        return self.made(text)

    def made(self, text: str) -> Labelled:
        """The primer is a source only where echoed. Else forgetting one line would erase every dream after it."""
        echoed = [part for part in self.primer if subject_stems(text) & subject_stems(_content(part))]
        return replace(derive(text, *self.evidence, *echoed, origin=Origin.DREAM), private=self.private)


def _content(part: Labelled) -> str:
    return part.text.partition(": ")[2]


def usable(desk: "Desk", parts: Sequence[Labelled]) -> list[Labelled]:
    """With only the cloud to ask, the dream is made of what may go there."""
    return [part for part in parts if desk.models.local() or not part.private]


def shown(desk: "Desk", lead: str, entries: Sequence[Entry], limit: int = 200) -> list[Labelled]:
    return [derive(f"{lead}: {clip(entry.text, limit)}", desk.classifier.label_entry(entry)) for entry in entries]


def the_day(desk: "Desk", material: DreamMaterial) -> list[Labelled]:
    return shown(desk, "Today the owner said", material.lines)


def ask_for_dream(
    desk: "Desk", journal: DreamJournal, material: DreamMaterial, reactions: Sequence[Entry], picture: Sequence[Image]
) -> Proposal | None:
    """Writes the model's thoughts into the journal. None if it had none that code could accept."""
    distant = [*(far for _, far in material.links), *material.stray]
    evidence = [
        *shown(desk, "An older memory", distant, 160),
        *shown(desk, "Of your last self-portrait the owner said", reactions),
        *the_day(desk, material),
    ]
    primer = [
        *_soul(desk),
        *shown(desk, "Your guidance", guidance.focuses(desk.mind)[-3:], 140),
        *shown(desk, "From your last dream", material.recent, 140),
        *shown(desk, "The earlier hypothesis", [hypothesis for hypothesis, _ in material.revisited[:1]]),
    ]
    fields = {name: sentence() for name in ("mattered", "link", "what_if", "tomorrow")}
    if material.revisited:
        fields["verdict"] = choice("open", "likelier", "less likely")
    if not (proposal := _ask(desk, "dream", primer, evidence, shape(**fields), picture)):
        return None
    places = {"mattered": (MATTERED, ARGUMENT), "link": (LINKS, HYPOTHESIS), "what_if": (WHAT_IF, HYPOTHESIS)}
    thoughts = {key: thought for key in places if (thought := proposal.sentence(key))}
    if "link" in thoughts and not any(
        subject_stems(thoughts["link"].text) & subject_stems(far.text) for far in distant
    ):
        del thoughts["link"]
    if not thoughts:
        return None
    for key, thought in thoughts.items():
        journal.state(*places[key], thought.text, thought)
    for hypothesis, _ in material.revisited[:1]:
        text = f'"{clip(unmarked(hypothesis), 120)}" now seems {proposal.data["verdict"]}.'
        journal.state(REVISITED, ARGUMENT, text, proposal.made(text), desk.classifier.label_entry(hypothesis))
    return proposal


def revise(desk: "Desk", journal: DreamJournal, material: DreamMaterial) -> None:
    """A core note, a second look at one feeling, and at most one change to its own guidance."""
    mind, change = desk.mind, journal.change
    stale = [f for f in feelings.strongest(mind) if (f.age or 0) >= 1 and "reappraised" not in f.entry.meta][:1]
    evidence = [*shown(desk, "The earlier feeling", [f.entry for f in stale], 300), *the_day(desk, material)]
    fields = {"note": sentence(), "about": choice(*core_notes.TOPICS)}
    if stale:
        fields["reappraisal"] = sentence()
    schema = shape(**fields, revise=choice(*_REVISIONS), wording=sentence())
    primer = [*_soul(desk), *shown(desk, "A note that you have already", core_notes.latest(mind), 120)]
    if not (proposal := _ask(desk, "revise", primer, evidence, schema)):
        return
    if note := proposal.sentence("note"):
        core_notes.add(mind, desk.encoder, change, proposal.data["about"], note)
    if stale and (view := proposal.sentence("reappraisal")):
        feelings.reappraise(desk.classifier, change, stale[0], view)
    wish, wording = proposal.data["revise"], proposal.sentence("wording")
    if wording is None:
        return
    if wish == "soul":
        journal.state(
            REVISIONS, ARGUMENT, f'I propose for {SOUL}, which only you can change: "{wording.text}"', wording
        )
    elif wish == "dream focus" and guidance.add_focus(mind, change, wording):
        journal.state(REVISIONS, ARGUMENT, f"My dreams have a new focus: {wording.text}", wording)
    elif (
        wish.startswith("keep")
        and _ON_FORGETTING.search(wording.text)
        and guidance.shift_patience(mind, change, wish.endswith("longer"), wording)
    ):
        journal.state(REVISIONS, ARGUMENT, f"I will {wish}: {wording.text}", wording)


def _soul(desk: "Desk") -> list[Labelled]:
    entries = desk.mind.document(SOUL).entries[:8]
    text = clip(" ".join(entry.text for entry in entries), 600)
    return [derive(f"Your soul: {text}", *map(desk.classifier.label_entry, entries))] if entries else []


def _ask(
    desk: "Desk",
    name: str,
    primer: Sequence[Labelled],
    evidence: Sequence[Labelled],
    schema: Schema,
    images: Sequence[Image] = (),
) -> Proposal | None:
    primer, evidence = usable(desk, primer), usable(desk, evidence)
    if not evidence:
        return None
    answer = desk.models.ask("dream", prompt(__file__, name), [*primer, *evidence], schema, 280, images)
    return Proposal(answer.data, answer.text.private, primer, evidence) if answer else None
