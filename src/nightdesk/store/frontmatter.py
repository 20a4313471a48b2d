"""Reads and writes front matter.

A note's or skill's is YAML, read leniently: what cannot be read is reported, and makes the file private.
A job's is read line by line, since it needs neither nesting nor quotes, and a mistake is an error with its line.
"""

import json
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from nightdesk.store.marks import LABEL_KEYS, is_mark_line

_FENCE = re.compile(r"(?:-{3,}|\.\.\.)\s*$")
_KEY = re.compile(r"\s*([A-Za-z_][\w-]*)\s*:(?!//)\s*(.*?)\s*$")
_PRIVATE_KEY = re.compile(r"[\s\-\"'{]*private[\"']?\s*[:=]", re.I)
_UNQUOTED_CRON = re.compile(r"(\s*[\w-]+:[ \t]+)([*@][^#]*?)\s*(?:#.*)?$")
_FIELD = re.compile(r"([A-Za-z_][\w -]*?)\s*:\s*(.*)")
_QUOTED = re.compile(r"""(?:"([^"]*)"|'((?:[^']|'')*)')\s*(?:#.*)?""")
_MAX_LINES = 500
_NO = ("false", "no", "off", "0", "")


@dataclass(frozen=True)
class FrontMatter:
    values: dict[str, Any] = field(default_factory=dict)
    length: int = 0  # in lines, with its fences
    damage: tuple[int, str] | None = None
    private: bool = False


def _is_prose(block: list[str]) -> bool:
    """Notes may open with a rule that is no front matter."""
    if any(_PRIVATE_KEY.match(line) for line in block):
        return False
    filled = [line for line in block if line.strip()]
    first = next((line for line in filled if not line.startswith("#")), "")
    key = _KEY.match(first)
    return not key or (filled[0].startswith("#") and key[1][0].isupper())


def _says_private(values: dict[str, Any], block: list[str]) -> bool:
    said = [line[found.end() :] for line in block if (found := _PRIVATE_KEY.match(line))]
    said += [str(value) for key, value in values.items() if key.lower() == "private"]
    tags = [
        f"tags: {tag}"
        for key, value in values.items()
        if key.lower() in LABEL_KEYS
        for tag in (value if isinstance(value, list) else [value])
    ]
    # To YAML the tag in `tags: #private` or `- #private` is a comment, so the lines are read as well.
    return any(value.partition(" #")[0].strip(" \"'").lower() not in _NO for value in said) or any(
        map(is_mark_line, (*tags, *block))
    )


def _load(block: list[str]) -> tuple[dict[str, Any], tuple[int, str] | None]:
    import yaml

    quoted = [f"{cron[1]}{json.dumps(cron[2])}" if (cron := _UNQUOTED_CRON.match(line)) else line for line in block]
    try:
        # BaseLoader keeps every value as text: others read 17:30 as 1050.
        values = yaml.load("\n".join(quoted), yaml.BaseLoader)
        if isinstance(values, dict):
            return values, None
        damage = (2, "the front matter is not a list of `name: value` lines. Put a space after each colon")
    except (yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "context_mark", None) or getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or "it is not YAML"
        damage = (mark.line + 2 if mark else 2, f"the front matter cannot be read ({cause}). Put the value in quotes")
    return {key[1]: key[2].strip("\"'") for line in block if (key := _KEY.match(line))}, damage


def _fences(lines: list[str]) -> tuple[int | None, int | None]:
    """The indexes of the lines that open and close the front matter, where there are any."""
    opening = next((at for at, line in enumerate(lines) if line.strip()), None)
    if opening is None or len(rule := lines[opening].strip()) < 3 or rule.strip("-"):
        return None, None
    following = enumerate(lines[opening + 1 : opening + _MAX_LINES], opening + 1)
    return opening, next((at for at, line in following if _FENCE.match(line)), None)


def read_front_matter(lines: list[str]) -> FrontMatter:
    start, closing = _fences(lines)
    if start is None:
        return FrontMatter()
    block = [line.replace("\xa0", " ") for line in lines[start + 1 : closing or start + 21]]
    if closing is None:
        if _is_prose(block):
            return FrontMatter()
        return FrontMatter(
            damage=(start + 1, "the front matter is never closed. End it with a `---` line"), private=True
        )
    if _is_prose(block):
        return FrontMatter()
    values, damage = _load(block)
    if damage:
        # Stray prose between the fences stays searchable.
        readable = all(_KEY.match(line) or line[:1] in " \t-#" for line in block)
        return FrontMatter(values, closing + 1 if readable else 0, (damage[0] + start, damage[1]), True)
    return FrontMatter(values, closing + 1, None, _says_private(values, block))


class HeaderError(Exception):
    def __init__(self, line: int, message: str) -> None:
        super().__init__(message)
        self.line = line


@dataclass(frozen=True)
class Field:
    value: str
    line: int


def split_header(text: str) -> tuple[dict[str, Field], str]:
    """A job's fields, by lower-case key, and its body. A list's items are joined by commas. Raises HeaderError."""
    lines = text.splitlines()
    opening, closing = _job_fences(lines)
    return _fields(lines[:closing], opening + 1), "\n".join(lines[closing + 1 :]).strip()


def _job_fences(lines: list[str]) -> tuple[int, int]:
    opening, closing = _fences(lines)
    if opening is None:
        raise HeaderError(1, "it has no header; begin with ---, a `schedule:`, `every:` or `at:` line, and ---")
    if closing is None:
        raise HeaderError(opening + 1, "its header is never closed; add a line with --- after the settings")
    return opening, closing


def _fields(lines: list[str], first: int) -> dict[str, Field]:
    fields: dict[str, Field] = {}
    key, margin = "", 0
    for number, raw in enumerate(lines[first:], first + 1):
        line, indent = raw.strip(), len(raw) - len(raw.lstrip())
        if not line or line.startswith("#"):
            continue
        match = _FIELD.fullmatch(line)
        if key and (line.startswith("- ") or (indent > margin and not (match and fields[key].value))):
            items = filter(None, (fields[key].value, _unquoted(line.removeprefix("- "))))
            fields[key] = Field(", ".join(items), fields[key].line)
        elif not match:
            raise HeaderError(number, f"`{line[:40]}` is not of the form `key: value`")
        elif (key := re.sub(r"[ -]", "_", match[1].lower())) in fields:
            raise HeaderError(number, f"`{key}` is given twice; keep one")
        else:
            fields[key], margin = Field(_unquoted(match[2]), number), indent
    return fields


def _unquoted(value: str) -> str:
    if quoted := _QUOTED.fullmatch(re.sub("[“”]", '"', value)):
        return quoted[1] if quoted[1] is not None else quoted[2].replace("''", "'")
    return re.sub(r"(^|\s)#.*", "", value).strip()


def with_field(text: str, key: str, value: str | None) -> str:
    """The same file with one header line set, or removed if `value` is None. No other byte changes."""
    fields, _ = split_header(text)
    lines = text.splitlines(keepends=True)
    _, closing = _job_fences(lines)
    ending = "\r\n" if lines[closing - 1].endswith("\r\n") else "\n"
    place = slice(fields[key].line - 1, fields[key].line) if key in fields else slice(closing, closing)
    lines[place] = [] if value is None else [f"{key}: {value}{ending}"]
    return "".join(lines)


def with_front_matter(values: Mapping[str, object], body: str) -> str:
    """The content of a new file."""
    import frontmatter

    post = frontmatter.Post(body)
    post.metadata.update(values)
    return f"{frontmatter.dumps(post, sort_keys=False)}\n"
