"""What happens when a conversation pauses or closes. With nothing new there is no call and no commit."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING

from nightdesk.inner.affect import feelings
from nightdesk.inner.affect.appraisal import appraise
from nightdesk.inner.affect.corrections import corrects, is_standing
from nightdesk.inner.affect.reactions import says_solved
from nightdesk.inner.affect.tone.signs import own_words, signs
from nightdesk.inner.affect.wording import stems
from nightdesk.inner.identity import how_tos, lessons, record
from nightdesk.inner.identity.attempts import Attempts
from nightdesk.inner.identity.conversations import Exchange, by_owner, conversations, exchanges, moment, transcript
from nightdesk.inner.identity.dispositions import learn
from nightdesk.inner.identity.slot import introspect
from nightdesk.memory.logs import ASSISTANT
from nightdesk.memory.unread import Unread
from nightdesk.store.documents import Entry
from nightdesk.store.lock import Busy
from nightdesk.store.writing import Change

if TYPE_CHECKING:
    from nightdesk.desk import Desk

_MOST_LINES = 600
_MOST_APPRAISALS = 3
_STILL_FELT = timedelta(days=7)
_TEACHES = 0.5
_STIRS = 0.7


@dataclass(frozen=True)
class Report:
    summary: str


def reflect(desk: "Desk") -> Report:
    """Feelings first, where there is a model, since they weigh the lessons."""
    with suppress(Busy), desk.mind.lock("reflect", wait=False):
        with desk.mind.change("Reflect on the conversation") as change:
            appraised = _feel(desk, change)
            _learn(desk, change)
        if change.commit:
            return Report(f"Reflected; conversations appraised: {appraised}.")
    return Report("Nothing new to reflect on.")


def settle(desk: "Desk") -> None:
    """The part of reflection that needs no model, for a conversation that nothing was running to close."""
    with (
        suppress(Busy),
        desk.mind.lock("reflect", wait=False),
        desk.mind.change("Learn from the last conversation") as change,
    ):
        _learn(desk, change)


def _learn(desk: "Desk", change: Change) -> None:
    settings, unread = desk.mind.settings.inner, Unread(desk.mind, "lessons")
    lines = unread.entries()
    talks = conversations(desk.mind, lines[-_MOST_LINES:])
    if not talks or not (settings.lessons or settings.awareness):
        return
    recent = [line for talk in talks for line in talk]
    reactions = {exchange.reaction: exchange for exchange in exchanges(desk.mind, recent)}
    for line in recent:
        exchange = reactions.get(line)
        if settings.lessons and by_owner(line):
            _take_lesson(desk, change, line, exchange)
        if settings.awareness and exchange and exchange.is_correction:
            record.note_error(desk, change, exchange)
        if settings.awareness and line.speaker == ASSISTANT:
            record.note_promise(desk, change, line)
        if settings.awareness and by_owner(line) and says_solved(line.text):
            record.close_promise(desk, change, line)
    unread.mark(change, lines)


def _take_lesson(desk: "Desk", change: Change, line: Entry, exchange: Exchange | None) -> None:
    if exchange.is_correction if exchange else is_standing(line.text):
        if lesson := lessons.corrected(desk, change, line, exchange.request if exchange else None):
            learn(desk, change, lesson)
    elif exchange and says_solved(line.text):
        how_tos.keep(desk, change, exchange)


def _feel(desk: "Desk", change: Change) -> int:
    mind, unread = desk.mind, Unread(desk.mind, "feelings")
    lines = unread.entries() if mind.settings.inner.feelings else []
    talks = conversations(mind, lines[-_MOST_LINES:])
    if not talks:
        return 0
    weighty = [t for t in talks if mind.clock.now() - moment(mind, t[-1]) < _STILL_FELT and _has_substance(t)]
    waiting, attempts = weighty[-_MOST_APPRAISALS:], Attempts(mind, "feelings", talks[-1])
    if waiting and not attempts.allowed:
        return 0
    failed = [talk for talk in waiting if not _appraise(desk, change, talk)]
    appraised = len(waiting) - len(failed)
    if failed:
        attempts.failed()
    if appraised or not failed:
        left = {line for talk in failed for line in talk}
        unread.mark(change, [line for line in lines if line not in left])
    return appraised


def _has_substance(talk: Sequence[Entry]) -> bool:
    return len(stems(" ".join(line.text[:500] for line in talk if by_owner(line)))) >= 3


def _charge(line: Entry, valence: float) -> float:
    """How well a line stands for the feeling. A glad one may come to mind later, so it must not quote a complaint."""
    frustration, substance = signs(own_words(line.text))[0], min(6, len(stems(line.text)))
    return substance + frustration if valence < 0 else substance - max(0, frustration) - 6 * corrects(line.text)


def _appraise(desk: "Desk", change: Change, talk: Sequence[Entry]) -> bool:
    lived = transcript(desk, talk)
    if (appraisal := appraise(desk.models, lived)) is None:
        return False
    said = [line for line in talk if by_owner(line)]
    charged = max(said, key=lambda line: _charge(line, appraisal.valence))
    feelings.keep(desk, change, appraisal, desk.classifier.label_entry(charged), moment(desk.mind, talk[-1]))
    may_learn = desk.mind.settings.inner.lessons and len(said) > 1 and not any(corrects(line.text) for line in said)
    if may_learn and appraisal.intensity >= _TEACHES and (lesson := lessons.proposed(desk, lived, appraisal)):
        learn(desk, change, lesson)
    if appraisal.ponder or appraisal.intensity >= _STIRS:
        introspect(desk, change, lived)
    return True
