"""A three-way merge of one markdown file, entry by entry."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from nightdesk.memory.conflicts import CONFLICT, conflict_key
from nightdesk.memory.entries import with_tail
from nightdesk.privacy.labels import GUESS, guessed_from
from nightdesk.store.documents import Entry, parse
from nightdesk.store.layout import MEMORY
from nightdesk.sync.pieces import TOP, Piece, Pieces, arranged, cut, joined, renamed, traced

Value = TypeVar("Value")
_REFS = re.compile(r"(?<= )(from|by|related|guess):([^\s>]+)(?=[^<\n]*-->)")


def three_way(base: Value, ours: Value, theirs: Value) -> Value:
    """Whichever side changed; theirs if both did, because theirs is already published."""
    return ours if theirs == base else theirs


@dataclass
class EntryMerge:
    """Merges any number of files, and gathers what reaches beyond each of them."""

    forgotten: Collection[str] = ()
    new_ids: dict[str, str] = field(default_factory=dict)  # our id of an entry that both sides made: theirs

    def merge(self, path: str, front: str, base_text: str, our_text: str, their_text: str) -> str:
        """`front` is the merged front matter."""
        base = cut(path, base_text)
        ours, theirs = (traced(cut(path, text), base) for text in (our_text, their_text))
        ours = renamed(ours, _twins(path, base, ours, theirs))
        merged = {
            key: pieces
            for key in {**ours, **theirs}
            if (pieces := self._merged(base.get(key), ours.get(key), theirs.get(key)))
        }
        for pieces in list(merged.values()):
            # A heading that one side removed stays if the other put something under it.
            parent = pieces[0].parent
            while parent != TOP and parent not in merged:
                merged[parent] = [ours.get(parent) or theirs[parent]]
                parent = merged[parent][0].parent
        return _still_private(path, front, arranged(merged, base, ours, theirs))

    def _merged(self, base: Piece | None, ours: Piece | None, theirs: Piece | None) -> list[Piece]:
        if ours and theirs:
            parent = three_way(base and base.parent, ours.parent, theirs.parent) or TOP
            return [replace(piece, parent=parent) for piece in self._both(base, ours, theirs)]
        kept = ours or theirs
        assert kept
        if base is None:
            return [kept]
        if not (base.entry and kept.entry) or base.entry.text == kept.entry.text or base.entry.ref in self.forgotten:
            return []
        return [_in_conflict(kept, conflict_key(kept.entry.text.encode()), kept.entry.marked)]

    def _both(self, base: Piece | None, ours: Piece, theirs: Piece) -> list[Piece]:
        agreed = ours.lines == theirs.lines or (base is not None and base.lines in (ours.lines, theirs.lines))
        chosen = ours if ours.lines == theirs.lines or (base and base.lines == theirs.lines) else theirs
        if not (ours.entry and theirs.entry):
            return [ours if not agreed and "#private" in ours.lines[0].lower() else chosen]
        was, mine, other = base.entry if base else None, ours.entry, theirs.entry
        marked = _mark(was, mine, other)
        if agreed:
            assert chosen.entry
            return [replace(chosen, entry=replace(chosen.entry, marked=marked))]
        if plain_words(mine) != plain_words(other) and (was is None or was.text not in (mine.text, other.text)):
            key = conflict_key(mine.text.encode(), other.text.encode())
            return [_in_conflict(piece, key, marked) for piece in (ours, theirs)]
        meta = _meta(was, mine, other)
        if mine.ref != meta.get("id", mine.ref):
            self.new_ids[mine.ref] = meta["id"]
        return [_retailed(ours if was and other.text == was.text else theirs, marked, meta)]


def plain_words(entry: Entry) -> str:
    return " ".join(entry.text.split()).rstrip(".")


def with_new_ids(text: str, new_ids: Mapping[str, str]) -> str:
    """What was made from one copy of a doubled entry now names the copy that stays, so `forget` still reaches it."""

    def renamed_refs(found: re.Match[str]) -> str:
        return f"{found[1]}:{','.join(dict.fromkeys(new_ids.get(ref, ref) for ref in found[2].split(',')))}"

    return _REFS.sub(renamed_refs, text)


def _twins(path: str, base: Pieces, ours: Pieces, theirs: Pieces) -> dict[str, str]:
    """Our key to theirs, where both made the same entry, as two gardeners do from one log line."""

    def made_alone(side: Pieces, other: Pieces) -> dict[tuple[str, str], str]:
        return {
            (TOP if path == MEMORY else piece.parent, plain_words(piece.entry)): key
            for key, piece in side.items()
            if piece.entry and not piece.entry.speaker and key not in base and key not in other
        }

    published = made_alone(theirs, ours)
    return {key: published[what] for what, key in made_alone(ours, theirs).items() if what in published}


def _mark(base: Entry | None, ours: Entry, theirs: Entry) -> bool | None:
    """Private wins, unless one side lifted the label and the other added no words under it."""
    for side in (ours, theirs):
        if side.marked and not (base and base.marked and base.text == side.text):
            return True
    return three_way(base.marked if base else None, ours.marked, theirs.marked)


def _meta(base: Entry | None, ours: Entry, theirs: Entry) -> dict[str, str]:
    was = base.meta if base else {}
    meta = {
        key: three_way(was.get(key), ours.meta.get(key), theirs.meta.get(key)) for key in {**theirs.meta, **ours.meta}
    }
    meta["from"] = ",".join(dict.fromkeys((*theirs.sources, *ours.sources)))
    if guessed := (*guessed_from(theirs), *guessed_from(ours)):
        meta[GUESS] = ",".join(dict.fromkeys(guessed))
    if base is None:
        meta["since"] = min(filter(None, (ours.meta.get("since"), theirs.meta.get("since"))), default=None)
        if ours.importance > theirs.importance:
            meta["importance"] = str(ours.importance)
    return {key: value for key, value in meta.items() if value}


def _retailed(piece: Piece, marked: bool | None, meta: dict[str, str]) -> Piece:
    assert piece.entry
    lines = with_tail(piece.entry, list(piece.lines), marked, meta)
    return replace(piece, lines=tuple(lines), entry=replace(piece.entry, marked=marked, meta=meta))


def _in_conflict(piece: Piece, key: str, marked: bool | None) -> Piece:
    assert piece.entry
    return _retailed(piece, marked, {**piece.entry.meta, CONFLICT: key})


def _still_private(path: str, front: str, pieces: list[Piece]) -> str:
    """An entry that was private by its heading or its file is marked itself if the merge took that away."""
    text = front + joined(pieces)
    if not any(piece.entry and piece.entry.marked for piece in pieces):
        return text
    exposed = {entry.text for entry in parse(path, text).entries if not entry.marked}
    return front + joined(
        [
            _retailed(piece, True, dict(piece.entry.meta))
            if piece.entry and piece.entry.marked and piece.entry.text in exposed
            else piece
            for piece in pieces
        ]
    )
