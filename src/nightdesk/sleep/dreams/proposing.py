"""What a capable model adds to a dream. Each item cites entries and quotes them, and code checks both."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from nightdesk.inner.feelings import guidance
from nightdesk.inner.schemas import choice, sentence
from nightdesk.language.comparing import grounded, parrots
from nightdesk.language.text import clip, plain
from nightdesk.memory.dreamt import ARGUMENT, HYPOTHESIS, unmarked
from nightdesk.models.prompts import prompt
from nightdesk.models.protocol import shape
from nightdesk.privacy.labels import Labelled, derive, fixed, with_labels
from nightdesk.sleep.dreams import portrait
from nightdesk.sleep.dreams.dream_journal import CLASHES, QUESTION, REVISITED, STALE, THREADS, WHAT_IF
from nightdesk.sleep.dreams.findings import Finding
from nightdesk.sleep.dreams.remarks import Remark, matter_stems, spoken
from nightdesk.sleep.dreams.searching import Material, cited
from nightdesk.sleep.dreams.showing import shown, soul, usable
from nightdesk.sleep.dreams.threads import WEEK
from nightdesk.store.records import Entry

if TYPE_CHECKING:
    from nightdesk.desk import Desk

_MOST_ITEMS = 3
_MOST_LINES, _MOST_FACTS, _MOST_EVENTS = 50, 40, 15
_LONGEST_ITEM = 300
# Each kind's heading, mark, and the fewest entries that it can rest on.
_KINDS = {
    "thread": (THREADS, ARGUMENT, 2),
    "stale": (STALE, ARGUMENT, 1),
    "clash": (CLASHES, ARGUMENT, 2),
    "hypothesis": (WHAT_IF, HYPOTHESIS, 2),
    "borne out": (REVISITED, ARGUMENT, 2),
    "not borne out": (REVISITED, ARGUMENT, 2),
    "question": (QUESTION, ARGUMENT, 1),
}
_CITES = {"type": "array", "items": shape(id=sentence(40), quote=sentence())}
_SCHEMA = shape(
    items={"type": "array", "items": shape(kind=choice(*_KINDS), cites=_CITES, text=sentence(_LONGEST_ITEM))}
)


@dataclass(frozen=True)
class _Source:
    line: Labelled  # as the model sees it
    entry: Entry | None = None  # an event in the calendar has none


def proposals(desk: "Desk", material: Material, found: Sequence[Finding]) -> list[Finding] | None:
    """None if the model gave no answer. To have nothing to add is an answer."""
    sources = _sources(desk, material)
    if not any(source.entry for source in sources.values()):
        return []
    label = desk.classifier.label_entry
    primer = [
        *soul(desk),
        *shown(desk, "Your guidance", guidance.focuses(desk.mind)[-3:], 140),
        *shown(desk, "Of your last self-portrait the owner said", portrait.unheard(desk.mind)),
        *shown(desk, "Told already", material.told[-6:]),
        *(derive(f"Told already: {clip(f.text, 200)}", *map(label, f.cites), *f.shows) for f in found),
    ]
    primer = usable(desk, primer)
    inputs = [*primer, *(each.line for each in sources.values()), fixed(f"Today is {spoken(desk.mind.clock.now())}.")]
    answer = desk.models.ask("dream", prompt(__file__, "dream"), inputs, _SCHEMA, 900, portrait.last_picture(desk))
    if answer is None:
        return None
    kept: list[Finding] = []
    for item in answer.data["items"]:
        if (finding := _verified(item, sources, material)) and _is_new(finding, [*found, *kept], material.told):
            # Words that it took from a line it did not cite must be forgotten with that line.
            own = matter_stems(finding.text) - matter_stems(" ".join(entry.text for entry in finding.cites))
            echoed = [part for part in inputs if own & matter_stems(part.text.partition(": ")[2])]
            seen = with_labels(derive("", *echoed), answer.text)
            kept.append(replace(finding, shows=(seen,)))
    return kept[:_MOST_ITEMS]


def _sources(desk: "Desk", material: Material) -> dict[str, _Source]:
    today, label = desk.mind.clock.now().date(), desk.classifier.label_entry
    week = [each for each in material.said if (each.day or today) >= today - WEEK][-_MOST_LINES:]
    stems = {stem for each in week for stem in each.stems}
    facts = sorted(material.facts, key=lambda fact: (not fact.stems & stems, -fact.entry.importance))[:_MOST_FACTS]
    ideas = [Remark(entry, unmarked(entry)) for entry in material.hypotheses[-5:]]
    sources = {}
    for lead, group in (("In memory", facts), ("Your hypothesis", ideas), ("The owner said", week)):
        for each in group:
            when = f", {spoken(each.day)}" if each.day else ""
            line = derive(f"[{each.entry.ref}] {lead}{when}: {clip(each.text, 240)}", label(each.entry))
            sources[each.entry.ref] = _Source(line, each.entry)
    for number, event in enumerate(material.calendar[:_MOST_EVENTS], 1):
        text = f"[event{number}] In the calendar, {spoken(event.start)}, {event.clock}: {clip(event.title.text, 100)}"
        sources[f"event{number}"] = _Source(derive(text, event.title))
    return {ref: source for ref, source in sources.items() if usable(desk, [source.line])}


def _verified(item: Mapping[str, Any], sources: Mapping[str, _Source], material: Material) -> Finding | None:
    heading, mark, fewest = _KINDS[item["kind"]]
    text, quotes = plain(item["text"]), {cite["id"].strip("[] "): plain(cite["quote"]) for cite in item["cites"]}
    if len(quotes) < fewest or not all(ref in sources and _is_in(quote, sources[ref]) for ref, quote in quotes.items()):
        return None
    entries = tuple(entry for ref in quotes if (entry := sources[ref].entry))
    basis = "\n".join(sources[ref].line.text.partition("] ")[2] for ref in quotes)
    evidence = [entry for entry in entries if entry not in material.hypotheses]
    if not evidence or len(text.split()) < 4 or not grounded(text, basis) or parrots(text, basis):
        return None
    if heading == THREADS and len({entry.date for entry in evidence}) < 2:
        return None
    if heading == REVISITED:
        idea = next((Remark(entry, unmarked(entry)) for entry in entries if entry in material.hypotheses), None)
        if not idea or not any(Remark(entry, entry.text).follows(idea) for entry in evidence):
            return None
        text = f"{idea.quoted} seems {item['kind']}. {text}"
    return Finding(heading, text, entries, mark=mark)


def _is_in(quote: str, source: _Source) -> bool:
    return bool(matter_stems(quote)) and quote.casefold().strip(".") in plain(source.line.text).casefold()


def _is_new(finding: Finding, found: Sequence[Finding], told: Sequence[Entry]) -> bool:
    known = cited(told, finding.heading)
    known |= {entry.ref for each in found if each.heading == finding.heading for entry in each.cites}
    return not {entry.ref for entry in finding.cites} <= known
