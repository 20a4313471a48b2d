"""Facts that wait for the owner's yes. Each is a bullet as it would stand in MEMORY.md, with its label and sources."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from typing import TYPE_CHECKING

from nightdesk.memory.entries import add_entry, copy_entry, remove_entry, replace_entry
from nightdesk.memory.facts import NEWS, retire_fact
from nightdesk.privacy.labels import OWN_WORDS, as_written, guessed_from
from nightdesk.sleep.decisions import Decisions
from nightdesk.sleep.entry_history import ever_written
from nightdesk.store.documents import Entry
from nightdesk.store.layout import MEMORY, OFFERS
from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change

if TYPE_CHECKING:
    from nightdesk.sleep.fact_editor import FactEditor
    from nightdesk.sleep.filing import FactCandidate

# In an offer's comment only. The first two hold `version`s of facts.
REPLACES, REWORDS, REASON = "replaces", "rewords", "reason"


def version(fact: Entry) -> str:
    """Names a fact in its present words, so that an offer never acts on one that has been edited since."""
    return f"{fact.ref}/{replace(fact, meta={}, path=MEMORY).ref[-4:]}"


def offer_candidate(editor: FactEditor, candidate: FactCandidate, replaces: Entry | None, reason: str) -> None:
    # Late, as listing and answering offers needs none of the heads.
    from nightdesk.sleep.fact_editor import checksum
    from nightdesk.sleep.headings import headings_for
    from nightdesk.sleep.importance import importance

    line, pick, change, classifier = candidate.line, candidate.pick, editor.change, editor.desk.classifier
    known = (*editor.facts, *change.document(OFFERS).entries, *ever_written(editor.desk.mind, OFFERS))
    if pick.text in {entry.text for entry in known}:
        return
    meta: dict[str, object] = {"since": line.date, "importance": importance(pick, editor.head), "until": pick.expires}
    meta |= {"sum": checksum(pick.text), REASON: reason}
    rewords = replaces is not None and line.ref in replaces.sources
    if replaces:
        meta[REWORDS if rewords else REPLACES] = version(replaces)
    headings = (replaces and replaces.headings) or headings_for(pick.text, editor.facts, editor.head)
    ref = add_entry(change, OFFERS, candidate.labelled(classifier, replaces if rewords else None), headings, meta)
    editor.report.record(change, "rewordings" if rewords else "offered", f"{ref} from {line.ref}")


def waiting(mind: Mind) -> list[Entry]:
    """Left out are those that are known by now, have expired, or reword a fact that has changed or gone."""
    facts = {fact.ref: fact for fact in mind.document(MEMORY).entries}
    texts, today = {fact.text for fact in facts.values()}, str(mind.clock.now().date())
    return [
        entry
        for entry in mind.document(OFFERS).entries
        if not (entry.ref in facts or entry.text in texts or entry.meta.get("until", today) < today)
        and (REWORDS not in entry.meta or displaced(entry, facts))
    ]


def displaced(offer: Entry, facts: Mapping[str, Entry]) -> list[Entry]:
    """The facts that accepting it would reword or archive."""
    named = (offer.meta.get(REWORDS) or offer.meta.get(REPLACES, "")).split(",")
    found = (facts.get(name.partition("/")[0]) for name in named)
    return [fact for fact in found if fact and version(fact) in named]


def as_fact(offer: Entry) -> Entry:
    return replace(offer, meta={key: value for key, value in offer.meta.items() if key not in (REPLACES, REASON)})


def accept(change: Change, decisions: Decisions, offer: Entry) -> Entry | None:
    """Gives the fact as it then stands in MEMORY.md."""
    old = displaced(offer, {fact.ref: fact for fact in change.document(MEMORY).entries})
    remove_entry(change, offer)
    if REWORDS not in offer.meta:
        fact = copy_entry(change, as_fact(offer), MEMORY)
        for replaced in old:
            retire_fact(change, replaced, "superseded", fact.ref, fact.date)
            decisions.add(change, "seen", replaced.ref, "retired")
        if fact.meta.get(NEWS, "yes") != "yes":
            decisions.add(change, "asked", fact.ref, fact.meta[NEWS])
    elif old:
        wording = replace(as_written(offer), sources=offer.sources, rests_on=guessed_from(offer) or (OWN_WORDS,))
        replace_entry(change, old[0], wording, {"sum": offer.meta.get("sum")})
        fact = replace(old[0], text=offer.text, meta={"id": old[0].ref})
    else:
        return None
    decisions.add(change, "seen", fact.ref, "added")
    return fact
