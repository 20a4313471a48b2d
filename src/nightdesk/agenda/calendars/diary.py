"""All of the owner's calendars as one, for any period."""

from collections.abc import Callable
from datetime import datetime
from typing import TYPE_CHECKING

from nightdesk.agenda.calendars.blocks import Block
from nightdesk.agenda.calendars.events import Event, from_jobs
from nightdesk.agenda.calendars.expanding import Calendar, title_of
from nightdesk.agenda.calendars.sources import OWN_CALENDAR, Source, all_sources, read
from nightdesk.agenda.calendars.upcoming import refresh_feeds, unreadable
from nightdesk.errors import NightdeskError
from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change

if TYPE_CHECKING:
    from nightdesk.privacy.gate.gate import Gate


class Diary:
    """Stale feeds and the server are read first. With a `change`, files in the mind are seen as it has staged them."""

    def __init__(self, mind: Mind, gate: "Gate", change: Change | None = None, ask_server: bool = True) -> None:
        self.mind, self.now, self._change = mind, mind.clock.now(), change
        self._unread = refresh_feeds(mind, gate, ask_server)
        self.calendars: list[Calendar] = []
        sources = all_sources(mind)
        if change and not any(source.path == OWN_CALENDAR for source in sources):
            sources.append(own_source(mind))
        for source in sources:
            try:
                if (text := _text(source, change)).strip():
                    self.calendars.append(Calendar(text, source, mind.clock.zone))
            except NightdeskError as error:
                if source.file.exists() or not (source.is_feed and self._unread):
                    self._unread.append(unreadable(source, error))

    @property
    def is_complete(self) -> bool:
        """False if a whole calendar could not be read, so that no time can be called free."""
        return not self._unread

    @property
    def problems(self) -> list[str]:
        """Why an answer may lack something. Ask after reading, since an event is parsed only when it is needed."""
        return self._unread + [problem for calendar in self.calendars for problem in calendar.problems]

    def names(self) -> set[str]:
        """Of every event that there is, as `Event.name` gives them."""
        return {_name(block) for calendar in self.calendars for blocks in calendar.series.values() for block in blocks}

    def events(self, start: datetime, end: datetime, names: set[str] | None = None) -> list[Event]:
        """In order. One that is in two calendars comes once, from the one that can be edited."""
        wanted: Callable[[Block], bool] = lambda block: names is None or _name(block) in names  # noqa: E731
        found: dict[object, Event] = {}
        for calendar in sorted(self.calendars, key=lambda each: not each.source.is_editable):
            for event in calendar.between(start, end, wanted):
                found.setdefault((event.name, event.start, event.end), event)
        return in_order(list(found.values()))

    def reminders(self, start: datetime, end: datetime) -> list[Event]:
        return list(from_jobs(self.mind, start, end, change=self._change))


def in_order(events: list[Event]) -> list[Event]:
    return sorted(events, key=lambda event: (event.start, not event.all_day, event.end))


def own_source(mind: Mind) -> Source:
    return Source(OWN_CALENDAR, mind.root / OWN_CALENDAR, path=OWN_CALENDAR)


def _text(source: Source, change: Change | None) -> str:
    if not change or not source.path:
        return read(source)
    if source.path == OWN_CALENDAR and not source.file.exists():
        return change.read(source.path)
    saved = read(source)
    return saved if change.is_empty else change.read(source.path)


def _name(block: Block) -> str:
    return f"{title_of(block)} ({place})" if (place := block.text("LOCATION")) else title_of(block)
