"""Takes what is forgotten out of JSON, leaving it valid."""

import json
import re
from typing import Any

from nightdesk.forget.target import Target

# Their values are our own vocabulary: forgetting the word "owner" must not drop every message.
_VOCABULARY = {"origin", "role", "kind", "route", "channels", "answer", "outcome"}
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\dT[\d:.]+[+-][\d:]+")
_FIELD = re.compile(r"[a-z_]+")


def is_tainted(target: Target, value: Any, ours: bool = True) -> bool:
    """Whether the words, a copy of an erased entry or anything made from one is anywhere in the value.

    In a file of `ours` a date is only a stamp. In the owner's it may be the very thing.
    """
    if isinstance(value, dict):
        inner = (item for key, item in value.items() if key not in _VOCABULARY)
        return _cites(target, value) or any(is_tainted(target, item, ours) for item in inner)
    if isinstance(value, list):
        return any(is_tainted(target, item, ours) for item in value)
    if isinstance(value, str):
        return target.is_echoed_in(_TIMESTAMP.sub(" ", value)) or (not ours and target.is_in(value))
    return type(value) is int and target.is_in(str(value))


def cleaned(target: Target, value: Any, ours: bool = True) -> Any:
    """An item of a list goes whole, as does an object that names its sources. Other objects lose single keys."""
    if isinstance(value, list):
        return [item for item in value if not is_tainted(target, item, ours)]
    if not isinstance(value, dict):
        return None if is_tainted(target, value, ours) else value
    if _cites(target, value):
        return {}
    return {
        key: cleaned(target, inner, ours) if _is_container(inner) else inner
        for key, inner in value.items()
        if not target.is_in(key) and (_is_container(inner) or key in _VOCABULARY or not is_tainted(target, inner, ours))
    }


def cleaned_state(target: Target, value: Any) -> Any:
    """The same for the program's own files, whose readers expect every field: a record goes whole or stays whole."""
    if not isinstance(value, dict) or _cites(target, value):
        return cleaned(target, value)
    kept = {}
    for key, inner in value.items():
        revised = inner if key in _VOCABULARY else cleaned_state(target, inner)
        gone = target.is_in_label(key) or (revised != inner and revised in (None, {}))
        if gone and _FIELD.fullmatch(key):
            return {}
        if not gone:
            kept[key] = revised
    return kept


def without_in_json(target: Target, text: str) -> str | None:
    """The same text if it holds nothing to forget. None if it is not JSON."""
    try:
        value = json.loads(text)
        revised = cleaned(target, value, ours=False)
    except (ValueError, RecursionError):
        return None
    return text if revised == value else json.dumps(revised, ensure_ascii=False, indent=2) + "\n"


def _is_container(value: Any) -> bool:
    return isinstance(value, list) or (isinstance(value, dict) and "sources" not in value)


def _cites(target: Target, value: dict[str, Any]) -> bool:
    sources = value.get("sources")
    return isinstance(sources, list) and any(isinstance(ref, str) and ref in target.refs for ref in sources)
