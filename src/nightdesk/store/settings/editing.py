"""Changes one setting in the text of nightdesk.yaml, and leaves the owner's comments and order alone."""

import json
from collections.abc import Sequence

import yaml

from nightdesk.errors import NightdeskError
from nightdesk.store.layout import SETTINGS
from nightdesk.store.settings.reading import compose, read_section
from nightdesk.store.settings.whole import Settings


def with_setting(text: str, name: str, value: str | bool | Sequence[str]) -> str:
    """`name` is dotted, such as channels.telegram.owner."""
    written, lines = json.dumps(value), text.splitlines()
    path, node, at, indent = name.split("."), compose(text), len(lines), 0
    while path and isinstance(node, yaml.MappingNode) and node.value:
        indent = node.value[0][0].start_mark.column
        # A section may stand twice, if it is empty once.
        if not (pairs := [(key, inner) for key, inner in node.value if key.value == path[0]]):
            break
        key, node = next((pair for pair in pairs if pair[1].value), pairs[0])
        if len(path) == 1:
            last = (
                node.value[-1] if isinstance(node, yaml.SequenceNode) and node.flow_style is False else node
            ).end_mark
            rest = lines[last.line][last.column :] if node.value or last.line == key.start_mark.line else ""
            at = key.start_mark.line
            lines[at : last.line + 1] = [f"{lines[at][: key.start_mark.column]}{path[0]}: {written}{rest}"]
        path, at, indent = path[1:], key.start_mark.line + 1, indent + 2
    lines[at:at] = [
        f"{' ' * (indent + 2 * depth)}{word}:{f' {written}' * (depth == len(path) - 1)}"
        for depth, word in enumerate(path)
    ]
    revised = "\n".join(lines) + "\n"
    if _written(revised, name) != written:
        raise NightdeskError(f"{SETTINGS} is laid out in a way that I cannot edit. Set `{name}` to {written} by hand.")
    return revised


def _written(text: str, name: str) -> str | None:
    try:
        value = read_section(Settings, compose(text))
    except NightdeskError:
        return None
    for word in name.split("."):
        value = getattr(value, word)
    return json.dumps(value)
