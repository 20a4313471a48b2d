"""A small notation for the shape of JSON. A schema library would cost every tick a tenth of a second to import.

A type stands for its values, `[shape]` for a list, a tuple for any one of its shapes, and a function for what it accepts.
`{str: shape}` is an object with any keys. Another dict names keys: one that ends in `?` may be missing.
"""

from collections.abc import Callable
from datetime import datetime
from typing import Any

Shape = Any


def fits(value: object, shape: Shape) -> bool:
    if isinstance(shape, type):
        return isinstance(value, int | float if shape is float else shape)
    if isinstance(shape, dict):
        if not isinstance(value, dict):
            return False
        if str in shape:
            return all(fits(inner, shape[str]) for inner in value.values())
        return all(
            fits(value[name], inner) if (name := key.rstrip("?")) in value else name != key
            for key, inner in shape.items()
        )
    if isinstance(shape, list):
        return isinstance(value, list) and all(fits(item, shape[0]) for item in value)
    if isinstance(shape, tuple):
        return any(fits(value, choice) for choice in shape)
    return bool(shape(value)) if callable(shape) else value == shape


def sound_part(value: Any, shape: Shape) -> Any:
    """Of a collection, the items that fit; None for anything else."""
    if isinstance(shape, list) and isinstance(value, list):
        return [item for item in value if fits(item, shape[0])]
    if isinstance(shape, dict) and str in shape and isinstance(value, dict):
        return {key: item for key, item in value.items() if fits(item, shape[str])}
    return None


def only(keys: dict[str, Shape]) -> Callable[[Any], bool]:
    """An object that has no other keys."""
    names = {key.rstrip("?") for key in keys}
    return lambda value: fits(value, keys) and names.issuperset(value)


def row(*shapes: Shape) -> Callable[[Any], bool]:
    return lambda value: isinstance(value, list) and len(value) == len(shapes) and all(map(fits, value, shapes))


def accepted_by(read: Callable[[str], object]) -> Callable[[Any], bool]:
    """Text on which `read` raises no ValueError."""

    def accepts(value: object) -> bool:
        try:
            return isinstance(value, str) and read(value) is not None
        except ValueError:
            return False

    return accepts


def moment(value: object) -> bool:
    """A date and time with its offset."""
    return accepted_by(lambda text: datetime.fromisoformat(text).tzinfo)(value)


def seconds(value: object) -> bool:
    """Since 1970, within the years that a date can have."""
    return isinstance(value, int | float) and 0 <= value < 2.5e11
