"""How far a mark on a line of its own reaches. Where that is in doubt, it reaches the whole note."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from nightdesk.store.blocks import BULLET, Block, indent
from nightdesk.store.marks import LABEL_KEYS, is_mark_line


@dataclass(frozen=True)
class Reach:
    whole_note: bool = False
    headings: frozenset[int] = frozenset()  # the indexes of the lines that open marked sections


def reach_of_marks(lines: Sequence[str], found: Sequence[Block], start: int) -> Reach:
    """Only a mark that opens a section, between a subheading and its text, is that section's alone."""
    headings = [block for block in found if block.kind == "heading"]
    marked = set()
    for at in _mark_lines(lines, found, start):
        above = next((heading for heading in reversed(headings) if heading.start < at), None)
        if not above or (above is headings[0] and above.level == 1) or not _opens(lines, found, above, at):
            return Reach(whole_note=True)
        marked.add(above.start)
    return Reach(headings=frozenset(marked))


def _opens(lines: Sequence[str], found: Sequence[Block], heading: Block, at: int) -> bool:
    if heading.text.strip(" :").lower() in LABEL_KEYS or any(line.strip() for line in lines[heading.stop : at]):
        return False
    following = next((block for block in found if block.stop > at + 1), None)
    return following is not None and (following.kind != "heading" or following.level > heading.level)


def _mark_lines(lines: Sequence[str], found: Sequence[Block], start: int) -> Iterator[int]:
    block_at = {at: block for block in found for at in range(block.start, block.stop)}
    for at in range(start, len(lines)):
        block, line = block_at.get(at), lines[at]
        if block and block.kind == "bullet":
            if _speaks_of_the_note(lines, block, at):
                yield at
        elif (not block or block.kind == "paragraph") and is_mark_line(line):
            yield at


def _speaks_of_the_note(lines: Sequence[str], bullet: Block, at: int) -> bool:
    """A bullet of nothing but tags or properties does, as in Logseq. So does a mark that is not indented under one."""
    own = lines[bullet.start : bullet.stop]
    if at > bullet.start and indent(lines[at]) <= indent(own[0]):
        return is_mark_line(lines[at])
    words = BULLET.sub("", lines[at], count=1) if at == bullet.start else lines[at]
    is_label = any(sign in words for sign in ("#", "::", "[[")) and is_mark_line(words)
    return is_label and (len(own) == 1 or all("::" in line for line in own))
