"""Introspection, and the three beliefs, decisions, goals or wishes that it leaves in memory/self/slot.md."""

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from nightdesk.inner.likeness import likeness
from nightdesk.inner.schemas import choice, finished, sentence
from nightdesk.language.comparing import grounded, parrots
from nightdesk.memory.entries import add_entry, remove_entry
from nightdesk.memory.entry_meta import oldest_first, stamp
from nightdesk.models.prompts import prompt
from nightdesk.models.protocol import shape
from nightdesk.privacy.labels import Labelled, derive
from nightdesk.store.documents import Entry
from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change

if TYPE_CHECKING:
    from nightdesk.desk import Desk

PATH = "memory/self/slot.md"
SIZE = 3
_SAME_THOUGHT = 0.75
_KINDS = ("belief", "decision", "goal", "wish")
_SCHEMA = shape(thought=sentence(), kind=choice("nothing", *_KINDS))


def thoughts(mind: Mind) -> Sequence[Entry]:
    return mind.document(PATH).entries[:SIZE] if mind.settings.inner.introspection else []


def without_kind(thought: Entry) -> str:
    kind, _, rest = thought.text.partition(": ")
    return rest if kind.lower() in _KINDS else thought.text


def thinks_for_itself(desk: "Desk") -> bool:
    """A small model's own rules and aims only jumble the conversation, and would then mislead its later replies."""
    return not (local := desk.models.local()) or local.capable


def introspect(desk: "Desk", change: Change, lived: Sequence[Labelled]) -> None:
    """A new thought takes the place of one like it, or else of the oldest. The owner's own entries stay."""
    held = change.document(PATH).entries
    ours = oldest_first(held)
    if not (lived and desk.mind.settings.inner.introspection) or len(held) - len(ours) >= SIZE:
        return
    answer = desk.models.ask("introspection", prompt(__file__, "introspect"), lived, _SCHEMA, max_tokens=80)
    if answer is None or (kind := answer.data["kind"]) == "nothing":
        return
    thought, said = finished(answer.data["thought"]), "\n".join(part.text for part in lived)
    if not re.match(r"I\b", thought) or not grounded(thought, said) or parrots(thought, said):
        return
    scores = likeness(desk.mind, desk.encoder, thought, [without_kind(entry) for entry in ours])
    alike = [entry for entry, score in zip(ours, scores, strict=True) if score >= _SAME_THOUGHT]
    for entry in alike or ours[: max(0, len(held) + 1 - SIZE)]:
        remove_entry(change, entry)
    add_entry(
        change, PATH, derive(f"{kind.title()}: {thought}", answer.text), ("Slot",), {"at": stamp(change.clock.now())}
    )
    change.note(f"Took up a {kind}.")
