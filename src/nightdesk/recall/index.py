"""One process's view of the shared index: fresh at every use, with vectors and labels filled in as needed."""

import os
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING, TypeVar

from nightdesk.embedding.encoder import Encoder, Vector
from nightdesk.notices import progress, warn
from nightdesk.recall import indexing
from nightdesk.recall.chroma import Chroma
from nightdesk.recall.database import AMONG, Database, listed, packed
from nightdesk.recall.files import Stamps
from nightdesk.recall.labels import Labels
from nightdesk.recall.meaning import Meaning
from nightdesk.recall.table import Table
from nightdesk.recall.vectors import Vectors
from nightdesk.sources.formats import MARKDOWN, has_suffix
from nightdesk.sources.places import is_source
from nightdesk.store.lock import Busy
from nightdesk.store.mind import Mind
from nightdesk.store.records import Entry

if TYPE_CHECKING:
    from nightdesk.privacy.classifier import Classifier, Verdict
    from nightdesk.privacy.gate.gate import Gate

# A search embeds this many waiting entries (some seconds' work). More are left to `index`, bar the newest few.
_WHILE_ONE_WAITS = 2000
_NEWEST = 10
_AT_ONCE = 128
# A longer entry's label costs several times its vector, so it is worked out when the entry is first found.
_JUDGED_AT_ONCE = 400
_READING_SECONDS = 20
_MOST_THREADS = 8

Result = TypeVar("Result")


def _on_every_core(work: Callable[[Entry], Result], entries: Sequence[Entry]) -> list[Result]:
    """The model lets other threads run while it reads. The first few entries load it, and are all that a turn has."""
    done = [work(entry) for entry in entries[:2]]
    if rest := entries[2:]:
        from concurrent.futures import ThreadPoolExecutor

        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as threads:
            done += threads.map(work, rest)
    return done


class Index:
    def __init__(
        self, mind: Mind, classifier: "Classifier", gate: "Gate", encoder_named: Callable[[str], Encoder | None]
    ) -> None:
        self._mind, self._encoder_named = mind, encoder_named
        self.database = Database(mind)
        self.table = Table(self.database)
        self.labels = Labels(mind, classifier, self.database, self.table)
        self.chroma = Chroma(mind, self.database, self.table, classifier, gate)
        self.vectors = Vectors(self.database, self.table, self.chroma)
        self._stamps = Stamps(mind)
        self._told_of_backlog = False

    @cached_property
    def meaning(self) -> Meaning | None:
        found = None if self.database.model == "none" else self._encoder_named(self.database.model)
        return Meaning(found) if found else None

    def refresh(self, patient: bool = False) -> None:
        """Unless `patient`, documents are read for a few seconds only, and the rest wait for the next look."""
        self.table.catch_up()
        found, known = self._stamps.now(), self.table.stamps
        if found == known:
            return
        changed = {path for path, stamp in found.items() if stamp != known.get(path)} | (known.keys() - found.keys())
        documents = {path for path in changed & found.keys() if is_source(path) and not has_suffix(path, MARKDOWN)}
        unread = indexing.update_documents(self._mind, self.database, documents, None if patient else _READING_SECONDS)
        rest = changed - documents
        indexing.update(self._mind, self.database, [*rest, *(unread & known.keys())], rest & found.keys())
        self.table.catch_up()
        if unread:
            warn(f"{len(unread):,} documents are not searched yet. `nightdesk index` reads them all.")
        # Git keeps a deleted note, but the index may hold the only copy of a deleted document's text.
        if any(os.path.isabs(path) or not has_suffix(path, MARKDOWN) for path in known.keys() - found.keys()):
            self.database.wipe_free_space()

    def unembedded(self) -> int:
        return int(self.database.value("SELECT count(*) FROM unembedded"))

    def is_behind(self) -> bool:
        """Whether more entries wait for a vector than a search will see to."""
        return self.unembedded() > _WHILE_ONE_WAITS

    def embed_for_search(self) -> None:
        if not (waiting := self.unembedded()) or not self.meaning:
            return
        if not self.is_behind():
            self.embed_all()
            return
        with suppress(Busy), self._mind.lock("embed", wait=False):
            self._embed(self.meaning, _NEWEST)
        if not self._told_of_backlog:
            self._told_of_backlog = True
            warn(
                f"{waiting:,} entries are found by keyword only, until `nightdesk index` or the night's work has read them."
            )

    def embed_all(self) -> int:
        """Newest first, and saved as it goes, so that an interrupted run resumes. Gives the number done."""
        done = 0
        if (waiting := self.unembedded()) and self.meaning:
            with progress("Embedding", waiting) as advance:
                while self.database.is_current() and (count := self._embed(self.meaning, _AT_ONCE)):
                    advance(count)
                    done += count
        return done

    def _embed(self, meaning: Meaning, count: int) -> int:
        self.table.catch_up()
        ids = self.database.column("SELECT entry FROM unembedded ORDER BY entry DESC LIMIT ?", count)
        positions = self.table.positions(ids)
        entries = self.table.entries(positions[positions >= 0])

        def read_one(entry: Entry) -> "tuple[Vector, Verdict | None]":
            is_short = len(entry.text) <= _JUDGED_AT_ONCE
            return meaning.of_entry(entry), self.labels.judge(entry) if is_short else None

        read = _on_every_core(read_one, [*entries.values()])
        by_id = dict(zip(self.table.ids[list(entries)].tolist(), read, strict=True))
        vectors = [(packed(vector), number) for number, (vector, _) in by_id.items()]
        with self.database.writing():
            self.database.executemany(
                "INSERT INTO vectors (entry, vector) SELECT entry, ? FROM unembedded WHERE entry = ?", vectors
            )
            self.database.execute(f"DELETE FROM unembedded WHERE entry {AMONG}", (listed(n for _, n in vectors),))
            self.labels.keep({number: verdict for number, (_, verdict) in by_id.items() if verdict})
        return len(vectors)

    def private(self, entries: Mapping[int, Entry]) -> dict[int, bool]:
        return {position: verdict.private for position, verdict in self.labels.verdicts(entries).items()}

    def close(self) -> None:
        self.chroma.close()
        self.database.close()
