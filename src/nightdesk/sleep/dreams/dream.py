"""One dream, from what is new in the logs to one commit. With nothing new there is no call and no commit."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import TYPE_CHECKING

from nightdesk.inner.attempts import Attempts
from nightdesk.inner.awareness.introspection import introspect
from nightdesk.inner.dialogue import by_owner, said_at
from nightdesk.inner.dream_files import TOMORROW
from nightdesk.language.text import clip
from nightdesk.memory.entries import add_entry, remove_entry, set_meta
from nightdesk.memory.entry_meta import oldest_first, stamp
from nightdesk.memory.unread import Unread
from nightdesk.notices import progress
from nightdesk.privacy.labels import Labelled, Origin, derive
from nightdesk.sleep.dreams import core_notes, dream_calls, portrait, seeds
from nightdesk.sleep.dreams.dream_journal import (
    FACT,
    HOW,
    HYPOTHESIS,
    LINKS,
    MATTERED,
    PORTRAIT,
    REVISITED,
    THEMES,
    DreamJournal,
    quoted,
    unmarked,
)
from nightdesk.sleep.dreams.material import DreamMaterial, gather
from nightdesk.store.documents import Entry
from nightdesk.store.writing import Change

if TYPE_CHECKING:
    from nightdesk.desk import Desk

_REACH = timedelta(days=3)
_MOST_LINES = 400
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
        has_model = bool(desk.models.local() or (mind.settings.cloud.overflow and desk.models.cloud(background=True)))
        with mind.change("Dream; `dream show` lists its ideas") as change:
            journal = DreamJournal(change, mind.clock.now().date())
            model_added = _dream(desk, journal, said, has_model, again=has_model and bool(attempts.failures))
            journal.write()
            if model_added or not has_model:
                unread.mark(change, lines)
                for reaction in portrait.unheard(mind):
                    set_meta(change, reaction, dreamt=journal.day)
            else:
                change.after(attempts.failed)
    if model_added or not has_model:
        return DreamReport(f"Dreamt {journal.path}{'' if model_added else ', with no model'}.", journal.path)
    failure = "The model gave nothing usable, so the day waits for the next dream."
    return (
        DreamReport(f"{failure} Themes and links are in {journal.path}.", journal.path)
        if change.commit
        else DreamReport(failure)
    )


def _dream(desk: "Desk", journal: DreamJournal, said: Sequence[Entry], has_model: bool, again: bool) -> bool:
    """Whether the model added anything. On a second try, code's part is already written."""
    material = gather(desk, said, journal.day)
    if not again:
        _from_the_logs(desk, journal, material, said)
        if desk.mind.settings.inner.portraits and portrait.is_due(desk.mind, journal.day):
            portrait.paint(desk, journal)
    model_added = has_model and _with_the_model(desk, journal, material, said)
    if not (again or model_added):
        why = "The model gave nothing usable" if has_model else "There was no model"
        journal.remark(HOW, f"{why}, so code listed the themes and links above.")
    return model_added


def _latest(lines: Sequence[Entry]) -> list[Entry]:
    """The owner's lines of the last few days in which they spoke. Older ones, as from an import, are left out."""
    said = [line for line in lines if by_owner(line)][-_MOST_LINES:]
    return [line for line in said if (said[-1].date or date.min) - (line.date or date.min) < _REACH]


def _from_the_logs(desk: "Desk", journal: DreamJournal, material: DreamMaterial, said: Sequence[Entry]) -> None:
    label = desk.classifier.label_entry
    for line in material.lines:
        journal.state(MATTERED, FACT, f"You said {quoted(line)}.", label(line))
    for theme, lines in material.themes.items():
        places = ", ".join(line.place for line in lines[:3])
        journal.state(THEMES, FACT, f'"{theme}" came up ({places}).', *map(label, lines[:3]))
    for line, far in material.links:
        journal.state(
            LINKS, HYPOTHESIS, f"{quoted(line, 100)} may bear on {quoted(far, 100)}.", label(line), label(far)
        )
    for hypothesis, line in material.revisited:
        text = f'"{clip(unmarked(hypothesis), 120)}", from {hypothesis.date}, may be tested by {quoted(line, 100)}.'
        journal.state(REVISITED, HYPOTHESIS, text, label(hypothesis), label(line))
    for reaction in portrait.unheard(desk.mind):
        journal.state(PORTRAIT, FACT, f"Of the last one you said {quoted(reaction)}.", label(reaction))
    core_notes.check(desk, journal, said)
    if material.themes:
        topics = f"The owner last spoke of: {', '.join(material.themes)}."
        sources = (label(lines[0]) for lines in material.themes.values())
        _leave_note(journal.change, derive(topics, *sources, origin=Origin.DREAM))
    if desk.mind.settings.inner.seeds:
        seeds.add_seeds(desk.mind, desk.classifier, journal.change, said)


def _with_the_model(desk: "Desk", journal: DreamJournal, material: DreamMaterial, said: Sequence[Entry]) -> bool:
    with progress("Dreaming", 3) as advance:
        proposal = dream_calls.ask_for_dream(
            desk, journal, material, portrait.unheard(desk.mind), portrait.last_picture(desk)
        )
        if proposal is None:
            return False
        if note := proposal.sentence("tomorrow"):
            _leave_note(journal.change, note)
        advance(1)
        dream_calls.revise(desk, journal, material)
        advance(1)
        if desk.mind.clock.now() - said_at(desk.mind.clock, said[-1]) >= _SILENCE:
            introspect(desk, journal.change, dream_calls.usable(desk, dream_calls.the_day(desk, material)))
        advance(1)
    return True


def _leave_note(change: Change, note: Labelled) -> None:
    for old in oldest_first(change.document(TOMORROW).entries):
        remove_entry(change, old)
    add_entry(change, TOMORROW, note, ("For tomorrow",), {"at": stamp(change.clock.now())})
