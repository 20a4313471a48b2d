"""What comes to mind for a message, and how it is put to the model."""

from collections.abc import Sequence
from dataclasses import dataclass

from nightdesk.desk import Desk
from nightdesk.inner.affect.corrections import corrects
from nightdesk.inner.affect.cues import mood
from nightdesk.memory.facts import ARCHIVE
from nightdesk.privacy.labels import Labelled
from nightdesk.prompting.focus import Focus
from nightdesk.recall.notes import note_name
from nightdesk.recall.search import NEEDED, RELEVANT, Filters, Hit, Recall
from nightdesk.recall.specialists import wake
from nightdesk.store.records import ASSISTANT, OWNER, Entry

# Records for a small model, which reads slowly and loses its way among many, and for a capable one.
FEW_RECORDS, MANY_RECORDS = 6, 20
_WHOLE_NOTE_CHARACTERS = 1500


@dataclass(frozen=True)
class Recollection:
    hits: tuple[Hit, ...]  # best first
    further: tuple[Hit, ...]  # the whole of the best hit's note, and what the specialists hold
    guidance: tuple[Labelled, ...]  # from the specialists that woke

    def records(self, most: int) -> list[Hit]:
        further = {hit.entry.ref: hit for hit in self.further}
        best = [hit for hit in self.hits[:most] if hit.entry.ref not in further]
        leads = bool(self.hits) and self.hits[0].entry.ref in further
        return [*further.values(), *best] if leads else [*best, *further.values()]

    @property
    def needs_private(self) -> bool:
        return any(hit.text.private and hit.relevance >= NEEDED for hit in self.hits[:FEW_RECORDS])


def _was_corrected(desk: Desk, entry: Entry) -> bool:
    """Shown its own rejected reply, a small model gives it again."""
    if entry.speaker != ASSISTANT:
        return False
    after = next((e for e in desk.mind.document(entry.path).entries if e.line > entry.line), None)
    return after is not None and after.speaker == OWNER and corrects(after.text, entry.text)


def relevant(
    desk: Desk, text: str, context: Sequence[str] = (), in_view: frozenset[str] = frozenset(), most: int = FEW_RECORDS
) -> list[Hit]:
    """Hits above the floor. The archive is tried only when nothing else is."""

    def kept(hits: list[Hit]) -> list[Hit]:
        asked = text.strip().casefold()
        new = (hit for hit in hits if hit.entry.ref not in in_view and hit.entry.text.casefold() != asked)
        return [hit for hit in new if not _was_corrected(desk, hit.entry)]

    wanted = most + min(len(in_view), 10)
    hits = kept(desk.recall.search(text, wanted, context=context, mood=mood(desk), floor=RELEVANT))
    if not hits and (desk.mind.root / ARCHIVE).is_dir():
        hits = kept(desk.recall.search(text, wanted, everything=True, filters=Filters(path=ARCHIVE), floor=RELEVANT))
    return hits[:most]


def _whole_note(recall: Recall, hits: Sequence[Hit]) -> list[Hit]:
    """All of the best hit's note, if it is short: six of a recipe's nine ingredients are no answer."""
    if not hits or hits[0].relevance < NEEDED or not note_name(hits[0].entry):
        return []
    whole = recall.whole_note(hits[0].entry.path)
    return whole if sum(len(hit.entry.text) for hit in whole) <= _WHOLE_NOTE_CHARACTERS else []


def recollect(desk: Desk, message: Labelled, focus: Focus) -> Recollection:
    in_view = frozenset(
        ref for exchange in focus.exchanges for part in (exchange.said, exchange.reply) for ref in part.sources[:1]
    )
    context = [exchange.said.text for exchange in focus.exchanges[-2:]]
    hits = relevant(desk, message.text[:2000], context, in_view, MANY_RECORDS)
    awake = wake(desk.recall, desk.mind, message)
    further = [*_whole_note(desk.recall, hits), *(hit for specialist in awake for hit in specialist.hits)]
    return Recollection(tuple(hits), tuple(further), tuple(specialist.guidance for specialist in awake))
