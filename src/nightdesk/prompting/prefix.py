"""The fixed start of every prompt: the soul, the rules, core facts and standing notes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from nightdesk.desk import Desk
from nightdesk.memory.facts import CORE_IMPORTANCE
from nightdesk.memory.profile import profile_facts
from nightdesk.memory.scratchpad import open_notes
from nightdesk.models.prompts import prompt
from nightdesk.models.protocol import Model, estimate_tokens
from nightdesk.privacy.labels import Labelled, Origin, fixed
from nightdesk.store.documents import Entry
from nightdesk.store.layout import BORROWED_FILES, MEMORY, SCRATCHPAD, SOUL

# Tokens, for a small model: whatever its context, a longer prefix makes each cold turn slower.
_SOUL, _CORE, _NOTES, _BORROWED = 600, 400, 200, 200
_CAPABLE_READS_TIMES = 4


@dataclass(frozen=True)
class Prefix:
    parts: tuple[Labelled, ...]
    left_out: dict[str, int]  # how many entries of each file did not fit


def core_facts(desk: Desk) -> list[Entry]:
    """The facts for every prompt: the most important ones, and those that say who the owner is."""
    today = str(desk.mind.clock.now().date())
    facts = [fact for fact in desk.mind.document(MEMORY).entries if fact.meta.get("until", "9") >= today]
    important = [fact for fact in facts if fact.importance >= CORE_IMPORTANCE]
    return list(dict.fromkeys([*important, *profile_facts(desk.mind, desk.encoder, facts)]))


def build_prefix(
    desk: Desk, model: Model | None = None, standing: Sequence[Labelled] = (), personal: bool = True
) -> Prefix:
    """Unless it is `personal`, it has only the rules for a group: even the soul may tell of the owner."""
    if not personal:
        return Prefix((fixed(prompt(__file__, "group")),), {})
    mind = desk.mind
    left_out: dict[str, int] = {}

    def fitting(path: str, entries: list[Entry], tokens: int, title: str = "") -> list[Labelled]:
        parts = []
        tokens *= _CAPABLE_READS_TIMES if model and model.capable else 1
        for entry in entries:
            if (cost := estimate_tokens(entry.text)) <= tokens:
                tokens -= cost
                part = desk.classifier.label_entry(entry)
                if part.origin not in (Origin.OUTSIDE, Origin.DREAM):
                    parts.append(replace(part, text=f"- {entry.text}" if entry.kind == "bullet" else entry.text))
            else:
                left_out[path] = left_out.get(path, 0) + 1
        if parts and title and path in left_out:
            parts.append(fixed(f"({left_out[path]} more are not shown here.)"))
        return [fixed(f"\n{title}"), *parts] if parts and title else parts

    parts = [*fitting(SOUL, list(mind.document(SOUL).entries), _SOUL), fixed(prompt(__file__, "rules"))]
    for path in BORROWED_FILES:
        parts += fitting(path, list(mind.document(path).entries), _BORROWED, f"From {path}:")
    parts += fitting(MEMORY, core_facts(desk), _CORE, "Your owner has told you:")
    parts += standing
    parts += fitting(SCRATCHPAD, open_notes(mind), _NOTES, "Goals and tasks on the scratchpad:")
    return Prefix(tuple(parts), left_out)
