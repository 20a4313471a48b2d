"""The one clock. Nothing else asks the system for the date."""

import os
import time
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from nightdesk.errors import UsageError

# After this long a silence, the next message begins a new conversation.
CONVERSATION_GAP = timedelta(minutes=30)


def named_zone(name: str, where: str) -> ZoneInfo:
    try:
        return ZoneInfo(name)
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise UsageError(f"{where}: {name!r} is not a time zone. Use a name such as Europe/Berlin.") from None


def machine_zone() -> ZoneInfo:
    name = os.environ.get("TZ", "").lstrip(":") or os.path.realpath("/etc/localtime")
    try:
        return ZoneInfo(name.rpartition("zoneinfo/")[2])
    except (ZoneInfoNotFoundError, ValueError, OSError):
        import tzlocal

        try:
            return tzlocal.get_localzone()
        except (ZoneInfoNotFoundError, ValueError):
            raise UsageError(f"TZ: {name!r} is not a time zone. Use a name such as Europe/Berlin.") from None


class Clock:
    """Wall time in the owner's zone. NIGHTDESK_NOW, or `set`, moves its start; it runs on from there."""

    def __init__(self, zone: ZoneInfo) -> None:
        self.zone = zone
        self._offset = timedelta()
        if start := os.environ.get("NIGHTDESK_NOW"):
            try:
                self.set(datetime.fromisoformat(start))
            except ValueError:
                raise UsageError(f"NIGHTDESK_NOW: {start!r} is not a time. Write it as 2026-03-02T09:00.") from None

    def set(self, moment: datetime) -> None:
        aware = moment if moment.tzinfo else moment.replace(tzinfo=self.zone)
        self._offset = aware - datetime.fromtimestamp(time.time(), UTC)

    def now(self) -> datetime:
        return (datetime.fromtimestamp(time.time(), UTC) + self._offset).astimezone(self.zone)
