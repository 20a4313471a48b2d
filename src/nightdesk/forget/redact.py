"""One version of one file without what is forgotten. The same rules serve today's files and all of history."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import PurePosixPath
from urllib.parse import unquote

from nightdesk.agenda.calendars.blocks import Block, split_blocks
from nightdesk.forget.staying import mended, mended_record, needs_mending, still_private
from nightdesk.forget.structured import without_in_json
from nightdesk.forget.target import Target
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
_NOTE_NAMES = "|".join(name.removesuffix(".md") for name in layout.OUR_PATHS if name.endswith(".md"))
_COPY = re.compile(rf"(?:{_NOTE_NAMES})(?:[ ._(-][^/]*\.md|\.md[ .~][^/]*)")
_OUR_NAMING = re.compile(
    r"^(?:memory/(?:\.review/offers\.md|self|specialists|archive|media|\.\w+)|cron/done|[^/]+)(?:/|$)|(?:SKILL)?\.\w+$"
)
_CALENDAR_MACHINERY = re.compile(r"^(?:BEGIN|END|DT\w+|RRULE|EXDATE|RECURRENCE-ID|SEQUENCE|UID)\b.*|^[\w-]+|\\n", re.M)
# The keys of our own comments. They hold ids, times and figures, and nothing that was said.
_BOOKKEEPING = re.compile(
    "id|from|by|since|until|again|at|importance|origin|told|why|chat|route|outside|audience|sum|reason|replaces|rewords"
    "|news|related|rescored|conflict|summary|level|recalled|reappraised|valence|intensity|peak|weight|history|worked"
    "|dreamt|portrait|best|typed|digest|author|page|guess"
)
_STAMP_KEY = re.compile(r"\W*(?:date|created|updated|modified|at|until|since)(?:[-_ ](?:at|on))?::? ", re.I)
_COMMENT = re.compile(r"<!--.*?-->|%%.*?%%", re.S)
_VALUES = "the values with it"
_ONLY_IDS = ("memory/.bookkeeping/", layout.IMPORT_DIGESTS)

# A file that is still as shipped holds nothing of the owner's: forgetting "sleep" must not take the job of that name.
shipped = cache(starter_files)


@dataclass(frozen=True)
class Redaction:
    content: bytes | None  # None: the file goes
    entries: tuple[Entry, ...] = ()
    lines: tuple[tuple[int, str], ...] = ()  # what goes besides whole entries, by line number
    outliving: tuple[Entry, ...] = ()  # entries that stay though they were unticked or their source goes


def is_erasable(path: str) -> bool:
    top = path.partition("/")[0]
    return top in layout.OUR_PATHS and top not in _MACHINERY and not top.startswith(".")


def is_copy(path: str) -> bool:
    """Whether it is named as Dropbox, Syncthing, iCloud, an editor or git names a copy of one of our notes."""
    return bool(_COPY.fullmatch(path))


def is_markdown(path: str) -> bool:
    return path.lower().endswith((".md", ".markdown")) or is_copy(path)


def text_of(content: bytes) -> str | None:
    try:
        return decode(content)
    except NotText:
        return None


def _may_concern(target: Target, path: str, text: str) -> bool:
    """A quick test that spares most files from being parsed."""
    if is_named(target, path) or target.is_in(text):
        return True
    cited = (ref for refs in re.findall(r"\b(?:from|id):([^\s>]+)", text) for ref in unquote(refs).split(","))
    # An entry with no id is known by its words and its file's day, which only parsing shows.
    family = f"{day_in(PurePosixPath(path).name) or 'note'}#"
    return not target.refs.isdisjoint(cited) or any(ref.startswith(family) for ref in target.refs)


def says(target: Target, entry: Entry) -> bool:
    """Whether the entry itself has the words, or stands under a heading that has."""
    speaker = entry.speaker if entry.speaker not in (None, OWNER, ASSISTANT, PROGRAM) else ""
    details = (value for key, value in entry.meta.items() if not _BOOKKEEPING.fullmatch(key))
    labels = (speaker, *entry.headings, *details)
    return _is_said(target, entry.text) or any(target.is_in_label(label) for label in labels if label)


def _is_said(target: Target, text: str) -> bool:
    """A date in a comment, or in a property such as `created`, only stamps the text."""
    if not target.is_in(text):
        return False
    unstamped = (line for line in _COMMENT.sub(" ", text).split("\n") if not _STAMP_KEY.match(line))
    return target.is_in_label(text) or target.is_in("\n".join(unstamped))


def entries_to_erase(target: Target, document: Document) -> list[Entry]:
    to_erase: list[Entry] = []
    last_erased: dict[str | None, bool] = {}  # by conversation, since the lines of several may alternate
    for entry in document.entries:
        chat = entry.meta.get("chat")
        # A reply or a receipt that names no sources is made from the line before it.
        follows = last_erased.get(chat) and not entry.sources and entry.ref not in target.survivors
        last_erased[chat] = (
            entry.ref in target.refs
            or target.is_source_of(entry)
            or bool(follows and target.is_answer(entry))
            or says(target, entry)
        )
        if last_erased[chat] and not target.spares(entry):
            to_erase.append(entry)
    return list(document.entries) if _goes_whole(target, document, bool(to_erase)) else to_erase


def redact(target: Target, path: str, content: bytes) -> Redaction | None:
    """None if the file holds nothing to forget."""
    if shipped().get(path) == content or (path in target.unticked_files and not is_markdown(path)):
        return None
    if path.startswith(_ONLY_IDS) and not any(token.isalpha() for token in target.tokens):
        return None
    text = text_of(content)
    if text is not None and is_markdown(path):
        return _redact_markdown(target, path, content, text) if _may_concern(target, path, text) else None
    if is_named(target, path):
        return Redaction(None)
    if text is None or has_suffix(path, BINARY):  # a PDF can be all text, but would not survive a cut
        return None
    if path.endswith(".json") and (revised := without_in_json(target, text)) is not None:
        if revised == text or _VALUES in target.unticked_lines.get(path, ()):
            return None
        return Redaction(encode_like(content, still_private(path, text, revised)), (), ((1, _VALUES),))
    lines, is_data = text.split("\n"), path.endswith(".jsonl")
    if path.lower().endswith(".ics"):
        return _without(target, path, content, lines, _whole_events(target, text))
    if not (is_data or target.is_in(text)):
        return None
    cut = {n for n, line in enumerate(lines) if is_data and (target.is_cited_in(line) or target.is_echoed_in(line))}
    has_it = target.is_in if path.startswith(("workspace/", "skills/")) else target.is_in_label
    cut |= _lines_with_it(target, has_it, lines, set(range(len(lines))))
    return _without(target, path, content, lines, cut)


def _whole_events(target: Target, text: str) -> set[int]:
    """The lines of each event that has the words. Without only some of them it would be broken, or nameless."""
    lines = text.split("\n")

    def has_it(event: Block) -> bool:
        unfolded = re.sub(r"\n[ \t]", "", "\n".join(lines[event.first : event.end]))
        return target.is_in(_CALENDAR_MACHINERY.sub(" ", unfolded))

    events = (block for block in split_blocks(text) if block.kind != "VCALENDAR" and block.kind != "VTIMEZONE")
    return {number for event in events if has_it(event) for number in range(event.first, event.end)}


def is_named(target: Target, path: str) -> bool:
    return path in target.files or target.is_in_label(_OUR_NAMING.sub("", path))


def _goes_whole(target: Target, document: Document, has_erased: bool) -> bool:
    path, header = document.path, document.header
    was_kept = not target.text and any(entry.ref in target.survivors for entry in document.entries)
    if was_kept or path in target.unticked_files:
        return False
    if is_named(target, path) or target.is_cited_in(str(header.get("from", ""))):
        return True
    if path.startswith(_SINGLE_TOPIC) and has_erased:
        return True
    about = header.values() if path.startswith((*_SINGLE_TOPIC, "skills/")) else [header.get("title", "")]
    return "/" in path and any(target.is_in_label(str(value)) for value in about)


def _redact_markdown(target: Target, path: str, content: bytes, text: str) -> Redaction | None:
    document, lines = parse(path, text), text.split("\n")
    entries = entries_to_erase(target, document)
    if _goes_whole(target, document, bool(entries)):
        return Redaction(None, tuple(entries))
    loose = set(range(len(lines))).difference(*(range(entry.line - 1, entry.end) for entry in document.entries))
    bare = [split_comments(line)[0] if n in loose else line for n, line in enumerate(lines)]
    header = set(range(0 if path.startswith("cron/") else document.sections[0].line))
    cut = _lines_with_it(target, partial(_is_said, target), bare, header)
    cut |= _lines_with_it(target, target.is_in_label, bare, loose - header)
    for section in document.sections[1:]:
        if any(map(target.is_in_label, section.headings)) or _is_emptied(section.line, document, entries):
            cut.add(section.line - 1)
    if (body_start := document.sections[0].line) > 0:
        cut |= _continuations(lines, cut, body_start)
    outliving = [entry for entry in document.entries if needs_mending(target, entry) and entry not in entries]
    return _without(target, path, content, lines, set() if path in target.unticked_files else cut, entries, outliving)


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


def _lines_with_it(target: Target, has_it: Callable[[str], bool], lines: list[str], among: set[int]) -> set[int]:
    found = {n for n in among if has_it(lines[n])}
    if len(target.tokens) > 1:  # the words may be wrapped over a line's end
        rest = among - found
        found |= {m for n in rest if n + 1 in rest and has_it(f"{lines[n]}\n{lines[n + 1]}") for m in (n, n + 1)}
    return found


def _continuations(lines: list[str], cut: set[int], header_length: int) -> set[int]:
    """The rest of a front matter value whose key goes."""
    more: set[int] = set()
    for n in range(1, header_length - 1):
        after_key = n - 1 in cut and lines[n - 1][:1].isalpha()
        if lines[n].startswith((" ", "\t", "- ")) and (after_key or n - 1 in more):
            more.add(n)
    return more


def _without(
    target: Target,
    path: str,
    content: bytes,
    lines: list[str],
    cut: set[int],
    entries: Sequence[Entry] = (),
    outliving: Sequence[Entry] = (),
) -> Redaction | None:
    unticked = {n for n in cut if lines[n] in target.unticked_lines.get(path, ())}
    cut = cut - unticked
    gone = cut.union(*(range(entry.line - 1, entry.end) for entry in entries))
    # What takes the place of each line, if not itself.
    revised = {n: [mended_record(target, lines[n])] for n in unticked if path.endswith(".jsonl")}
    for entry in outliving:
        revised |= {n: [] for n in range(entry.line, entry.end)}
        revised[entry.line - 1] = mended(target, entry, lines[entry.line - 1 : entry.end])
    kept: list[str] = []
    for n, line in enumerate(lines):
        doubles_a_gap = not line and n - 1 in gone and kept[-1:] == [""] and n < len(lines) - 1
        if n not in gone and not doubles_a_gap:
            kept += revised.get(n, [line])
    if kept == lines:
        return None
    text = still_private(path, "\n".join(lines), "\n".join(kept))
    others = tuple((n + 1, lines[n]) for n in sorted(cut))
    return Redaction(encode_like(content, text), tuple(entries), others, tuple(outliving))
