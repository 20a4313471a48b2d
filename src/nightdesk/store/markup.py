"""How one entry is spelled in markdown, so that any text reads back as that text and nothing more."""

import re
from collections.abc import Mapping
from urllib.parse import unquote

from nightdesk.store.marks import holds_a_mark

_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ufeff]")
# Each spot takes one more backslash when written and loses one when read.
_SPOTS = (
    (r"<", r"!--"),
    (r"", r"\#(?i:private|public)\b"),
    (r"^[ \t]*", r"\#{1,6}(?:[ \t\xa0]|$)"),
    (r"^[ \t]*", r"[-*+] \d\d?:\d\d "),
    (r"^[ \t]*", r"(?:=+|-+)$"),
)
_WRITE = [re.compile(rf"({before})((?<!\\)\\*{spot})", re.M) for before, spot in _SPOTS]
_READ = [re.compile(rf"({before})(?<!\\)\\(\\*{spot})", re.M) for before, spot in _SPOTS]
# Ours ends its line, unless the owner has typed on after it. Then its id or sources tell it from one that is quoted.
_COMMENT = re.compile(
    r"<!--[ \xa0]?((?:(?<!`<!-- )(?=(?:id|from):)())?(?:[a-z_]+:[^\s>]*[ \xa0])*[a-z_]+:[^\s>]*)[ \xa0]?-->[ \t\xa0]*"
    r"(?(2)|(?=$|#private|#public))",
    re.M,
)
# A tag that stands alone in backticks is being talked about.
_MARK = re.compile(r"[ \t\xa0]?(?<![\\/&#])(?!(?<=`)#\w+`)#(private|public)(?![\w-])", re.I)
_PUBLIC = re.compile(r"(?<!\S)#public(?!\S)", re.I)


def tidy(text: str) -> str:
    """The form in which text is stored: plain line ends, no control characters, no trailing space."""
    text = _CONTROLS.sub("", text.encode(errors="replace").decode()).replace("\r\n", "\n").replace("\r", "\n")
    return "\n".join(line.rstrip() for line in text.split("\n")).strip()


def escape(text: str) -> str:
    for spot in _WRITE:
        text = spot.sub(r"\1\\\2", text)
    return text


def unescape(text: str) -> str:
    if "\\" in text:
        for spot in _READ:
            text = spot.sub(r"\1\2", text)
    return text


def comment(meta: Mapping[str, object]) -> str:
    def quoted(value: object) -> str:
        return re.sub(r"[\s%<>]", lambda odd: "".join(f"%{byte:02X}" for byte in odd[0].encode()), str(value))

    pairs = [f"{key}:{quoted(value)}" for key, value in meta.items() if value not in (None, "")]
    return f"<!-- {' '.join(pairs)} -->" if pairs else ""


def split_comments(source: str) -> tuple[str, dict[str, str]]:
    """The source without our comments, and what they say. A child's comment adds its sources to the first."""
    meta: dict[str, str] = {}
    if "<!--" not in source:
        return source, meta
    for found in _COMMENT.finditer(source):
        for pair in found[1].split():
            key, _, value = pair.partition(":")
            if key == "from" and key in meta:
                meta[key] += f",{unquote(value)}"
            meta.setdefault(key, unquote(value))
    return "\n".join(line.rstrip() for line in _COMMENT.sub("", source).split("\n")), meta


def split_marks(source: str) -> tuple[str, bool | None]:
    """The source without #private and #public, and their verdict. Private wins, in any of its spellings."""
    if "#" in source and any(found[1].lower() == "private" for found in _MARK.finditer(source)):
        return _MARK.sub("", source), True
    if holds_a_mark(source):
        return source, True
    if "#" not in source:
        return source, None
    return (_MARK.sub("", source), False) if _PUBLIC.search(source) else (source, None)


def tail(marked: bool | None, meta: Mapping[str, object]) -> str:
    mark = {True: "#private", False: "#public", None: ""}[marked]
    return f"{mark} {comment(meta)}".strip()


def bullet(text: str, marked: bool | None, meta: Mapping[str, object], prefix: str = "") -> list[str]:
    """The lines of an entry. `prefix` is a log line's time and speaker."""
    body = escape(tidy(text))
    if not prefix:
        body = re.sub(r"^(\d\d?)(\\*:\d\d)", r"\1\\\2", body)
    first, *rest = body.split("\n")
    lines = [f"- {prefix}{first}", *(f"  {line}" if line else "" for line in rest)]
    if ending := tail(marked, meta):
        # On a line of its own it cannot spoil a closing code fence.
        lines[-1:] = [lines[-1], f"  {ending}"] if rest else [f"{lines[-1]} {ending}"]
    return lines


def unescape_time(text: str) -> str:
    return re.sub(r"^(\d\d?)\\(\\*:\d\d)", r"\1\2", text)
