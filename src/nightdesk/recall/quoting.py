"""Words a hit for a model: who said it, where and when."""

from collections.abc import Sequence
from dataclasses import replace

from nightdesk.language.text import clip
from nightdesk.memory.facts import ARCHIVE
from nightdesk.privacy.labels import Labelled, Origin, derive
from nightdesk.recall.hits import Hit
from nightdesk.recall.whole_notes import note_name
from nightdesk.store.layout import MEMORY
from nightdesk.store.records import OWNER

_RECORD_CHARACTERS = 600
_VOICES = {
    Origin.OWNER: "Your owner said",
    Origin.ASSISTANT: "You said",
    Origin.OUTSIDE: "Outside text said",
    Origin.DREAM: "You only dreamt",
}


def is_outdated(hit: Hit) -> bool:
    return hit.entry.path.startswith(ARCHIVE) and "until" in hit.entry.meta


def as_record(hit: Hit) -> Labelled:
    entry = hit.entry
    voice = _VOICES[hit.text.origin]
    if entry.speaker not in (None, OWNER) and hit.text.origin is Origin.OWNER:
        voice = f"{entry.speaker} said"
    about = [f"in {name}"] if (name := note_name(entry)) else []
    headings = entry.headings[-1:] if entry.path != MEMORY or len(entry.text) < 20 else ()
    about += [heading for heading in headings if heading not in (name, str(entry.date))]
    about += [f"{entry.date:%a %Y-%m-%d}"] if entry.date else []
    if "until" in entry.meta:
        about.append(f"{'no longer true since' if is_outdated(hit) else 'until'} {entry.meta['until']}")
    where = f" ({', '.join(about)})" if about else ""
    return replace(hit.text, text=f'- {voice}{where}: "{clip(entry.text, _RECORD_CHARACTERS)}"')


def joined(lines: Sequence[Labelled]) -> Labelled:
    """One text, trusted no more than its least trusted line."""
    origins = {line.origin for line in lines if line.sources}
    least_trusted = Origin.OUTSIDE if any(line.origin is Origin.OUTSIDE for line in lines) else Origin.ASSISTANT
    origin = Origin.OWNER if origins == {Origin.OWNER} and least_trusted is Origin.ASSISTANT else least_trusted
    return derive("\n".join(line.text for line in lines), *lines, origin=origin)
