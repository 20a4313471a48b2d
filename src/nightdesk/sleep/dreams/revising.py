"""A capable model's revision of the assistant's own notes, feelings and guidance after a dream."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from nightdesk.inner.feelings import feelings, guidance
from nightdesk.inner.schemas import choice, finished, sentence
from nightdesk.language.comparing import grounded, parrots
from nightdesk.language.subjects import subject_stems
from nightdesk.memory.dreamt import ARGUMENT
from nightdesk.models.prompts import prompt
from nightdesk.models.protocol import shape
from nightdesk.privacy.labels import Labelled, Origin, derive, with_labels
from nightdesk.sleep.dreams import core_notes
from nightdesk.sleep.dreams.dream_journal import REVISIONS, DreamJournal
from nightdesk.sleep.dreams.showing import shown, soul, usable
from nightdesk.store.layout import SOUL

if TYPE_CHECKING:
    from nightdesk.desk import Desk

_REVISIONS = ("nothing", "dream focus", "keep feelings longer", "keep feelings shorter", "soul")
# A model may pick "keep feelings longer" for the sound of it, so its reason must speak of the matter.
_ON_FORGETTING = re.compile(r"feel|felt|forg[eo]t|remember|fade|linger|let(?:ting)? go|dwell", re.I)


@dataclass(frozen=True)
class Proposal:
    """A model's answer, with the text against which its sentences are checked."""

    data: dict[str, str]
    label: Labelled  # of all that the model read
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
        return with_labels(derive(text, *self.evidence, *echoed, origin=Origin.DREAM), self.label)


def _content(part: Labelled) -> str:
    return part.text.partition(": ")[2]


def revise(desk: "Desk", journal: DreamJournal, day: Sequence[Labelled]) -> None:
    """A core note, a second look at one feeling, and at most one change to its own guidance."""
    mind, change = desk.mind, journal.change
    stale = [f for f in feelings.strongest(mind) if (f.age or 0) >= 1 and "reappraised" not in f.entry.meta][:1]
    evidence = [*shown(desk, "The earlier feeling", [f.entry for f in stale], 300), *day]
    fields = {"note": sentence(), "about": choice(*core_notes.TOPICS)}
    if stale:
        fields["reappraisal"] = sentence()
    schema = shape(**fields, revise=choice(*_REVISIONS), wording=sentence())
    primer = [*soul(desk), *shown(desk, "A note that you have already", core_notes.latest(mind), 120)]
    primer, evidence = usable(desk, primer), usable(desk, evidence)
    if not evidence:
        return
    if not (answer := desk.models.ask("dream", prompt(__file__, "revise"), [*primer, *evidence], schema, 280)):
        return
    proposal = Proposal(answer.data, answer.text, primer, evidence)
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
