"""Two edits of one text, made at the same time, put together so that neither is lost."""

import re
from collections import Counter

from nightdesk.memory.entries import new_id
from nightdesk.store.line_edits import spans

_ID = re.compile(r"(<!--(?: [^<>]{0,200}?)? id:)((?:\S*#)?)(\S+)")


def merge(base: str, on_disk: str, typed: str) -> tuple[str, bool]:
    """The text with both edits, and whether they changed the same line. Both versions of such a line are kept."""
    if on_disk in (base, typed):
        return typed, False
    lines = base.split("\n")
    (gone_there, new_there), (gone_here, new_here) = (_edits(lines, text.split("\n")) for text in (on_disk, typed))
    merged, differ = [], False
    for at in range(len(lines) + 1):
        there, here = new_there.get(at, []), new_here.get(at, [])
        merged += there if there == here else [*there, *here]
        differ |= there != here
        if at < len(lines) and at not in gone_there and at not in gone_here:
            merged.append(lines[at])
    return "\n".join(merged), differ and bool(gone_there & gone_here)


def with_ids_apart(merged: str, on_disk: str) -> str:
    """Two versions of one entry share its id. The one that was typed gets another, so that each can be named."""
    lines, known = merged.split("\n"), set(on_disk.split("\n"))
    holders = Counter(found[2] + found[3] for line in lines if (found := _ID.search(line)))

    def renamed(found: re.Match[str]) -> str:
        return found[1] + found[2] + new_id() if holders[found[2] + found[3]] > 1 else found[0]

    return "\n".join(line if line in known else _ID.sub(renamed, line, count=1) for line in lines)


def _edits(old: list[str], new: list[str]) -> tuple[set[int], dict[int, list[str]]]:
    """The old lines that went, and the new ones by the old line that they stand before."""
    gone, added = set[int](), {}
    for same, start, stop, new_start, new_stop in spans(old, new):
        if not same:
            gone.update(range(start, stop))
            added[stop] = new[new_start:new_stop]
    return gone, added
