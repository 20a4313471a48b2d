"""Numbers and times in an entry's comment, which the owner may have edited or left out."""

import math
from collections.abc import Iterable
from datetime import datetime

from nightdesk.store.documents import Entry

DAY = 86_400


def number(entry: Entry, key: str, default: float, low: float, high: float) -> float:
    try:
        value = float(entry.meta.get(key, ""))
    except ValueError:
        return default
    return min(high, max(low, value)) if math.isfinite(value) else default


def stamp(moment: datetime) -> str:
    return moment.isoformat(timespec="minutes")


def days_since(entry: Entry, now: datetime, key: str = "at") -> float | None:
    """None for an entry with no such time, as one written by hand has none."""
    try:
        then = datetime.fromisoformat(entry.meta.get(key, ""))
    except ValueError:
        return None
    return (now - then.replace(tzinfo=then.tzinfo or now.tzinfo)).total_seconds() / DAY


def oldest_first(entries: Iterable[Entry]) -> list[Entry]:
    """Those that the program wrote, and so may drop. The owner's own are left out."""
    return sorted((entry for entry in entries if "at" in entry.meta), key=lambda entry: entry.meta["at"])
