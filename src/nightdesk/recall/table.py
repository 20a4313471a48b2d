"""Every entry's record in memory, in file order. An entry's place in that order is its position."""

import os
from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping, Sequence
from datetime import date

import numpy as np
from numpy.typing import NDArray

from nightdesk.language.listed import other_stems
from nightdesk.recall.database import AMONG, Database, decoding, listed
from nightdesk.recall.entities import ME
from nightdesk.recall.hits import Filters
from nightdesk.recall.indexing import restored, rows_in
from nightdesk.recall.rows import ARCHIVED, ASIDE, NEVER, OPENS, ROW, SPOKEN, category_of
from nightdesk.store.records import Entry

Positions = NDArray[np.intp]
Marks = NDArray[np.bool_]
_PARTICIPANT_SHARE = 0.1
_PARTICIPANT_LINES = 10
_REMEMBERED_ENTRIES = 4000


def _decoded(paths: Collection[bytes]) -> list[str]:
    """All at once, since there are thousands."""
    return os.fsdecode(b"\0".join(paths)).split("\0") if paths else []


class Table:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._version: tuple[int, int] | None = None
        self._paths: list[bytes] = []
        self._records = b""  # the rows of all the files, in the order of their paths
        self._file_ends = np.zeros(0, np.intp)
        self._serial, self._restamped = 0, None
        self._admits: tuple[str, dict[bytes, bool]] = ("", {})
        self.stamps: dict[str, int | None] = {}
        self._arrange()

    def catch_up(self) -> None:
        """Takes in what this process or another has written since the last look."""
        if (version := self._database.version) == self._version:
            return
        with self._database.reading(), decoding():
            sql = "SELECT serial, path, stamp, rows FROM files WHERE serial > ?"
            newer = self._database.execute(sql, (self._serial,)).fetchall()
            stamps = self.stamps | {os.fsdecode(path): stamp for _, path, stamp, _ in newer}
            files = {path: rows for _, path, _, rows in newer}
            restamped = self._database.get("restamped")
            if restamped != self._restamped or self._database.value("SELECT count(*) FROM files") != len(stamps):
                present = dict(self._database.execute("SELECT path, stamp FROM files INDEXED BY file_stamps"))
                files |= dict.fromkeys(set(self._paths) - present.keys())
                stamps = dict(zip(_decoded(present), present.values(), strict=True))
            if files:
                self._replace(files)
                self._arrange()
        self._serial = max((serial for serial, *_ in newer), default=self._serial)
        self.stamps, self._restamped, self._version = stamps, restamped, version

    def _replace(self, files: Mapping[bytes, bytes | None]) -> None:
        """Splices in these files' rows, so that an append costs little however many files there are. None removes one."""
        old, starts = memoryview(self._records), np.append(0, self._file_ends)
        paths, counts, parts, done = list[bytes](), list[int](), list[bytes | memoryview](), 0
        old_counts = np.diff(starts).tolist()
        for path, rows in [*sorted(files.items()), (None, None)]:
            at = len(self._paths) if path is None else bisect_left(self._paths, path)
            paths += self._paths[done:at]
            counts += old_counts[done:at]
            parts.append(old[starts[done] * ROW.itemsize : starts[at] * ROW.itemsize])
            done = at + (self._paths[at : at + 1] == [path])
            if path is not None and rows is not None:
                paths.append(path)
                counts.append(len(rows) // ROW.itemsize)
                parts.append(rows)
        self._paths, self._records, self._file_ends = paths, b"".join(parts), np.cumsum(counts, dtype=np.intp)

    def _arrange(self) -> None:
        self._entries: dict[int, Entry] = {}
        self.rows = rows_in(self._records, self._database)
        self.ids, self.flags, self.days = (self.rows[name].copy() for name in ("id", "flags", "day"))
        self._positions = np.full(self.ids.max(initial=0) + 2, -1, np.intp)
        self._positions[self.ids] = np.arange(len(self.ids))
        self.passages = np.cumsum(self.flags & OPENS > 0)
        speakers = self.rows["speaker"]
        codes, lines = np.unique(speakers[speakers > 0], return_counts=True)
        enough = max(_PARTICIPANT_LINES, _PARTICIPANT_SHARE * np.count_nonzero(self.flags & SPOKEN))
        # People who speak so often that their name says who is talking, not what about.
        self.participants: set[int] = set(codes[lines >= enough].tolist())

    def __len__(self) -> int:
        return len(self.ids)

    def positions(self, ids: Sequence[int] | NDArray[np.integer]) -> Positions:
        """In the same order; -1 for an id that is not here."""
        return self._positions.take(np.asarray(ids, np.intp), mode="clip")

    def found(self, sql: str, *parameters: object) -> Positions:
        """The entries whose ids the query selects."""
        joined = self._database.value(f"WITH found (id) AS ({sql}) SELECT group_concat(id) FROM found", *parameters)
        positions = self.positions(np.fromstring(joined, np.intp, sep=",") if joined else ())
        return positions[positions >= 0]

    def with_words(self, *words: str) -> Positions:
        forms = ((word, *other_stems(word, self._database.languages)) for word in words)
        quoted = " AND ".join('("{}")'.format('" OR "'.join(form.replace('"', "") for form in each)) for each in forms)
        return self.found("SELECT rowid FROM words WHERE words MATCH ?", quoted)

    def in_file(self, path: str) -> Positions:
        at = bisect_left(self._paths, name := os.fsencode(path))
        if self._paths[at : at + 1] != [name]:
            return np.zeros(0, np.intp)
        return np.arange(self._file_ends[at - 1] if at else 0, self._file_ends[at], dtype=np.intp)

    def with_refs(self, refs: Iterable[str]) -> Positions:
        return self.found(f"SELECT id FROM entries WHERE ref {AMONG}", listed(refs))

    def linking_to(self, refs: Iterable[str], kind: str) -> Positions:
        return self.found(f"SELECT DISTINCT entry FROM links WHERE kind = ? AND ref {AMONG}", kind, listed(refs))

    def entries(self, positions: Iterable[int]) -> dict[int, Entry]:
        """By position. One that another process has just removed is missing."""
        wanted = [int(position) for position in positions]
        if len(self._entries) > _REMEMBERED_ENTRIES:
            self._entries = {}
        if unread := [position for position in wanted if position not in self._entries]:
            self._entries |= self._read(np.array(unread, np.intp))
        return {position: self._entries[position] for position in wanted if position in self._entries}

    def _read(self, at: Positions) -> dict[int, Entry]:
        rows, files = self.rows[at], np.searchsorted(self._file_ends, at, "right").tolist()
        ids = rows["id"].tolist()
        records = dict(self._database.execute(f"SELECT id, record FROM entries WHERE id {AMONG}", (listed(ids),)))
        places = zip(at.tolist(), ids, files, rows["line"].tolist(), rows["end"].tolist(), strict=True)
        with decoding():
            return {
                position: restored(records[number], os.fsdecode(self._paths[file]), line, end)
                for position, number, file, line, end in places
                if number in records
            }

    def names(self, at: Positions) -> dict[int, list[str]]:
        """The entities that each entry mentions, in the order given; an entry with none is left out."""
        ids, found = self.ids[at].tolist(), dict[int, list[str]]()
        sql = f"SELECT entry, name FROM mentions WHERE key != ? AND entry {AMONG} ORDER BY rowid"
        for number, name in self._database.execute(sql, (ME.key, listed(ids))):
            found.setdefault(number, []).append(name)
        return {position: found[number] for position, number in zip(at.tolist(), ids, strict=True) if number in found}

    def associated(self, position: int) -> Positions:
        sql = """SELECT id FROM links JOIN entries USING (ref) WHERE entry = ?1 AND kind = 'related'
            UNION SELECT entry FROM entries JOIN links USING (ref) WHERE id = ?1 AND kind = 'related'"""
        return self.found(sql, int(self.ids[position]))

    def categories(self, among: Marks) -> dict[int, Entry]:
        """One entry, by position, for each heading path among these."""
        positions = np.flatnonzero(among & (self.rows["category"] > 0))
        firsts = positions[np.unique(self.rows["category"][positions], return_index=True)[1]]
        return self.entries(firsts)

    def visible(self, today: date, everything: bool = False, as_of: date | None = None) -> Marks:
        """With `as_of`, what was known and held on that day."""
        ends = self.rows["ends"]
        shown: Marks = np.ones(len(self), bool) if as_of is None else self.days <= as_of.toordinal()
        if everything:
            return shown
        shown &= (ends > (as_of or today).toordinal()) & (self.flags & ASIDE == 0)
        shown &= (self.flags & ARCHIVED == 0) | (as_of is not None and ends < NEVER)
        return shown

    def passing(self, filters: Filters, among: Marks) -> Marks:
        passing = among.copy()
        if filters.since or filters.until:
            passing &= (self.days >= (filters.since or date.min).toordinal()) & (
                self.days <= (filters.until or date.max).toordinal()
            )
        if filters.path:
            passing &= np.repeat(self._admitted_files(filters), np.diff(self._file_ends, prepend=0))
        if filters.category:
            fitting = [
                at for at, entry in self.categories(passing).items() if filters.admits_category(category_of(entry))
            ]
            passing &= np.isin(self.rows["category"], self.rows["category"][fitting])
        return passing

    def _admitted_files(self, filters: Filters) -> Marks:
        """The answers for the latest path filter are kept."""
        if self._admits[0] != filters.path:
            self._admits = (filters.path, {})
        known = self._admits[1]
        known |= {path: filters.admits_path(os.fsdecode(path)) for path in self._paths if path not in known}
        return np.array([known[path] for path in self._paths], bool)

    def file_of(self, positions: Positions) -> list[bytes]:
        return [self._paths[file] for file in np.searchsorted(self._file_ends, positions, "right").tolist()]
