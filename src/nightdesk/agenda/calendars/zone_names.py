"""What a calendar means by a zone's name."""

import hashlib
import re
from collections.abc import Iterable
from contextlib import suppress

from nightdesk.agenda.calendars.blocks import Line
from nightdesk.agenda.when.zones import find_zone

UNREADABLE = (ValueError, KeyError, TypeError, AttributeError, OverflowError, IndexError, AssertionError)


def defined_zone(definition: Iterable[Line]) -> str | None:
    """Registers a VTIMEZONE. The library remembers zones by name, across files, so each gets a name of its own."""
    import icalendar

    body = "\r\n".join(str(line) for line in definition if line.name != "TZID")
    unique = f"zone-{hashlib.sha256(body.encode()).hexdigest()[:16]}"
    with suppress(*UNREADABLE):
        icalendar.Timezone.from_ical(f"BEGIN:VTIMEZONE\r\nTZID:{unique}\r\n{body}".encode())
        if icalendar.timezone.tzp.timezone(unique):
            return unique
    return None


def known_zone(name: str) -> str | None:
    """The IANA name for a zone's own, its Windows name, or what Outlook's menu shows: "(UTC+01:00) Amsterdam, Berlin"."""
    from icalendar.timezone.windows_to_olson import WINDOWS_TO_OLSON

    windows = {key.lower(): str(zone) for key, zone in WINDOWS_TO_OLSON.items()}
    parts = [part.strip() for part in re.split(r"[(),/;]", name.lower()) if part.strip()]
    # An offset comes last, since it knows no summer time.
    for part in (name.lower(), *sorted(parts, key=lambda part: part.startswith(("utc", "gmt")))):
        standard = re.sub(r"(?: standard| daylight)? time(?: \d+)?$", " standard time", part)
        if found := windows.get(part) or windows.get(standard):
            return "UTC" if part == "utc" else found
        if zone := find_zone(part):
            return zone.key
    return None
