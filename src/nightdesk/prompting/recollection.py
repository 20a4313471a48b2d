"""What comes to mind for a message, and how it is put to the model."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from nightdesk.conversations.focus import Focus
from nightdesk.desk import Desk
from nightdesk.language.reactions import corrects
from nightdesk.memory.facts import ARCHIVE
from nightdesk.privacy.labels import Labelled
from nightdesk.recall.search import NEEDED, RELEVANT, Filters, Hit, Recall
from nightdesk.recall.specialists import wake
from nightdesk.recall.whole_notes import note_name
from nightdesk.store.mind import Mind
from nightdesk.store.records import ASSISTANT, OWNER, PROGRAM, Entry

# Records for a small model, which reads slowly and loses its way among many, and for a capable one.
FEW_RECORDS, MANY_RECORDS = 6, 20
_WHOLE_NOTE_CHARACTERS = 1500


@dataclass(frozen=True)
class Recollection:
    hits: tuple[Hit, ...] = ()  # best first
    further: tuple[Hit, ...] = ()  # the whole of the best hit's note, and what the specialists hold
    guidance: tuple[Labelled, ...] = ()  # from the specialists that woke

    def records(self, most: int) -> list[Hit]:
        further = {hit.entry.ref: hit for hit in self.further}
        best = [hit for hit in self.hits[:most] if hit.entry.ref not in further]
        leads = bool(self.hits) and self.hits[0].entry.ref in further
        return [*further.values(), *best] if leads else [*best, *further.values()]

    def led_by(self, first: Sequence[Hit]) -> "Recollection":
        refs = {hit.entry.ref for hit in first}
        return replace(self, hits=(*first, *(hit for hit in self.hits if hit.entry.ref not in refs)))

    def without_talk(self) -> "Recollection":
        return replace(self, hits=tuple(hit for hit in self.hits if not hit.entry.speaker))

    @property
    def needs_private(self) -> bool:
        return any(hit.text.private and hit.relevance >= NEEDED for hit in self.hits[:FEW_RECORDS])


def _was_corrected(mind: Mind, entry: Entry) -> bool:
    """Shown its own rejected reply, a small model gives it again."""
    if entry.speaker != ASSISTANT:
        return False
    after = next((e for e in mind.document(entry.path).entries if e.line > entry.line and e.speaker != PROGRAM), None)
    return after is not None and after.speaker == OWNER and corrects(after.text, entry.text)


def _without_retellings(hits: list[Hit]) -> list[Hit]:
    """Below a fact that it answered from, an earlier reply can add only a mistake, which a small model repeats."""
    kept: list[Hit] = []
    better_facts: set[str] = set()
    for hit in hits:
        if not hit.entry.speaker:
            better_facts.add(hit.entry.ref)
        if hit.entry.speaker != ASSISTANT or better_facts.isdisjoint(hit.entry.sources):
            kept.append(hit)
    return kept


def _relevant(
    mind: Mind, recall: Recall, text: str, context: Sequence[str], in_view: frozenset[str], mood: float
) -> list[Hit]:
    """Hits above the floor. The archive is tried only when nothing else is."""

    def kept(hits: list[Hit]) -> list[Hit]:
        asked = text.strip().casefold()
        new = (hit for hit in hits if hit.entry.ref not in in_view and hit.entry.text.casefold() != asked)
        return _without_retellings([hit for hit in new if not _was_corrected(mind, hit.entry)])

    wanted = MANY_RECORDS + min(len(in_view), 10)
    hits = kept(recall.search(text, wanted, context=context, mood=mood, floor=RELEVANT))
    if not hits and (mind.root / ARCHIVE).is_dir():
        hits = kept(recall.search(text, wanted, everything=True, filters=Filters(path=ARCHIVE), floor=RELEVANT))
    return hits[:MANY_RECORDS]


def _whole_note(recall: Recall, hits: Sequence[Hit]) -> list[Hit]:
    """All of the best hit's note, if it is short: six of a recipe's nine ingredients are no answer."""
    if not hits or hits[0].relevance < NEEDED or not note_name(hits[0].entry):
        return []
    whole = recall.whole_note(hits[0].entry.path)
    return whole if sum(len(hit.entry.text) for hit in whole) <= _WHOLE_NOTE_CHARACTERS else []


def recollect(desk: Desk, message: Labelled, focus: Focus, mood: float) -> Recollection:
    mind, recall = desk.mind, desk.recall
    in_view = frozenset(
        ref for exchange in focus.exchanges for part in (exchange.said, exchange.reply) for ref in part.sources[:1]
    )
    context = [exchange.said.text for exchange in focus.exchanges[-2:]]
    hits = _relevant(mind, recall, message.text[:2000], context, in_view, mood)
    awake = wake(recall, mind, desk.classifier, desk.encoder, message)
    further = [*_whole_note(recall, hits), *(hit for specialist in awake for hit in specialist.hits)]
    return Recollection(tuple(hits), tuple(further), tuple(specialist.guidance for specialist in awake))
