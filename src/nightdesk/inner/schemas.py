"""The pieces of the JSON schemas in which a model proposes something about itself."""

import re
from typing import Any

from nightdesk.language.text import clip

LONGEST_SENTENCE = 200
Schema = dict[str, Any]


def sentence(longest: int = LONGEST_SENTENCE) -> Schema:
    return {"type": "string", "maxLength": longest}


def choice(*options: str) -> Schema:
    return {"type": "string", "enum": list(options)}


def finished(text: str) -> str:
    """On one line. A server that holds a string to its length cuts it mid-word, so such an end is dropped."""
    line = " ".join(text.split())
    if len(text) < LONGEST_SENTENCE - 1 or line.endswith((".", "?", "!")):
        return line
    whole = re.match(r".*[.?!](?= )", line)
    return whole[0] if whole else clip(line, len(line) - 1)
