"""What a phone may be shown of each event. No cloud model is shown any."""

from collections.abc import Collection
from dataclasses import replace
from functools import cache, cached_property

from nightdesk.agenda.calendars.events import Event
from nightdesk.agenda.jobs import Job, load_jobs
from nightdesk.desk import Desk
from nightdesk.privacy.labels import fixed
from nightdesk.tools.reminder_choice import judged_text

VEIL = fixed("Something private")


class EventJudge:
    """`unsaved` has the refs of log lines that are not yet committed, whose labels the caller has."""

    def __init__(self, desk: Desk, unsaved: Collection[str] = ()) -> None:
        self._desk, self._unsaved = desk, set(unsaved)
        self._judge = cache(desk.classifier.judge)

    def __call__(self, event: Event) -> Event:
        """The event as it is, or without a place that reads as private, or with only its time."""
        whole = self._judge(event.name)
        if (whole.private and whole.by_owner) or self._is_private(event):
            return replace(event, title=VEIL, place="", marked=False, made_from=())
        return replace(event, place="") if whole.private else event

    def _is_private(self, event: Event) -> bool:
        classifier = self._desk.classifier
        if event.marked or self._judge(event.title.text).private:
            return True
        if not (source := event.source):
            return event.uid not in self._jobs or judged_text(self._desk, self._jobs[event.uid]).private
        if classifier.is_private_path(source.path or str(source.file)):
            return True
        refs = set(event.made_from) - self._unsaved
        lines = self._desk.recall.judged(sorted(refs)) if refs else []
        # A line that is gone may have taken a mark with it.
        is_gone = refs - {line.ref for line, _ in lines}
        return bool(is_gone) or any(each.private for each in classifier.with_sources(lines, self._desk.recall.judged))

    @cached_property
    def _jobs(self) -> dict[str, Job]:
        return {job.name: job for job in load_jobs(self._desk.mind)[0]}
