"""Events from iCalendar files, feeds and a CalDAV server, and from jobs."""

from nightdesk.agenda.calendars.sources import LARGEST_CALENDAR
from nightdesk.agenda.calendars.upcoming import Happening, between, problems, refresh, stale

__all__ = ["LARGEST_CALENDAR", "Happening", "between", "problems", "refresh", "stale"]
