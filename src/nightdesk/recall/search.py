"""Recall: the one way into the index, for a turn, a command or a job."""

import json
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from typing import TYPE_CHECKING, TypeVar

import numpy as np

from nightdesk.embedding.encoder import Vector
from nightdesk.errors import NightdeskError
from nightdesk.notices import warn
from nightdesk.privacy.labels import Labelled, origin_of
from nightdesk.recall import database, hops, indexing, ordering, whole_notes
from nightdesk.recall.evidence import Evidence
from nightdesk.recall.history import History
from nightdesk.recall.hits import MOST_HITS, NEEDED, RELEVANT, Filters, Hit
from nightdesk.recall.index import Index
from nightdesk.recall.query import read_query
from nightdesk.recall.ranking import Candidate, Ranking, Weights, gather
from nightdesk.recall.rows import ASIDE, DOCUMENT, FACT, category_of
from nightdesk.sources.places import is_source
from nightdesk.store.mind import Mind
from nightdesk.store.records import Entry

if TYPE_CHECKING:
    from nightdesk.embedding.encoder import Encoder
    from nightdesk.memory.strength import Strength
    from nightdesk.privacy.classifier import Classifier, Verdict
    from nightdesk.privacy.gate.gate import Gate

__all__ = ["NEEDED", "RELEVANT", "Filters", "Hit", "Recall", "Summary"]

Result = TypeVar("Result")
_POOL, _SPARE = 150, 20
_LOOK_LASTS_SECONDS = 1.0


@dataclass(frozen=True)
class Summary:
    files: int
    entries: int
    unembedded: int
    problems: list[str]
    embedded: int = 0
    promoted: int = 0


