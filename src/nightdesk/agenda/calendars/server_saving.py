"""Writes events to the CalDAV server, and only over the version that was read."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta

from nightdesk.agenda.calendars import server_copy
from nightdesk.agenda.calendars.blocks import outline
from nightdesk.agenda.calendars.events import Event
from nightdesk.agenda.calendars.expanding import Calendar
from nightdesk.agenda.calendars.server_copy import Copied
from nightdesk.agenda.calendars.sources import LARGEST_CALENDAR, Source
from nightdesk.errors import NightdeskError
from nightdesk.privacy.gate.caldav import Account, ChangedElsewhere, connected
from nightdesk.privacy.gate.dav import NoAnswer
from nightdesk.privacy.gate.gate import Gate


def create(gate: Gate, source: Source, event: Event, text: str) -> None:
    """`text` is a calendar that holds this event alone. It leaves under the label of the event's title."""
    calendars = server_copy.load(source.file)
    with _writing(gate, source) as account:
        if not calendars:
            server_copy.bring_up_to_date(source.file, gate, LARGEST_CALENDAR)
            calendars = server_copy.load(source.file)
        calendar = _for_new_events(calendars, gate.mind.settings.caldav.calendar)
        account.create(url := f"{calendar.url}{event.uid}.ics", replace(event.title, text=text))
    _note(source, calendars, calendar, url, text)


def change(gate: Gate, event: Event, revise: Callable[[str], str]) -> None:
    """An event of which `revise` leaves nothing is deleted."""
    assert event.source
    calendars = server_copy.load(event.source.file)
    holding = [
        (calendar, url)
        for calendar in calendars
        for url, (_, text) in calendar.events.items()
        if "BEGIN:VCALENDAR" in text.upper() and any(block.uid == event.uid for block in outline(text).blocks)
    ]
    with _writing(gate, event.source) as account:
        if len(holding) != 1:
            raise NightdeskError("that event is there more than once, or no more. Change it in your calendar program.")
        calendar, url = holding[0]
        etag, old = calendar.events[url]
        # Another process may have fetched a newer version since the event was found.
        then = Calendar(old, event.source, gate.mind.clock.zone).between(event.start, event.end + timedelta(minutes=1))
        if not any((each.name, each.start, each.end) == (event.name, event.start, event.end) for each in then):
            raise ChangedElsewhere
        new = revise(f"{old}\n")
        left = new if any(block.kind == "VEVENT" for block in outline(new).blocks) else None
        account.replace(url, etag, left)
    _note(event.source, calendars, calendar, url, left)


@contextmanager
def _writing(gate: Gate, source: Source) -> Iterator[Account]:
    try:
        with connected(gate) as account:
            yield account
    except ChangedElsewhere:
        raise NightdeskError(
            "That event has just been changed elsewhere, so I left it as it is. Look at it, then ask again."
        ) from None
    except NoAnswer as error:
        raise NightdeskError(
            f"I cannot tell whether the calendar {source} took the change: {error} Look before you ask again."
        ) from None
    except NightdeskError as error:
        raise NightdeskError(f"Nothing was changed in the calendar {source}: {error}") from None


def _for_new_events(calendars: list[Copied], wanted: str) -> Copied:
    """It is never guessed, since others may read one of them."""
    if not (writable := [each for each in calendars if each.writable]):
        raise NightdeskError("you may only read it.")
    fitting = [each for each in writable if not wanted or each.name.casefold() == wanted.casefold()]
    if len(fitting) != 1:
        names = ", ".join(each.name for each in writable)
        raise NightdeskError(f"set `caldav.calendar` in nightdesk.yaml to the one for new events: {names}.")
    return fitting[0]


def _note(source: Source, calendars: list[Copied], calendar: Copied, url: str, text: str | None) -> None:
    """Keeps the copy right even if the server cannot be read again. With no versions, the next reading replaces it."""
    calendar.version = ""
    calendar.events.pop(url, None)
    calendar.events |= {url: ["", text]} if text else {}
    server_copy.keep(source.file, calendars)
