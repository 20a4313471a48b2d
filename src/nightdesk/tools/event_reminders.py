"""A reminder that hangs on an event in the calendar: "remind me an hour before the dentist"."""

import re

from nightdesk.agenda import reminders
from nightdesk.agenda.calendars.diary import Diary
from nightdesk.agenda.calendars.events import Event
from nightdesk.agenda.when.questions import Answers, Unclear
from nightdesk.agenda.when.replies import read_time
from nightdesk.agenda.when.requests import read_said
from nightdesk.agenda.when.sentence import OPENING, times_in
from nightdesk.errors import UsageError
from nightdesk.language.text import clip
from nightdesk.privacy.labels import Labelled, derive
from nightdesk.tools.calendar_matching import is_doubtful, naming_words, of_topic, search
from nightdesk.tools.calendar_viewing import about
from nightdesk.tools.tool import Context

_AHEAD_OF = re.compile(
    r"\W*(?P<lead>(?:\w+ ){1,3}?(?:min(?:ute)?|h(?:ou)?r|day|week)s?) before(?:hand)?\b"
    r"(?P<event>.*?)(?: to (?P<task>.+?))?(?:,? please)?[.!?]*",
    re.I,
)


def plan_before_an_event(context: Context, request: Labelled) -> reminders.Planned | None:
    """None unless the request names one coming event, or follows on from one."""
    opening = OPENING.search(request.text.lower())
    asked = opening and _AHEAD_OF.fullmatch(request.text[opening.end() :])
    if not (asked and context.by_owner) or times_in(asked["event"]):
        return None
    if not (event := _event(context, naming_words(asked["event"]))):
        return None
    start = f"{'' if event.all_day else f'{event.start:%I:%M%p} on '}{event.start.day} {event.start:%B %Y}"
    task = asked["task"] or clip(event.name, 120) + ("" if event.all_day else f" at {event.start:%H:%M}")
    try:
        when = read_time(f"{asked['lead']} before {start}")
        reading = read_said(task, when, context.change.clock.now(), Answers(()))
    except Unclear:
        raise UsageError(
            f"I set no reminder. Give its day and time: I could not count back from {event.when}."
        ) from None
    named = derive(task, request, about("", [event]))
    return reminders.plan_reading(context.desk.mind, context.change, reading, named)


def _event(context: Context, words: str) -> Event | None:
    desk = context.desk
    diary = Diary(desk.mind, desk.gate, context.change)
    if words:
        found = search(diary, lambda: desk.encoder, words, with_reminders=False)[1]
        found = [event for event in found if not is_doubtful(words, event)]
    else:
        found = of_topic(diary, context.conversation.topic_name("event") or "")
    coming = [event for event in found if event.start > diary.now]
    return coming[0] if len({event.uid for event in coming}) == 1 else None
