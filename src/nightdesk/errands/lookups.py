"""Errands that only read. Code fetches what is asked for, and shows it or hands it to the model to answer from."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

from nightdesk.agenda.periods import find_period
from nightdesk.errands import forms
from nightdesk.errands.actions import use
from nightdesk.errands.choice import likely_errands
from nightdesk.errands.forms import fill
from nightdesk.language.text import clip
from nightdesk.language.words import content_words, is_negated
from nightdesk.memory.matching import best_matches
from nightdesk.models.protocol import Model
from nightdesk.privacy.labels import Labelled, derive, fixed
from nightdesk.recall.search import Hit
from nightdesk.recall.whole_notes import note_name
from nightdesk.tools import past
from nightdesk.tools.other_languages import time_words
from nightdesk.tools.tool import Context, NothingFits

NO_GUESSING = "Answer only from what you were told above. If it is not there, say that you have no record of it."
_MOST_SHOWN, _MOST_READ = 40, 20
_REWORK = re.compile(r"summar|\bsum up|\bgist\b|tl;?dr|translat|explain|main points|\bin short\b", re.I)
_MAY_BE_DIARY = 0.05
_DIARY = ("talk", "list_done", "remember", "correct")


@dataclass(frozen=True)
class Briefing:
    """What a small model is given, beyond the ordinary prompt, to answer a message."""

    looked_up: Sequence[Labelled] = ()
    advice: str = ""
    tools: Sequence[str] = ()
    must_call: bool = False
    whole: bool = False  # `looked_up` is all that bears on it, so ordinary recall could only mislead
    without_talk: bool = False  # shown earlier talk, the model would report on that


Lookup = Callable[[Context, Model | None], Labelled | Briefing]


def _shown(context: Context, title: str, hits: Sequence[Hit], line: Callable[[Hit], str]) -> Labelled:
    context.view.hits += hits[:_MOST_SHOWN]
    more = [f"And {len(hits) - _MOST_SHOWN} more, which `search` finds."] if len(hits) > _MOST_SHOWN else []
    lines = [f"- {line(hit)}" for hit in hits[:_MOST_SHOWN]]
    return derive("\n".join([title, *lines, *more]), *(hit.text for hit in hits[:_MOST_SHOWN]))


def _dated(hit: Hit) -> str:
    day = hit.entry.date
    return f"{day:%a} {day.day} {day:%b %Y}: {clip(hit.entry.text, 300)}" if day else clip(hit.entry.text, 300)


def _tells_of_life(context: Context, hit: Hit) -> bool:
    """Not a question or a request to the assistant."""
    likely = likely_errands(context.desk.encoder, hit.entry.text)
    return not hit.entry.text.endswith("?") and sum(likely.get(name, 1) for name in _DIARY) >= _MAY_BE_DIARY


def show_list(context: Context, _: Model | None) -> Labelled:
    return use(context, "show_list", name=context.message.text)


def show_reminders(context: Context, _: Model | None) -> Labelled:
    return use(context, "reminders")


def show_calendar(context: Context, _: Model | None) -> Labelled:
    named = find_period(time_words(context), context.change.clock.now(), "ahead")
    return use(context, "calendar", when=context.message.text if named else "")


def show_files(context: Context, _: Model | None) -> Labelled:
    return use(context, "list_files")


def question(context: Context, _: Model | None) -> Briefing:
    """The calendar is not in the index, so its events are looked up beside the records."""
    with suppress(NothingFits):
        return Briefing([use(context, "calendar", title=context.message.text)], NO_GUESSING)
    return Briefing(advice=NO_GUESSING)


def find_event(context: Context, _: Model | None) -> Labelled | Briefing:
    """The event is the whole answer. Given it to read, a small model may still say that it has no record."""
    with suppress(NothingFits):
        return use(context, "calendar", title=context.message.text)
    return Briefing(advice=NO_GUESSING)


def open_note(context: Context, _: Model | None) -> Labelled | Briefing:
    """Copying a note out would take a small model minutes, so it is asked only to rework one."""
    note = use(context, "read_file", path=context.message.text)
    return Briefing([note], whole=True) if _REWORK.search(context.message.text) else note


def what_happened(context: Context, _: Model | None) -> Labelled | Briefing:
    if not (period := find_period(time_words(context), context.change.clock.now(), "back")):
        return Briefing(advice=NO_GUESSING)
    hits = past.said_in(context.desk.recall, period)
    hits = [hit for hit in hits if _tells_of_life(context, hit)] or hits if len(hits) <= 5 * _MOST_SHOWN else hits
    if hits:
        one_day = period.start.date() == period.last_day
        return _shown(context, f"{period}:", hits, (lambda hit: clip(hit.entry.text, 300)) if one_day else _dated)
    with suppress(NothingFits):
        events = use(context, "calendar", when=f"{period.start:%Y-%m-%dT%H:%M} to {period.end:%Y-%m-%dT%H:%M}")
        return derive(f"I have no record of anything that you told me then. From the calendar:\n{events.text}", events)
    return fixed(f"I have no record of anything that you told me ({period}).")


def what_held_before(context: Context, _: Model | None) -> Briefing:
    before = past.outdated(context.desk.recall, context.message.text)
    return Briefing([past.listed(context, before, _MOST_READ)] if before else [], NO_GUESSING)


def _subject(context: Context, model: Model | None, question: str) -> str:
    subject = fill(context, model, forms.SUBJECT, [replace(context.message, text=question)])["subject"]
    if not content_words(subject) <= content_words(context.message.text):
        raise NothingFits("I could not tell what you are asking about.")
    return subject


def _denies(line: str, subject: str) -> bool:
    return any(is_negated(part) and content_words(part) & content_words(subject) for part in re.split(r"[,;.]", line))


def how_often(context: Context, model: Model | None) -> Labelled | Briefing:
    """Code counts, and shows what it counted, so that the owner can see a line that does not belong."""
    period = find_period(context.message.text, context.change.clock.now(), "back")
    subject = _subject(context, model, period.rest if period else context.message.text)
    hits = past.mentions_in(context.desk.recall, period, subject)
    named = [hit for hit in hits if best_matches(subject, [hit.entry.text])] or hits
    if not (hits := [hit for hit in named if _tells_of_life(context, hit) and not _denies(hit.entry.text, subject)]):
        return Briefing(advice=NO_GUESSING)
    days = len({hit.entry.date for hit in hits})
    title = f"{days} {'time' if days == 1 else 'times'}, going by the days on which you mentioned {subject}:"
    return _shown(context, title, hits, _dated)


def all_about(context: Context, model: Model | None) -> Labelled | Briefing:
    subject = _subject(context, model, context.message.text)
    hits = past.facts_about(context.desk.recall, subject)
    if not (
        hits := [hit for hit in hits[: 5 * _MOST_SHOWN] if not hit.entry.speaker or _tells_of_life(context, hit)]
        + hits[5 * _MOST_SHOWN :]
    ):
        return Briefing(advice=NO_GUESSING)

    def line(hit: Hit) -> str:
        name = note_name(hit.entry)
        return _dated(hit) if hit.entry.speaker else clip(hit.entry.text, 300) + (f" ({name})" if name else "")

    return _shown(context, f"What I know about {subject if content_words(subject) else 'you'}:", hits, line)
