"""The brief and the warnings of events, each with the part of it that may go where others can read."""

from dataclasses import replace
from datetime import datetime, timedelta

from nightdesk.agenda.calendars.diary import Diary, in_order
from nightdesk.agenda.calendars.events import Event
from nightdesk.agenda.inbox import Delivery
from nightdesk.agenda.periods import midnight
from nightdesk.channels.letters import REVIEW, checked
from nightdesk.channels.mail import Letter
from nightdesk.channels.protocol import Button
from nightdesk.desk import Desk
from nightdesk.language.text import clip
from nightdesk.privacy.labels import Labelled, derive, fixed, kept_private
from nightdesk.prompting.brief import from_the_notes, in_sections, morning_brief
from nightdesk.tools.audience import left_behind
from nightdesk.tools.calendar_judging import VEIL, EventJudge


def brief_letter(desk: Desk, only_a_hint: bool = False) -> Letter | None:
    if not (brief := morning_brief(desk)):
        return None
    if only_a_hint:
        return Letter(fixed("Your morning brief is ready."), buttons=(Button("Show it", "/brief"),))
    instead = "Your brief is private, so it stays on your computer. `nightdesk brief` shows it there."
    return Letter(brief, instead, buttons=(REVIEW,), buttons_need_text=False, harmless=_harmless_brief(desk))


def harmless_warning(desk: Desk, warning: Delivery) -> Labelled | None:
    """The warning holds only its event's name, so the event is looked up for its marks."""
    name, judge = warning.text.text.partition(": ")[2], EventJudge(desk)
    named = [each for each in _events(desk, warning.due, warning.due + timedelta(1)) if each.name == name]
    if not named or any(judge(each).title == VEIL for each in named):
        return None
    text = str(warning).removesuffix(name) + judge(named[0]).name
    return checked(desk, derive(text, *map(_label, named)))


def _harmless_brief(desk: Desk) -> Labelled | None:
    now = desk.mind.clock.now()
    today = map(EventJudge(desk), _events(desk, now, midnight(now.date() + timedelta(1), now)))
    sections = {"Today": list(map(_line, today)), **from_the_notes(desk.mind, desk.classifier.label_entry)}
    going = {title: [line for line in lines if not desk.gate.objection(line)] for title, lines in sections.items()}
    if not (brief := in_sections(going)):
        return None
    left = left_behind(sum(len(sections[title]) - len(going[title]) for title in sections), "line")
    text = "\n\n".join([brief.text, *(f"{line} `nightdesk brief` shows the whole there." for line in left)])
    return checked(desk, derive(text, *(line for lines in going.values() for line in lines)))


def _events(desk: Desk, start: datetime, end: datetime) -> list[Event]:
    diary = Diary(desk.mind, desk.gate, ask_server=False)
    return in_order(diary.events(start, end) + diary.reminders(start, end))


def _label(event: Event) -> Labelled:
    return replace(fixed(""), sources=(*event.title.sources, *event.made_from))


def _line(event: Event) -> Labelled:
    line = derive(f"{'all day' if event.all_day else f'{event.start:%H:%M}'} {clip(event.name, 140)}", _label(event))
    return kept_private(line, event.title == VEIL)
