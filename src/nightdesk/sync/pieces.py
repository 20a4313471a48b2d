"""A markdown file as a tree of pieces with lasting keys, and back again."""

import heapq
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from difflib import SequenceMatcher

from nightdesk.store.documents import Entry, parse
from nightdesk.store.frontmatter import read_front_matter

TOP = ""
_BELOW_HEADINGS = 7
_SIMILAR = 0.5
_MOST_COMPARISONS = 10_000


@dataclass(frozen=True)
class Piece:
    """A heading, an entry, or a line of neither (a rule, a comment, a table's head)."""

    lines: tuple[str, ...]
    parent: str  # the key of its heading
    level: int = _BELOW_HEADINGS
    entry: Entry | None = None
    blank_lines: int = 0  # before it
    follows: tuple[str, ...] = ()  # the lines of the piece before it

    @property
    def is_heading(self) -> bool:
        return self.level < _BELOW_HEADINGS

    @property
    def kind(self) -> str:
        return self.entry.kind if self.entry else "heading" if self.is_heading else "other"


Pieces = dict[str, Piece]  # in the file's order


def split_front(text: str) -> tuple[str, str]:
    """The front matter and the rest."""
    lines = text.split("\n")
    length = read_front_matter(lines).length
    return "".join(f"{line}\n" for line in lines[:length]), "\n".join(lines[length:])


def cut(path: str, text: str) -> Pieces:
    """Every line after the front matter that is not blank belongs to one piece."""
    document, lines = parse(path, text), text.split("\n")
    entries = {entry.line - 1: entry for entry in document.entries}
    headings = {section.line - 1: section for section in document.sections[1:]}
    pieces: Pieces = {}
    seen: Counter[str] = Counter()
    parents, at, blanks = [TOP], document.sections[0].line, 0
    previous: tuple[str, ...] = ()
    while at < len(lines):
        entry, section = entries.get(at), headings.get(at)
        if not lines[at].strip():
            at, blanks = at + 1, blanks + 1
            continue
        while section and len(parents) > 1 and pieces[parents[-1]].level >= section.level:
            parents.pop()
        if section:
            name = f"heading {section.level} {section.headings}".casefold()
        elif entry:
            # Like replies within one minute share a ref; what they answer tells them apart.
            name = f"entry {entry.ref} {entry.sources if entry.speaker else ''}"
        else:
            name = f"line {parents[-1]} {lines[at]}"
        seen[name] += 1
        key, own = f"{name} {seen[name]}", tuple(lines[at : entry.end if entry else at + 1])
        pieces[key] = Piece(own, parents[-1], section.level if section else _BELOW_HEADINGS, entry, blanks, previous)
        parents += [key] if section else []
        at, blanks, previous = at + len(own), 0, own
    return pieces


def traced(side: Pieces, base: Pieces) -> Pieces:
    """`side`, with each reworded entry that has no id under the key that it had in `base`."""
    gone = {key: piece for key, piece in base.items() if piece.entry and key not in side}
    new = {key: piece for key, piece in side.items() if piece.entry and key not in base}
    if len(gone) * len(new) > _MOST_COMPARISONS:
        return side
    pairs = sorted(((_likeness(gone[old], new[key]), key, old) for old in gone for key in new), reverse=True)
    names: dict[str, str] = {}
    for likeness, key, old in pairs:
        if likeness >= _SIMILAR and key not in names and old in gone:
            names[key] = old
            del gone[old]
    return renamed(side, names)


def renamed(pieces: Pieces, names: Mapping[str, str]) -> Pieces:
    return {names.get(key, key): piece for key, piece in pieces.items()}


def _likeness(old: Piece, new: Piece) -> float:
    assert old.entry and new.entry
    if (old.entry.speaker, old.entry.speaker and old.entry.time) != (
        new.entry.speaker,
        new.entry.speaker and new.entry.time,
    ):
        return 0.0
    if old.entry.text == new.entry.text:
        return 1.0
    if "id" in new.entry.meta or old.parent != new.parent:
        return 0.0
    return SequenceMatcher(None, old.entry.text.split()[:200], new.entry.text.split()[:200]).ratio()


def arranged(merged: Mapping[str, list[Piece]], base: Pieces, ours: Pieces, theirs: Pieces) -> list[Piece]:
    """The merged pieces in an order that agrees with both sides; new log lines interleave by time."""
    children: list[dict[str, list[str]]] = [defaultdict(list) for _ in range(3)]
    for under, side in zip(children, (base, ours, theirs), strict=True):
        for key, piece in side.items():
            if key in merged and merged[key][0].parent == piece.parent:
                under[piece.parent].append(key)

    def time(key: str) -> str:
        entry = merged[key][0].entry
        if entry and entry.kind == "row":
            return ""  # first, so that it stays with its table
        return entry.time if entry and entry.speaker and entry.time else "later"

    def walk(parent: str) -> Iterator[Piece]:
        was, first, second = (under[parent] for under in children)
        shared = set(first) & set(second)
        if [key for key in first if key in shared] == [key for key in was if key in shared]:
            first, second = second, first  # only they can have reordered
        runs = _runs(first, shared), _runs(second, shared)
        keys: list[str] = []
        for anchor, run in runs[0].items():
            keys += [*([anchor] if anchor else []), *heapq.merge(run, runs[1][anchor], key=time)]
        for key in sorted(keys, key=lambda key: -merged[key][0].level):
            yield from merged[key]
            if merged[key][0].is_heading:
                yield from walk(key)

    return list(walk(TOP))


def _runs(keys: list[str], shared: set[str]) -> dict[str, list[str]]:
    """The keys that only this side has, by the shared key that they follow."""
    runs: dict[str, list[str]] = {"": []}
    anchor = ""
    for key in keys:
        if key in shared:
            anchor, runs[key] = key, []
        else:
            runs[anchor].append(key)
    return runs


def joined(pieces: list[Piece]) -> str:
    lines: list[str] = []
    for before, piece in zip([None, *pieces], pieces, strict=False):
        if before and piece.follows != before.lines:
            piece = _spaced(before, piece)
        lines += [""] * piece.blank_lines + list(piece.lines)
    return "".join(f"{line}\n" for line in lines)


def _spaced(before: Piece, piece: Piece) -> Piece:
    """New neighbours must still read as two pieces."""
    if piece.kind == before.kind == "bullet":
        # A bullet that is indented further than the one above would become its child.
        margin = len(piece.lines[0]) - len(piece.lines[0].lstrip())
        if margin > len(before.lines[0]) - len(before.lines[0].lstrip()):
            piece = replace(piece, lines=tuple(line.removeprefix(piece.lines[0][:margin]) for line in piece.lines))
        return replace(piece, blank_lines=0)
    if piece.kind == "row" and before.kind in ("row", "other"):
        return replace(piece, blank_lines=0)
    tight = before.kind == piece.kind == "other" or (before.is_heading and piece.kind == "bullet")
    return piece if tight else replace(piece, blank_lines=max(1, piece.blank_lines))
