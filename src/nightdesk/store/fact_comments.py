"""A fact's comment leaves out what its sources imply, and the reader puts that back."""

from collections.abc import Mapping

from nightdesk.store.layout import MEMORY, OFFERS
from nightdesk.store.records import day_in

_FACT_FILES = (MEMORY, OFFERS, "memory/archive")
_USUAL_IMPORTANCE = "3"


def _implied(path: str, meta: Mapping[str, object]) -> dict[str, str]:
    """A log line's ref opens with its day. A fact holds since its first line, and was said again in its latest."""
    if not (meta.get("from") and path.startswith(_FACT_FILES)):
        return {}
    days = [str(day_in(ref.partition("#")[0]) or "") for ref in str(meta["from"]).split(",")]
    if not days[0]:
        return {}
    return {"since": days[0]} | ({"again": max(days)} if max(days) > days[0] else {})


def in_full(path: str, meta: dict[str, str]) -> dict[str, str]:
    implied = _implied(path, meta)
    if (implied or "since" in meta) and path.startswith(_FACT_FILES):
        implied["importance"] = _USUAL_IMPORTANCE
    return meta | {key: value for key, value in implied.items() if key not in meta}


def in_short(path: str, meta: Mapping[str, object]) -> Mapping[str, object]:
    if not path.startswith(_FACT_FILES):
        return meta
    needless = {"importance": _USUAL_IMPORTANCE, "again": str(meta.get("since")), **_implied(path, meta)}
    return {key: value for key, value in meta.items() if str(value) != needless.get(key)}
