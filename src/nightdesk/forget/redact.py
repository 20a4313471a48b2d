"""One version of one file without what is forgotten. The same rules serve today's files and all of history."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import PurePosixPath
from urllib.parse import unquote

from nightdesk.agenda.calendars.blocks import Block, split_blocks
from nightdesk.forget.structured import without_in_json
from nightdesk.forget.target import Target
from nightdesk.privacy.labels import Origin, origin_of
from nightdesk.sources.formats import BINARY, has_suffix
from nightdesk.store import layout
from nightdesk.store.documents import Document, Entry, parse
from nightdesk.store.encoding import NotText, decode, encode_like
from nightdesk.store.markup import split_comments
from nightdesk.store.records import ASSISTANT, OWNER, PROGRAM, day_in
from nightdesk.store.starter import starter_files

# Cutting lines from these would break the mind, and `privacy.terms` may name the words in order to guard them.
_MACHINERY = (layout.MARKER, layout.SETTINGS, "agent.py", ".gitattributes")
# A job or a specialist is about one thing, so it goes whole.
_SINGLE_TOPIC = ("cron/", "memory/specialists/")
_OUR_NAMING = re.compile(
    r"^(?:memory/(?:\.review/offers\.md|self|specialists|archive|media|\.\w+)|cron/done|[^/]+)(?:/|$)|(?:SKILL)?\.\w+$"
)
_CALENDAR_MACHINERY = re.compile(r"^(?:BEGIN|END|DT\w+|RRULE|EXDATE|RECURRENCE-ID|SEQUENCE|UID)\b.*|^[\w-]+|\\n", re.M)
_BOOKKEEPING = {
    "id",
    "from",
    "by",
    "since",
    "until",
    "importance",
    "origin",
    "told",
    "why",
    "chat",
    "route",
    "outside",
    "audience",
    "sum",
    "reason",
    "replaces",
    "rewords",
}

# A file that is still as shipped holds nothing of the owner's: forgetting "sleep" must not take the job of that name.
shipped = cache(starter_files)


@dataclass(frozen=True)
class Redaction:
    content: bytes | None  # None: the file goes
    entries: tuple[Entry, ...] = ()
    lines: tuple[tuple[int, str], ...] = ()  # what goes besides whole entries, by line number


def is_erasable(path: str) -> bool:
    top = path.partition("/")[0]
    return top in layout.OUR_PATHS and top not in _MACHINERY and not top.startswith(".")


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown"))


def text_of(content: bytes) -> str | None:
    try:
        return decode(content)
    except NotText:
        return None


def _may_concern(target: Target, path: str, text: str) -> bool:
    """A quick test that spares most files from being parsed."""
    if _is_named(target, path) or target.is_in(text):
        return True
    cited = (ref for refs in re.findall(r"\b(?:from|id):([^\s>]+)", text) for ref in unquote(refs).split(","))
    # An entry with no id is known by its words and its file's day, which only parsing shows.
    family = f"{day_in(PurePosixPath(path).name) or 'note'}#"
    return not target.refs.isdisjoint(cited) or any(ref.startswith(family) for ref in target.refs)


def says(target: Target, entry: Entry) -> bool:
    """Whether the entry itself has the words, or stands under a heading that has."""
    speaker = entry.speaker if entry.speaker not in (None, OWNER, ASSISTANT, PROGRAM) else ""
    details = (value for key, value in entry.meta.items() if key not in _BOOKKEEPING)
    return any(target.is_in(part) for part in (entry.text, speaker, *entry.headings, *details) if part)


def entries_to_erase(target: Target, document: Document) -> list[Entry]:
    to_erase: list[Entry] = []
    last_erased: dict[str | None, bool] = {}  # by conversation, since the lines of several may alternate
    for entry in document.entries:
        # A reply or a receipt that names no sources is made from the line before it.
        is_answer = entry.speaker and (entry.speaker == PROGRAM or origin_of(entry) is Origin.ASSISTANT)
        chat = entry.meta.get("chat")
        last_erased[chat] = (
            not target.refs.isdisjoint((entry.ref, *entry.sources))
            or bool(is_answer and not entry.sources and last_erased.get(chat))
            or says(target, entry)
        )
        if last_erased[chat]:
            to_erase.append(entry)
    return list(document.entries) if _goes_whole(target, document, bool(to_erase)) else to_erase


def redact(target: Target, path: str, content: bytes) -> Redaction | None:
    """None if the file holds nothing to forget."""
    if shipped().get(path) == content:
        return None
    text = text_of(content)
    if text is not None and is_markdown(path):
        return _redact_markdown(target, path, content, text) if _may_concern(target, path, text) else None
    if _is_named(target, path):
        return Redaction(None)
    if text is None or has_suffix(path, BINARY):  # a PDF can be all text, but would not survive a cut
        return None
    if path.endswith(".json") and (revised := without_in_json(target, text)) is not None:
        return None if revised == text else Redaction(encode_like(content, revised), (), ((1, "the values with it"),))
    lines, is_data = text.split("\n"), path.endswith(".jsonl")
    if path.lower().endswith(".ics"):
        cut = _whole_events(target, text)
        return _without(content, lines, cut, []) if cut else None
    if not (is_data or target.is_in(text)):
        return None
    cut = {n for n, line in enumerate(lines) if is_data and (target.is_cited_in(line) or target.is_echoed_in(line))}
    cut |= _lines_with_it(target, lines, set(range(len(lines))))
    return _without(content, lines, cut, []) if cut else None


def _whole_events(target: Target, text: str) -> set[int]:
    """The lines of each event that has the words. Without only some of them it would be broken, or nameless."""
    lines = text.split("\n")

    def has_it(event: Block) -> bool:
        unfolded = re.sub(r"\n[ \t]", "", "\n".join(lines[event.first : event.end]))
        return target.is_in(_CALENDAR_MACHINERY.sub(" ", unfolded))

    events = (block for block in split_blocks(text) if block.kind != "VCALENDAR" and block.kind != "VTIMEZONE")
    return {number for event in events if has_it(event) for number in range(event.first, event.end)}


def _is_named(target: Target, path: str) -> bool:
    return path in target.files or target.is_in(_OUR_NAMING.sub("", path))


def _goes_whole(target: Target, document: Document, has_erased: bool) -> bool:
    path, header = document.path, document.header
    if _is_named(target, path) or target.is_cited_in(str(header.get("from", ""))):
        return True
    if path.startswith(_SINGLE_TOPIC) and has_erased:
        return True
    about = header.values() if path.startswith((*_SINGLE_TOPIC, "skills/")) else [header.get("title", "")]
    return "/" in path and any(target.is_in(str(value)) for value in about)


def _redact_markdown(target: Target, path: str, content: bytes, text: str) -> Redaction | None:
    document, lines = parse(path, text), text.split("\n")
    entries = entries_to_erase(target, document)
    if _goes_whole(target, document, bool(entries)):
        return Redaction(None, tuple(entries))
    loose = set(range(len(lines))).difference(*(range(entry.line - 1, entry.end) for entry in document.entries))
    bare = [split_comments(line)[0] if n in loose else line for n, line in enumerate(lines)]
    cut = _lines_with_it(target, bare, loose)
    for section in document.sections[1:]:
        if any(map(target.is_in, section.headings)) or _is_emptied(section.line, document, entries):
            cut.add(section.line - 1)
    if (body_start := document.sections[0].line) > 0:
        cut |= _continuations(lines, cut, body_start)
    return _without(content, lines, cut, entries) if cut or entries else None


def _is_emptied(heading_line: int, document: Document, to_erase: list[Entry]) -> bool:
    """A heading that the program made for forgotten entries alone would still tell what they were about."""
    section = next(section for section in document.sections if section.line == heading_line)
    if section.level < 2 or document.path in (layout.SCRATCHPAD, layout.HEARTBEAT) or not to_erase:
        return False
    later = (other.line for other in document.sections if other.line > section.line and other.level <= section.level)
    end = next(later, document.sections[-1].end + 1)
    if not any(section.line < entry.line < end for entry in to_erase):
        return False
    gone = {entry.line for entry in to_erase if entry.meta}
    return all(entry.line in gone for entry in document.entries if section.line < entry.line < end)


def _lines_with_it(target: Target, lines: list[str], among: set[int]) -> set[int]:
    found = {n for n in among if target.is_in(lines[n])}
    if len(target.tokens) > 1:  # the words may be wrapped over a line's end
        rest = among - found
        found |= {m for n in rest if n + 1 in rest and target.is_in(f"{lines[n]} {lines[n + 1]}") for m in (n, n + 1)}
    return found


def _continuations(lines: list[str], cut: set[int], header_length: int) -> set[int]:
    """The rest of a front matter value whose key goes."""
    more: set[int] = set()
    for n in range(1, header_length - 1):
        after_key = n - 1 in cut and lines[n - 1][:1].isalpha()
        if lines[n].startswith((" ", "\t", "- ")) and (after_key or n - 1 in more):
            more.add(n)
    return more


def _without(content: bytes, lines: list[str], cut: set[int], entries: list[Entry]) -> Redaction:
    gone = cut.union(*(range(entry.line - 1, entry.end) for entry in entries))
    kept: list[str] = []
    for n, line in enumerate(lines):
        doubles_a_gap = not line and n - 1 in gone and kept[-1:] == [""] and n < len(lines) - 1
        if n not in gone and not doubles_a_gap:
            kept.append(line)
    others = tuple((n + 1, lines[n]) for n in sorted(cut))
    return Redaction(encode_like(content, "\n".join(kept)), tuple(entries), others)
