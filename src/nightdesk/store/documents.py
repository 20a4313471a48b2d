"""The one reader of markdown. It never raises: entries and problems come back together."""

import re
from dataclasses import replace
from datetime import date
from functools import lru_cache

from nightdesk.store.blocks import BULLET, TRANSCRIPT, Block, blocks, indent
from nightdesk.store.fact_comments import in_full
from nightdesk.store.frontmatter import read_front_matter
from nightdesk.store.mark_reach import Reach, reach_of_marks
from nightdesk.store.marks import may_hold_a_mark
from nightdesk.store.markup import split_comments, split_marks, unescape, unescape_time
from nightdesk.store.records import ASSISTANT, OWNER, Document, Entry, Problem, Section, day_in

__all__ = ["Document", "Entry", "Problem", "Section", "parse"]

_TIME = r"([01]?\d|2[0-3]):([0-5]\d)(?::\d\d)?"
_SAID = re.compile(rf"{_TIME}[ \xa0]([^\W\d][\w.'’-]{{0,39}}(?: [A-ZÀ-Þ][\w.'’-]{{0,39}}){{0,2}}):(?:[ \xa0]|$)", re.M)
_OPENING_TIME = re.compile(rf"[\[*(]*{_TIME}\b")
_ANY_TIME = re.compile(rf"\b{_TIME}\b")
# A title that only repeats what the file is does not belong in a category path.
_PLAIN_TITLE = re.compile(r"\W*(?:long[- ]term )?(?:memory|archive|scratchpad)\b|\d{4}-\d\d(?:-\d\d)?$", re.I)
_LARGE = 200_000


def _clock(found: re.Match[str] | None) -> str | None:
    return f"{int(found[1]):02}:{found[2]}" if found else None


def _bullet_source(lines: tuple[str, ...]) -> str:
    marker = BULLET.match(lines[0])
    assert marker
    depth = indent(lines[0]) + 2
    children = [
        line[1:] if line[:1] == "\t" else line[min(depth, len(line) - len(line.lstrip(" "))) :] for line in lines[1:]
    ]
    return "\n".join([lines[0][marker.end() :], *children])


def _row_text(header: str, row: str) -> str:
    names, cells = (
        [cell.strip() for cell in re.split(r"(?<!\\)\|", line.strip().strip("|"))] for line in (header, row)
    )
    names += [""] * len(cells)
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in zip(names, cells, strict=False) if cell)


@lru_cache(maxsize=1000)  # a day's log is read again after each line that is added
def _entry(
    path: str, own: tuple[str, ...], block: Block, headings: tuple[str, ...], inherited: bool | None, day: date | None
) -> Entry:
    """`own` is the block's lines, and `inherited` is the mark of its section."""
    source, meta = split_comments(_bullet_source(own) if block.kind == "bullet" else "\n".join(own))
    meta = in_full(path, meta)
    text, marked = split_marks(source)
    speaker = time = None
    if block.kind == "code":
        text, marked = source, marked or None
    elif block.kind == "row":
        text = _row_text(block.text, text)
    elif said := _SAID.match(text):
        time, speaker, text = _clock(said), said[3], unescape(text[said.end() :])
        speaker = OWNER if speaker.lower() == OWNER else speaker
    elif block.kind == "paragraph" and (role := TRANSCRIPT.match(text)):
        speaker, text = ASSISTANT if role[1].lower() == "assistant" else OWNER, text[role.end() :]
    else:
        time, text = _clock(_OPENING_TIME.match(text)), unescape(unescape_time(text))
    above = " ".join(reversed(headings))
    return Entry(
        path,
        block.start + 1,
        block.stop,
        text.strip(),
        block.kind,
        headings,
        meta,
        speaker,
        time or _clock(_ANY_TIME.search(above)),
        day_in(meta.get("since", "")) or day or day_in(above),
        inherited if marked is None else marked,
    )


def _section(block: Block, open_sections: list[Section], last_line: int, opens_with_mark: bool) -> Section:
    while open_sections[-1].level >= block.level:
        open_sections.pop()
    parent = open_sections[-1]
    title, marked = split_marks(split_comments(block.text)[0])
    title, marked = unescape(title).strip(), opens_with_mark or marked
    named = title and not (block.level == 1 and _PLAIN_TITLE.match(title))
    headings = (*parent.headings, title) if named else parent.headings
    return Section(headings, block.level, block.start + 1, last_line, parent.marked if marked is None else marked)


def parse(path: str, text: str) -> Document:
    """One turn reads the same few files many times, so the latest are remembered."""
    return (_parse_small if len(text) < _LARGE else _parse_large)(path, text)


def _parse(path: str, text: str) -> Document:
    lines = text.split("\n")
    front = read_front_matter(lines)
    problems = []
    if front.damage:
        problems.append(Problem(path, front.damage[0], f"{front.damage[1]}. Until then the file counts as private."))
    day = day_in(path.rpartition("/")[2]) or day_in(str(front.values.get("date") or front.values.get("created")))
    found = list(blocks(lines, front.length))
    reach = reach_of_marks(lines, found, front.length) if may_hold_a_mark(text) else Reach()
    open_sections = [Section((), 0, front.length, len(lines), reach.whole_note or None)]
    sections, entries = list(open_sections), []
    for block in found:
        if block.kind == "heading":
            sections[-1] = replace(sections[-1], end=block.start)
            sections.append(_section(block, open_sections, len(lines), block.start in reach.headings))
            open_sections.append(sections[-1])
        elif block.kind == "conflict":
            if lines[block.start].startswith("<"):
                advice = "git left conflict markers. Both sides are read; run `sync`, or remove the markers by hand."
                problems.append(Problem(path, block.start + 1, advice))
        else:
            own, section = tuple(lines[block.start : block.stop]), open_sections[-1]
            if (entry := _entry(path, own, block, section.headings, section.marked, day)).text:
                entries.append(replace(entry, marked=True) if front.private else entry)
    body = "\n".join(lines[front.length :])
    private = front.private or reach.whole_note
    return Document(path, front.values, body, tuple(entries), tuple(sections), tuple(problems), private)


_parse_small = lru_cache(maxsize=96)(_parse)
_parse_large = lru_cache(maxsize=2)(_parse)
