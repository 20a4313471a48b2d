"""Seven days of the calendar, and adding, moving and cancelling its events."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date, datetime, timedelta

from nightdesk.agenda.calendars.diary import Diary, in_order
from nightdesk.agenda.calendars.events import Event
from nightdesk.agenda.calendars.saving import check_editable
from nightdesk.agenda.calendars.timing import moved_to, unread_words
from nightdesk.agenda.periods import midnight
from nightdesk.agenda.when.questions import Answers
from nightdesk.errors import UsageError
from nightdesk.privacy.labels import Labelled, Origin
from nightdesk.tools.calendar_editing import Editor
from nightdesk.web.api_request import ApiRequest, Json
from nightdesk.web.asking import asking, phrase

_WEEK = timedelta(7)


def week(request: ApiRequest) -> Json:
    diary = Diary(request.mind, request.desk.gate)
    first = _day(request.text("from", str(diary.now.date())))
    events = diary.events(*_bounds(first, _WEEK, diary.now))
    days = [_day_json(diary, events, first + timedelta(n)) for n in range(_WEEK.days)]
    return {
        "days": days,
        "earlier": first - _WEEK,
        "later": first + _WEEK,
        "complete": diary.is_complete,
        "problems": diary.problems,
    }


@asking
def add(request: ApiRequest, chosen: list[int]) -> Json:
    what, when = phrase(request, "what"), phrase(request, "when")
    return _edit(request, "Add", chosen, lambda editor: editor.edit("add", what, when))


@asking
def move(request: ApiRequest, chosen: list[int]) -> Json:
    """With `preview`, the new time is only read back."""
    event, when, now = _shown_event(request), phrase(request, "when"), request.mind.clock.now()
    if unread_words(when, now) or not (target := moved_to(event, when, now, Answers(chosen))):
        raise UsageError("I cannot read that as a time. Try “Friday”, “3pm”, “Friday 2 to 4pm” or “an hour later”.")
    if request.flag("preview"):
        return {"said": f"On {target.when}."}
    return _edit(request, "Move", chosen, lambda editor: editor.move(event, when))


def cancel(request: ApiRequest) -> Json:
    event = _shown_event(request)
    series = request.flag("series") and event.occurrence is not None
    return _edit(request, "Cancel", [], lambda editor: editor.cancel(event, series))


def _edit(request: ApiRequest, verb: str, chosen: list[int], edit: Callable[[Editor], tuple[Event, Labelled]]) -> Json:
    desk = request.desk

    def label(name: str) -> Labelled:
        return replace(desk.classifier.label(phrase(request, "what"), Origin.OWNER), text=name)

    with desk.mind.change(f"{verb} an event") as change:
        _, receipt = edit(Editor(desk.mind, desk.gate, lambda: desk.encoder, change, Answers(chosen), label))
    return {"said": receipt.text, "commit": change.commit}


def _shown_event(request: ApiRequest) -> Event:
    """Found again in the calendar as it is now, so that a change made elsewhere is never overwritten."""
    diary = Diary(request.mind, request.desk.gate, ask_server=not request.flag("preview"))
    for event in diary.events(*_bounds(_day(request.text("day")), timedelta(1), diary.now)):
        if event.source and _key(event) == request.text("key"):
            check_editable(event.source)
            return event
    missing = "That event has been moved or cancelled since it was shown, so nothing was changed."
    raise UsageError(missing if diary.is_complete else " ".join(["Nothing was changed.", *diary.problems]))


def _key(event: Event) -> str:
    return f"{event.source and event.source.key} {event.uid} {event.start.isoformat()} {event.name}"


def _day(text: str) -> date:
    try:
        if 1900 < (day := date.fromisoformat(text)).year < 3000:
            return day
    except ValueError:
        pass
    raise UsageError(f"{text[:40]!r} is not a day of the calendar. Write one such as 2026-03-06.")


def _bounds(first: date, length: timedelta, now: datetime) -> tuple[datetime, datetime]:
    return midnight(first, now), midnight(first + length, now)


def _day_json(diary: Diary, events: list[Event], day: date) -> Json:
    """A reminder that comes many times a day is shown once, or it would crowd out the events."""
    start, end = _bounds(day, timedelta(1), diary.now)
    reminders = {each.uid: each for each in reversed(diary.reminders(start, end))}
    shown = in_order([*(event for event in events if event.overlaps(start, end)), *reminders.values()])
    return {"day": day, "events": [_event_json(event, day) for event in shown]}


def _event_json(event: Event, day: date) -> Json:
    source, within_the_day = event.source, event.start.date() == event.last_day == day
    return event.to_json() | {
        "key": _key(event),
        "when": event.when,
        "last_day": event.last_day,
        "hours": event.hours if within_the_day else None,
        "job": None if source else event.uid,
        "editable": bool(source and source.is_editable),
        "on_server": bool(source and source.on_server),
    }
