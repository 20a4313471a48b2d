"""Appraises conversations that have paused or closed, and learns from them. With nothing new there is no call and no commit."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import timedelta
from typing import TYPE_CHECKING

from nightdesk.inner.attempts import Attempts
from nightdesk.inner.awareness import record
from nightdesk.inner.awareness.introspection import introspect, thinks_for_itself
from nightdesk.inner.dialogue import Feedback, by_owner, conversations, excerpt, feedback_in, said_at, to_owner
from nightdesk.inner.feelings import feelings
from nightdesk.inner.feelings.appraisal import appraise
from nightdesk.inner.lessons import extraction, how_tos
from nightdesk.inner.lessons.dispositions import learn
from nightdesk.inner.likeness import Compare, comparer
from nightdesk.inner.satisfaction import says_solved
from nightdesk.inner.tone.signs import signs
from nightdesk.language.reactions import corrects, is_standing
from nightdesk.language.subjects import subject_stems
from nightdesk.language.text import own_words
from nightdesk.memory.unread import Unread
from nightdesk.store.clock import CONVERSATION_GAP
from nightdesk.store.documents import Entry
from nightdesk.store.lock import Busy
from nightdesk.store.writing import Change

if TYPE_CHECKING:
    from nightdesk.conversations.conversation import Conversation
    from nightdesk.desk import Desk

_MOST_LINES = 600
_MOST_APPRAISALS = 3
_STILL_FELT = timedelta(days=7)
_TEACHES = 0.5
_STIRS = 0.7


@dataclass(frozen=True)
class ReflectionReport:
    summary: str


def reflect(desk: "Desk") -> ReflectionReport:
    """Feelings first, where there is a model, since they weigh the lessons."""
    with suppress(Busy), desk.mind.lock("reflect", wait=False):
        with desk.mind.change("Reflect on the conversation") as change:
            appraised = _appraise_unread(desk, change)
            _learn(desk, change)
        if change.commit:
            return ReflectionReport(f"Reflected; conversations appraised: {appraised}.")
    return ReflectionReport("Nothing new to reflect on.")


def learn_from_earlier_conversations(desk: "Desk", conversation: "Conversation", message: str) -> None:
    """Commits a lesson left waiting by another conversation or before a long pause, and notes if `message` holds one.

    With no daemon and no open chat, nothing else reflects when a conversation ends.
    """
    resumed = conversation.is_new or conversation.pause is None or conversation.pause >= CONVERSATION_GAP
    with desk.mind.state.edit("lesson-waiting", dict[str, str]()) as state:
        due = "waiting" in state and (resumed or state["waiting"] != conversation.id)
        if due:
            del state["waiting"]
        if corrects(message) or says_solved(message):
            state["waiting"] = conversation.id
    if due:
        learn_from_logs(desk)


def learn_from_logs(desk: "Desk") -> None:
    """The part of reflection that needs no model, in a commit of its own."""
    with (
        suppress(Busy),
        desk.mind.lock("reflect", wait=False),
        desk.mind.change("Learn from the last conversation") as change,
    ):
        _learn(desk, change)


def _compare(desk: "Desk") -> Compare:
    return comparer(desk.mind, lambda: desk.encoder)


def _learn(desk: "Desk", change: Change) -> None:
    settings, unread = desk.mind.settings.inner, Unread(desk.mind, "lessons")
    lines = unread.entries()
    talks = conversations(desk.mind.clock, lines[-_MOST_LINES:])
    if not talks or not (settings.lessons or settings.awareness):
        return
    spoken = {line for talk in talks for line in talk}
    recent = [line for line in lines if line in spoken]
    reactions = {feedback.reaction: feedback for feedback in feedback_in(desk.mind, recent)}
    for line in recent:
        feedback = reactions.get(line)
        if settings.lessons and by_owner(line):
            _take_lesson(desk, change, line, feedback)
        if settings.awareness and feedback and feedback.is_correction:
            record.note_error(change, desk.classifier, feedback)
        if settings.awareness and to_owner(line):
            record.note_promise(change, desk.classifier, line)
        if settings.awareness and by_owner(line) and says_solved(line.text):
            record.close_promise(change, _compare(desk), line)
    unread.mark(change, lines)


def _take_lesson(desk: "Desk", change: Change, line: Entry, feedback: Feedback | None) -> None:
    if feedback.is_correction if feedback else is_standing(line.text):
        request = feedback.request if feedback else None
        if lesson := extraction.from_owner(change, desk.classifier, desk.encoder, line, request):
            learn(change, desk.classifier, _compare(desk), lesson)
    elif feedback and says_solved(line.text):
        how_tos.keep(change, desk.classifier, _compare(desk), feedback)


def _appraise_unread(desk: "Desk", change: Change) -> int:
    mind, unread = desk.mind, Unread(desk.mind, "feelings")
    lines = unread.entries() if mind.settings.inner.feelings else []
    talks = conversations(mind.clock, lines[-_MOST_LINES:])
    if not talks:
        return 0
    weighty = [t for t in talks if mind.clock.now() - said_at(mind.clock, t[-1]) < _STILL_FELT and _has_substance(t)]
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
    return len(subject_stems(" ".join(line.text[:500] for line in talk if by_owner(line)))) >= 3


def _fit_as_quotation(line: Entry, valence: float) -> float:
    """How well a line stands for the feeling. A glad one may come to mind later, so it must not quote a complaint."""
    frustration, substance = signs(own_words(line.text))[0], min(6, len(subject_stems(line.text)))
    return substance + frustration if valence < 0 else substance - max(0, frustration) - 6 * corrects(line.text)


def _appraise(desk: "Desk", change: Change, talk: Sequence[Entry]) -> bool:
    lived = excerpt(desk.classifier, talk)
    if (appraisal := appraise(desk.models, lived)) is None:
        return False
    said = [line for line in talk if by_owner(line)]
    quoted = max(said, key=lambda line: _fit_as_quotation(line, appraisal.valence))
    feelings.keep(
        change,
        desk.classifier,
        _compare(desk),
        appraisal,
        desk.classifier.label_entry(quoted),
        said_at(change.clock, talk[-1]),
    )
    if not thinks_for_itself(desk):
        return True
    may_learn = desk.mind.settings.inner.lessons and len(said) > 1 and not any(corrects(line.text) for line in said)
    if (
        may_learn
        and appraisal.intensity >= _TEACHES
        and (lesson := extraction.from_model(desk.models, lived, appraisal))
    ):
        learn(change, desk.classifier, _compare(desk), lesson)
    if appraisal.ponder or appraisal.intensity >= _STIRS:
        introspect(desk, change, lived)
    return True
