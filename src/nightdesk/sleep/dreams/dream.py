"""One dream, from what is new in the logs to one commit. With nothing new there is no call and no commit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import TYPE_CHECKING

from nightdesk.inner.attempts import Attempts
from nightdesk.inner.awareness.introspection import introspect
from nightdesk.inner.dialogue import by_owner, said_at
from nightdesk.inner.dream_files import TOMORROW
from nightdesk.memory.entries import add_entry, remove_entry, set_meta
from nightdesk.memory.entry_meta import oldest_first, stamp
from nightdesk.memory.unread import Unread
from nightdesk.models.protocol import Model
from nightdesk.notices import progress
from nightdesk.privacy.labels import Labelled, Origin, derive
from nightdesk.sleep.dreams import core_notes, portrait, seeds, wording
from nightdesk.sleep.dreams.dream_journal import FOR_THE_OWNER, QUESTION, REVISITED, DreamJournal
from nightdesk.sleep.dreams.findings import Finding
from nightdesk.sleep.dreams.proposing import proposals
from nightdesk.sleep.dreams.remarks import matter_stems
from nightdesk.sleep.dreams.revising import revise
from nightdesk.sleep.dreams.searching import Material, search
from nightdesk.sleep.dreams.showing import shown, usable
from nightdesk.store.documents import Entry
from nightdesk.store.writing import Change

if TYPE_CHECKING:
    from nightdesk.desk import Desk

_REACH = timedelta(days=3)
_MOST_LINES = 400
_LINES_REFLECTED_ON = 5
_SILENCE = timedelta(hours=3)


@dataclass(frozen=True)
class DreamReport:
    summary: str
    path: str | None = None  # the journal, if anything was written


def dream(desk: "Desk", insist: bool = False) -> DreamReport:
    """`insist` asks the model again about lines on which it has already failed."""
    mind = desk.mind
    if not mind.settings.inner.dreams:
        return DreamReport("Dreams are off. Set `inner.dreams` in nightdesk.yaml to have them.")
    with mind.lock("dream"):
        unread = Unread(mind, "dream")
        lines = unread.entries()
        said = _latest(lines)
        if not said:
            return DreamReport("Nothing new to dream about.")
        attempts = Attempts(mind, "dream", said)
        if not (attempts.allowed or insist):
            return DreamReport("Nothing new to dream about.")
        model = desk.models.local() or (desk.models.cloud(background=True) if mind.settings.cloud.overflow else None)
        with mind.change("Dream") as change:
            journal = DreamJournal(change, mind.clock.now().date())
            answered = _dream(desk, journal, said, model)
            if answered:
                unread.mark(change, lines)
                for reaction in portrait.unheard(mind):
                    set_meta(change, reaction, dreamt=journal.day)
            else:
                change.after(attempts.failed)
    waits = "" if answered else " The model gave nothing usable, so the day waits for the next dream."
    if journal.is_empty:
        return DreamReport(f"Nothing worth a dream tonight.{waits}")
    return DreamReport(f"Dreamt {journal.path}{'' if model else ', with no model'}.{waits}", journal.path)


def _latest(lines: Sequence[Entry]) -> list[Entry]:
    """The owner's lines of the last few days in which they spoke. Older ones, as from an import, are left out."""
    said = [line for line in lines if by_owner(line)][-_MOST_LINES:]
    return [line for line in said if (said[-1].date or date.min) - (line.date or date.min) < _REACH]


def _dream(desk: "Desk", journal: DreamJournal, said: Sequence[Entry], model: Model | None) -> bool:
    """False if a capable model gave no answer. What code found is written all the same."""
    mind, settings = desk.mind, desk.mind.settings.inner
    with progress("Dreaming", 3) as advance:
        material = search(desk)
        advance(1)
        findings, answered = _findings(desk, material, model)
        advance(1)
        told = [_labelled(desk, each) for each in findings]
        for finding, line in zip(findings, told, strict=True):
            journal.remark(finding.heading, line.text, line)
        core_notes.check(desk, journal, said)
        if model and model.capable and answered:
            _reflect(desk, journal, [each.entry for each in material.said if each.entry in said], said[-1])
        advance(1)
    if settings.seeds:
        seeds.add_seeds(mind, desk.classifier, journal.change, said)
    if settings.portraits and portrait.is_due(mind, journal.day):
        portrait.paint(desk, journal)
    journal.write(told[0] if told else None)
    if findings:
        note = next((each for each in findings if each.heading == QUESTION), findings[0])
        _leave_note(journal.change, _labelled(desk, replace(note, mark=None)))
    return answered


def _findings(desk: "Desk", material: Material, model: Model | None) -> tuple[list[Finding], bool]:
    """The most pressing first, and whether the model answered."""
    threads = [wording.named(desk, thread) if model else thread.finding() for thread in material.threads]
    found = [*material.findings, *threads]
    added: list[Finding] | None = []
    if model and model.capable:
        added = proposals(desk, material, [each for each in found if each.heading != REVISITED])
        judged = {entry for each in added or () if each.heading == REVISITED for entry in each.cites}
        found = [each for each in found if each.heading != REVISITED or each.cites[0] not in judged]
    elif model and threads and all(each.heading != QUESTION for each in found):
        added = wording.question(desk, threads[0])
    return sorted([*found, *(added or ())], key=lambda each: FOR_THE_OWNER.index(each.heading)), added is not None


def _labelled(desk: "Desk", finding: Finding) -> Labelled:
    text = f"{finding.mark}: {finding.text}" if finding.mark else finding.text
    return derive(text, *map(desk.classifier.label_entry, finding.cites), *finding.shows, origin=Origin.DREAM)


def _reflect(desk: "Desk", journal: DreamJournal, telling: Sequence[Entry], last: Entry) -> None:
    """The assistant's thoughts on itself, from the fullest of the day's lines."""
    fullest = sorted(telling, key=lambda line: -len(matter_stems(line.text)))[:_LINES_REFLECTED_ON]
    if not (day := usable(desk, shown(desk, "Today the owner said", [line for line in telling if line in fullest]))):
        return
    revise(desk, journal, day)
    if desk.mind.clock.now() - said_at(desk.mind.clock, last) >= _SILENCE:
        introspect(desk, journal.change, day)


def _leave_note(change: Change, note: Labelled) -> None:
    for old in oldest_first(change.document(TOMORROW).entries):
        remove_entry(change, old)
    add_entry(change, TOMORROW, note, ("For tomorrow",), {"at": stamp(change.clock.now())})
