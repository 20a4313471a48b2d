"""One occurrence of an event, or of a reminder."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import takewhile
from typing import Any

from nightdesk.agenda.calendars.sources import Source
from nightdesk.agenda.jobfiles import as_staged
from nightdesk.agenda.jobs import load_jobs, marked_text
from nightdesk.agenda.runs import Runs
from nightdesk.agenda.when.days import spell_day
from nightdesk.privacy.labels import Labelled
from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change

_MOST_OF_ONE_JOB = 100


@dataclass(frozen=True)
class Event:
    title: Labelled
    start: datetime
    end: datetime  # exclusive
    all_day: bool = False
    place: str = ""
    busy: bool = True
    uid: str = ""
    source: Source | None = None  # None for a job in cron/
    occurrence: date | datetime | None = None  # in a series, the start that its rule gives this one
    is_reminder: bool = False
    marked: bool = False  # as private, in its calendar
    made_from: tuple[str, ...] = ()  # refs of the entries that its title came from

    @property
    def last_day(self) -> date:
        return max(self.start, self.end - timedelta(seconds=1)).date()

    @property
    def name(self) -> str:
        return f"{self.title.text} ({self.place})" if self.place else self.title.text

    @property
    def hours(self) -> str:
        """When it is, for a reader who knows its first day."""
        one_day = self.last_day == self.start.date()
        if self.all_day:
            return "all day" if one_day else f"all day, until {spell_day(self.last_day)}"
        if self.end - self.start >= timedelta(1):
            return f"{self.start:%H:%M} to {spell_day(self.end.date())}, {self.end:%H:%M}"
        return f"{self.start:%H:%M}" + (f"–{self.end:%H:%M}" if self.end > self.start else "")

    @property
    def when(self) -> str:
        return f"{spell_day(self.start.date())}, {self.hours}"

    def __str__(self) -> str:
        return f"{self.name} on {self.when}"

    def overlaps(self, start: datetime, end: datetime) -> bool:
        return self.start < end and (start < self.end or start <= self.start)

    def to_json(self) -> dict[str, Any]:
        return {
            "title": self.title.text,
            "start": self.start.isoformat(),
            "end": self.end.isoformat(),
            "all_day": self.all_day,
            "place": self.place,
            "busy": self.busy,
            "repeats": self.occurrence is not None,
            "reminder": self.is_reminder,
            "calendar": str(self.source) if self.source else None,
            "uid": self.uid,
        }


def from_jobs(
    mind: Mind, start: datetime, end: datetime, most: int = _MOST_OF_ONE_JOB, change: Change | None = None
) -> Iterator[Event]:
    """The reminders that are still to come, and the jobs that stand for events."""
    jobs, broken = load_jobs(mind)
    progress, zone = Runs(mind).see(jobs, broken), mind.clock.zone
    for job in as_staged(mind, jobs, change):
        if job.paused or job.conversation or not (job.do == "remind" or job.event):
            continue
        seen = progress[job.path]
        after = datetime.fromtimestamp(max(start.timestamp() - 1, mind.clock.now().timestamp(), seen.settled), zone)
        moments = job.schedule.upcoming(after, datetime.fromtimestamp(seen.first_seen, zone), most)
        due = [moment.astimezone(zone) for moment in takewhile(lambda moment: moment < end, moments)]
        if not due:
            continue
        title = marked_text(mind, job)
        for at in due:
            repeats = at if len(moments) > 1 else None
            yield Event(title, at, at, busy=job.event, uid=job.name, occurrence=repeats, is_reminder=not job.event)