class Recall:
    def __init__(
        self,
        mind: Mind,
        classifier: "Classifier",
        gate: "Gate",
        strength: "Strength",
        encoder_named: Callable[[str], "Encoder | None"],
    ) -> None:
        """`encoder_named` loads the model that the setting `recall.embedding` names."""
        self._encoder_named = encoder_named
        self._mind, self._classifier, self._gate, self._strength = mind, classifier, gate, strength
        self.weights = Weights()
        self._index: Index | None = None
        self._turn = threading.RLock()
        self._looked: dict[int, float] = {}  # for each thread inside `one_look`, when it last compared the files

    @contextmanager
    def one_look(self) -> Iterator[None]:
        """Searches in quick succession share one comparison with the files. For a block that writes only as it ends."""
        self._looked[threading.get_ident()] = -_LOOK_LASTS_SECONDS
        try:
            yield
        finally:
            self._looked.pop(threading.get_ident(), None)

    def using(self, work: Callable[[Index], Result], patient: bool = False) -> Result:
        """Runs `work` on the index, freshly compared with the files. A damaged one is rebuilt, and the work done again."""
        with self._turn:
            try:
                try:
                    return work(self._fresh(patient))
                except (sqlite3.Error, json.JSONDecodeError, UnicodeDecodeError) as error:
                    if isinstance(error, sqlite3.Error) and not database.is_damage(error):
                        raise
                    warn(f"The search index was damaged ({error}), so it is being rebuilt from your notes.")
                    self._discard()
                    return work(self._fresh(patient))
            except sqlite3.Error as error:
                self.close()
                advice = "Check the free space and the folder's permissions; it is safe to delete"
                raise NightdeskError(f"Cannot use the index in {self._mind.index_dir}: {error}. {advice}.") from error

    def _fresh(self, patient: bool) -> Index:
        looked = self._looked.get(thread := threading.get_ident())
        if self._index is None or not self._index.database.is_current():
            self.close()
            self._index = Index(self._mind, self._classifier, self._gate, self._encoder_named)
        elif looked is not None and not patient and time.monotonic() - looked < _LOOK_LASTS_SECONDS:
            return self._index
        self._index.refresh(patient)
        if looked is not None:
            self._looked[thread] = time.monotonic()
        return self._index

    def _discard(self) -> None:
        self.close()
        database.discard(self._mind)

    def search(
        self,
        text: str,
        k: int = 10,
        *,
        context: Sequence[str | Labelled] = (),
        everything: bool = False,
        filters: Filters | None = None,
        as_of: date | None = None,
        mood: float = 0.0,
        floor: float = 0.0,
    ) -> list[Hit]:
        """The best `k` whose relevance reaches `floor`. `context` is the owner's earlier messages, oldest first."""
        today, count = as_of or self._mind.clock.now().date(), min(k, MOST_HITS)
        earlier = [part if isinstance(part, str) else part.text for part in context]

        def rank(index: Index) -> list[Hit]:
            index.embed_for_search()
            allowed = index.table.visible(today, everything, as_of)
            allowed = index.table.passing(filters, allowed) if filters else allowed
            if count < 1 or not text.strip() or not allowed.any():
                return []
            query = read_query(text, earlier, today, index.table.participants, index.database.languages)
            evidence = Evidence(index, query, allowed)
            if not len(pool := gather(evidence, self.weights, max(_POOL, count))):
                return []
            found = {c.position: c for c in Ranking(evidence, self.weights, pool, today).first(count + _SPARE)}
            hops.follow(evidence, found, self.weights.graph)
            entries = index.table.entries(found)
            for position, entry in entries.items():
                ordering.tilt(found[position], entry, self._strength.tilt, mood)
            if not everything:
                History(evidence, found, entries, today).apply()
            candidates = [found[position] for position in entries]
            ordering.owner_first(evidence, candidates)
            if not everything:
                ordering.collapse(evidence, candidates, entries)
            return _hits(index, entries, [c for c in ordering.in_order(candidates) if c.relevance >= floor][:count])

        return self.using(rank)

    def count(self) -> int:
        """The entries that an ordinary search looks through."""
        return self.using(lambda index: int(index.table.visible(self._mind.clock.now().date()).sum()))

    def admits_any(self, filters: Filters) -> bool:
        """Whether any entry at all passes them."""
        return self.using(lambda index: bool(index.table.passing(filters, np.ones(len(index.table), bool)).any()))

    def categories(self) -> dict[str, Hit]:
        """The heading paths that the present facts are filed under, each with one fact, whose label covers it."""

        def listed(index: Index) -> dict[str, Hit]:
            facts = index.table.visible(self._mind.clock.now().date()) & (index.table.flags & FACT > 0)
            entries = dict(sorted(index.table.categories(facts).items()))
            return {category_of(hit.entry): hit for hit in _hits(index, entries)}

        return self.using(listed)

    def by_ref(self, ref: str) -> Hit | None:
        """Wherever it is, the archive and dreams included."""
        return self.by_refs([ref]).get(ref)

    def by_refs(self, refs: Sequence[str]) -> dict[str, Hit]:
        """Many for the price of one look at the files."""

        def find(index: Index) -> dict[str, Hit]:
            entries = index.table.entries(np.sort(index.table.with_refs(refs))[::-1])
            return {hit.entry.ref: hit for hit in _hits(index, entries)}

        return self.using(find)

    def judged(self, refs: Sequence[str]) -> list[tuple[Entry, "Verdict"]]:
        """How the classifier finds an entry's sources, each with the verdict on it alone."""
        return self.using(lambda index: index.labels.find(refs))

    def whole_note(self, path: str) -> list[Hit]:
        """All the entries of one file, in order."""
        return self.using(lambda index: _hits(index, index.table.entries(index.table.in_file(path))))

    def entries_of(self, path: str) -> list[Entry]:
        """As `whole_note`, but without the labels, which can take time to work out."""
        return self.using(lambda index: whole_notes.entries_of(index, path))

    def problems_of(self, path: str) -> list[str]:
        """Why the file, or a part of it, could not be read."""
        return self.using(lambda index: whole_notes.problems_of(index, path))

    def notes(self) -> dict[str, str]:
        """The path of every note and document, with its first heading."""
        return self.using(whole_notes.titles)

    def sources(self) -> dict[str, tuple[list[Entry], list[str]]]:
        """The entries and problems of every file in the workspace and the listed folders, however long they take."""

        def collect(index: Index) -> dict[str, tuple[list[Entry], list[str]]]:
            paths = filter(is_source, index.table.stamps)
            return {path: (whole_notes.entries_of(index, path), whole_notes.problems_of(index, path)) for path in paths}

        return self.using(collect, patient=True)

    def between(self, since: date, until: date) -> list[Hit]:
        """All that the daily logs and dated notes hold for these days, in order. No facts, dreams or documents."""

        def collect(index: Index) -> list[Hit]:
            table = index.table
            dated = table.passing(Filters(since, until), table.flags & (FACT | ASIDE | DOCUMENT) == 0)
            positions = np.flatnonzero(dated)
            return _hits(index, table.entries(positions[np.argsort(table.days[positions], kind="stable")]))

        return self.using(collect)

    def vectors(self, entries: Sequence[Entry]) -> Vector | None:
        """A unit vector for each entry, from the index where it has one. None without an embedding model."""

        def collect(index: Index) -> Vector | None:
            if not (meaning := index.meaning):
                return None
            width = len(meaning.encoder.embed(""))
            known = index.table.entries(index.table.with_refs(entry.ref for entry in entries))
            stored = index.vectors.at(np.fromiter(known, np.intp), width)
            have = {(e.ref, e.text): vector for e, vector in zip(known.values(), stored, strict=True) if vector.any()}
            vectors = [have[e.ref, e.text] if (e.ref, e.text) in have else meaning.of_entry(e) for e in entries]
            return np.array(vectors, np.float32).reshape(len(entries), width)

        return self.using(collect)

    def summary(self) -> Summary:
        return self.using(_summary)

    def index(self, rebuild: bool = False, verify: bool = False) -> Summary:
        """Embeds all that waits, and promotes it to Chroma. With `verify`, both stores are tested as well."""

        def complete(index: Index) -> Summary:
            if verify:
                index.database.verify()
            with self._mind.lock("embed"):
                embedded = index.embed_all()
            return _summary(index, embedded, index.chroma.promote(index.private, verify))

        with self._turn:
            if rebuild:
                self._discard()
            elif verify:
                self.using(lambda index: indexing.retry_documents(index.database), patient=True)
            return self.using(complete, patient=True)

    def scrub(self) -> None:
        """Leaves nothing on disk of entries that the files no longer hold."""

        def wipe(index: Index) -> None:
            index.chroma.forget_dropped(index.private)
            index.database.wipe_free_space()

        with self._turn:
            self.using(wipe)
            self.close()

    def close(self) -> None:
        with self._turn:
            if self._index:
                self._index.close()
            self._index = None


def _hits(index: Index, entries: Mapping[int, Entry], candidates: Sequence[Candidate] | None = None) -> list[Hit]:
    if candidates is None:
        candidates = [Candidate(position, 1.0) for position in entries]
    verdicts = index.labels.verdicts({candidate.position: entries[candidate.position] for candidate in candidates})
    hits, entries = [], index.labels.with_provenance(entries)
    for candidate in candidates:
        entry = entries[candidate.position]
        # What is made from a passage goes when its file's record does.
        sources = (entry.ref, *entry.sources) if is_source(entry.path) else (entry.ref,)
        text = verdicts[candidate.position].on(entry.text, origin_of(entry), sources, [entry.ref])
        hits.append(Hit(entry, text, candidate.score, candidate.relevance, candidate.signals))
    return hits


def _summary(index: Index, embedded: int = 0, promoted: int = 0) -> Summary:
    reports = index.database.column("SELECT problems FROM files WHERE problems != '[]' ORDER BY path")
    problems = [problem for report in reports for problem in json.loads(report)]
    return Summary(len(index.table.stamps), len(index.table), index.unembedded(), problems, embedded, promoted)
