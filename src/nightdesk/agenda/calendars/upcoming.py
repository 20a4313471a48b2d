"""The next few days, from a cache that is cheap enough for every tick. Refreshing it also fetches the feeds."""

import json
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import TYPE_CHECKING, Any

from nightdesk.agenda.calendars import server_copy, sources
from nightdesk.agenda.calendars.blocks import outline
from nightdesk.agenda.calendars.events import from_jobs
from nightdesk.agenda.calendars.sources import Source, all_sources
from nightdesk.errors import NightdeskError
from nightdesk.privacy.labels import Labelled, Origin
from nightdesk.store.files import read_bytes, stamp, write_atomically
from nightdesk.store.mind import Mind

if TYPE_CHECKING:
    from nightdesk.privacy.gate.gate import Gate

_CACHE = "upcoming-events.json"
_DAYS_AHEAD = 9
_FEED_FRESH_FOR, _FILE_FRESH_FOR = 3500, 86400


@dataclass(frozen=True)
class Happening:
    start: datetime
    title: Labelled
    all_day: bool = False
    event: bool = True  # false for a plain reminder

    @property
    def clock(self) -> str:
        return "all day" if self.all_day else f"{self.start:%H:%M}"


def between(mind: Mind, start: datetime, end: datetime) -> list[Happening]:
    """Calendar events as last read, and reminders, in order. Whole-day events count on each of their days."""
    found = [Happening(each.start, each.title, event=not each.is_reminder) for each in from_jobs(mind, start, end, 7)]
    cache = _cache(mind)
    for source in all_sources(mind):
        for begins, title, all_day, origin in cache.get(source.key, {}).get("events", ()):
            moment = datetime.fromisoformat(begins).astimezone(mind.clock.zone)
            if (start.date() <= moment.date() if all_day else start <= moment) and moment < end:
                found.append(Happening(moment, Labelled(title, True, Origin(origin)), all_day))
    return sorted(dict.fromkeys(found), key=lambda happening: happening.start)


def stale(mind: Mind) -> list[str]:
    return [source.name for source in _stale(mind)]


def refresh(mind: Mind, gate: "Gate | None") -> None:
    """With no gate, feeds are left as they are. A calendar that cannot be read keeps its old events."""
    for source in _stale(mind):
        if gate or not source.is_feed:
            _refresh(mind, source, gate)


def refresh_feeds(mind: Mind, gate: "Gate", ask_server: bool) -> list[str]:
    """Fetches those that are stale, and with `ask_server` the CalDAV account. Returns why any could not be fetched."""
    are_stale = _stale(mind)
    for source in all_sources(mind):
        if ask_server if source.on_server else source.is_feed and source in are_stale:
            _refresh(mind, source, gate)
    cache = _cache(mind)
    return [text for each in all_sources(mind) if each.is_feed and (text := cache.get(each.key, {}).get("problem"))]


def problems(mind: Mind) -> list[str]:
    cache = _cache(mind)
    records = [cache.get(source.key, {}) for source in all_sources(mind)]
    return [text for record in records for text in (record.get("problem"), *record.get("faults", ())) if text]


def unreadable(source: Source, error: NightdeskError) -> str:
    return f"The calendar {source} cannot be read: {error}"


def _stale(mind: Mind) -> list[Source]:
    cache, now = _cache(mind), mind.clock.now().timestamp()

    def is_stale(source: Source) -> bool:
        kept = cache.get(source.key)
        limit = _FEED_FRESH_FOR if source.is_feed else _FILE_FRESH_FOR
        return not kept or abs(now - kept["at"]) > limit or kept["version"] != str(stamp(source.file))

    return list(filter(is_stale, all_sources(mind)))


def _refresh(mind: Mind, source: Source, gate: "Gate | None") -> None:
    from nightdesk.agenda.calendars.expanding import Calendar

    now = mind.clock.now()
    days = [datetime.combine(now.date() + timedelta(ahead), time(), now.tzinfo) for ahead in range(_DAYS_AHEAD + 1)]
    record: dict[str, Any] = {"at": now.timestamp(), "version": str(stamp(source.file)), "problem": None}
    try:
        if gate and source.on_server:
            server_copy.bring_up_to_date(source.file, gate, sources.LARGEST_CALENDAR)
            record["version"] = str(stamp(source.file))
        content = sources.fetch(source, gate) if gate and source.is_feed and not source.on_server else None
        calendar = Calendar(
            sources.read(source) if content is None else sources.text_of(content), source, mind.clock.zone
        )
        if content is not None:
            if not calendar.is_whole and source.file.exists() and outline(sources.read(source)).is_whole:
                raise NightdeskError("it came cut short, so its last whole copy is used.")
            write_atomically(source.file, content, durable=False)
            record["version"] = str(stamp(source.file))
        record["events"] = [
            (start.isoformat(), event.name, event.all_day, event.title.origin.value)
            for event in calendar.between(days[0], days[-1])
            for start in ([day for day in days if event.start <= day < event.end] if event.all_day else [event.start])
        ]
        if not calendar.is_whole:  # it may be half saved, and its lost events must still be warned of
            known = [each for each in _cache(mind).get(source.key, {}).get("events", ()) if each[0] >= str(now.date())]
            record["events"] = list(dict.fromkeys([*record["events"], *map(tuple, known)]))
        record["faults"] = calendar.problems
    except NightdeskError as error:
        record["problem"] = unreadable(source, error)
    cache = _cache(mind)
    cache[source.key] = cache.get(source.key, {}) | record
    write_atomically(mind.index_dir / _CACHE, json.dumps(cache).encode(), durable=False)


def _cache(mind: Mind) -> dict[str, dict[str, Any]]:
    try:
        return dict(json.loads(read_bytes(mind.index_dir / _CACHE) or b"{}"))
    except (ValueError, TypeError):
        return {}
