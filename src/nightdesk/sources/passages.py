"""Cuts text into passages that fit a prompt's record whole."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from dataclasses import replace

from nightdesk.sources.formats import Block

LONGEST = 480
# One vector says less of each sentence the more it holds, so sentences are gathered only up to this size.
_ENOUGH = 280
_TOO_SHORT_ALONE = 60
_FULL_LINE_SHARE, _SHORTEST_FULL_LINE = 0.7, 45
_SENTENCE_END = re.compile(r"(?<=[^\d\s]{3}[.!?])\s+(?![a-z])|(?<=\d\d[.!?])\s+(?=[A-Z])|(?<=[。！？])|(?<=\n)")
_ITEM = re.compile(r"[-*•–]\s|\(?(?:\d{1,2}(?:\.\d+)*|[a-z])[.)]\s|\d+\.\d+\s+[A-Z]|[A-Z][\w ]{1,24}:\s")
_STOPS = (".", "!", "?", "。")


def paragraphs(text: str, page: int = 0) -> Iterator[Block]:
    """Joins the lines that were only wrapped. A short line ends a paragraph, and a numbered one begins the next."""
    lines = [" ".join(line.split()) for line in text.split("\n")]
    lengths = sorted(len(line) for line in lines if line) or [0]
    full = max(_SHORTEST_FULL_LINE, _FULL_LINE_SHARE * min(lengths[len(lengths) * 9 // 10], 100))
    first = 0
    for at, (line, following) in enumerate(zip(lines, [*lines[1:], ""], strict=True)):
        wrapped = following[:1].islower() or len(line) >= full
        if line and following and wrapped and not _ITEM.match(following):
            continue
        if line:
            yield Block(" ".join(lines[first : at + 1]), 0 if page else first + 1, page)
        first = at + 1


def cut(text: str) -> list[str]:
    """At sentences, and between words only where one sentence is too long."""
    if len(text) <= _ENOUGH:
        return [text]
    pieces: list[str] = []
    for sentence in _SENTENCE_END.split(text):
        for part in textwrap.wrap(sentence, LONGEST) if len(sentence) > LONGEST else [sentence]:
            short = pieces and min(len(pieces[-1]), len(part)) < _TOO_SHORT_ALONE
            if pieces and len(pieces[-1]) + len(part) < (LONGEST if short else _ENOUGH):
                pieces[-1] += part if pieces[-1].endswith("\n") else f" {part}"
            else:
                pieces.append(part)
    return [piece.strip() for piece in pieces if piece.strip()]


def _cut_row(text: str) -> list[str]:
    """Each piece of a long row begins with the first cell, which says what the row is about."""
    if len(text) <= LONGEST:
        return [text]
    key = text.partition("; ")[0][:_TOO_SHORT_ALONE]
    room = LONGEST - len(key) - 3
    pieces: list[str] = []
    for part in (part for cell in text.split("; ") for part in textwrap.wrap(cell, room)):
        if pieces and len(pieces[-1]) + len(part) + 2 <= room:
            pieces[-1] += f"; {part}"
        else:
            pieces.append(part)
    return [pieces[0], *(f"{key}; {piece}" for piece in pieces[1:])]


def _leads_into(before: Block, block: Block) -> bool:
    """A title, a label or an item of a list says little without what follows it."""
    if before.is_row or block.is_row or (before.page, before.headings) != (block.page, block.headings):
        return False
    last = before.text.rpartition("\n")[2]
    if len(last) >= _TOO_SHORT_ALONE or (last.endswith(_STOPS) and len(before.text) >= _TOO_SHORT_ALONE):
        return False
    # Before a paragraph it is a title, and is worth a longer passage than a run of short lines is.
    return len(before.text) + len(block.text) < (LONGEST if len(block.text) >= _TOO_SHORT_ALONE else _ENOUGH)


def passages(blocks: Iterable[Block]) -> Iterator[Block]:
    held: Block | None = None
    for block in blocks:
        for text in _cut_row(block.text) if block.is_row else cut(block.text):
            piece = replace(block, text=text)
            if held and _leads_into(held, piece):
                held = replace(held, text=f"{held.text}\n{text}")
                continue
            if held:
                yield held
            held = piece
    if held:
        yield held
