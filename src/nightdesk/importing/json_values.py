"""Takes values out of other programs' JSON, where any field may be absent or of another type."""

from datetime import UTC, datetime, tzinfo
from decimal import Decimal
from typing import Any

_LARGEST_SECONDS = 10**11  # larger epoch values are milliseconds


def as_dict(value: Any) -> dict[str, Any]:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def as_text(value: Any) -> str:
    if not isinstance(value, str):
        return ""
    return value.replace("\0", "").encode(errors="replace").decode().strip()


def as_time(value: Any, zone: tzinfo) -> datetime | None:
    """An epoch number or ISO 8601 text, in `zone`; text with no offset is already there."""
    try:
        if isinstance(value, int | float | Decimal) and value > 1:
            seconds = float(value) / (1000 if value > _LARGEST_SECONDS else 1)
            return datetime.fromtimestamp(seconds, UTC).astimezone(zone)
        moment = datetime.fromisoformat(as_text(value))
        return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
    except (ValueError, OverflowError, OSError):
        return None
