"""Edits the facts in MEMORY.md during one run of the gardener or of sleep."""

import hashlib
from collections.abc import Sequence
from datetime import date
from functools import cached_property

import numpy as np

from nightdesk.desk import Desk
from nightdesk.embedding.encoder import Vector
from nightdesk.errors import NightdeskError
from nightdesk.memory.conflicts import CONFLICT
from nightdesk.memory.entries import set_meta
from nightdesk.memory.facts import ARCHIVE, NEWS, is_hand_written, retire_fact
from nightdesk.privacy.labels import fixed
from nightdesk.sleep.archive import archived
from nightdesk.sleep.change.statement import Statement, statement
from nightdesk.sleep.decisions import Decisions
from nightdesk.sleep.entry_history import ever_written
from nightdesk.sleep.head.prediction import Head
from nightdesk.sleep.report import SleepReport
from nightdesk.store.documents import Entry
from nightdesk.store.layout import MEMORY
from nightdesk.store.writing import Change


def checksum(text: str) -> str:
    """Stored with a fact, it shows whether the owner has since reworded it."""
    return hashlib.blake2s(text.encode(errors="replace"), digest_size=2).hexdigest()


def is_ours(fact: Entry) -> bool:
    """Whether the gardener wrote it and the owner has left it alone. Only such facts are changed without asking."""
    reworded = fact.meta.get("sum", checksum(fact.text)) != checksum(fact.text)
    return not (is_hand_written(fact) or reworded or CONFLICT in fact.meta)


class FactEditor:
    """Reads and edits the facts inside one `Change`, and counts each edit in the report."""

    def __init__(self, desk: Desk, change: Change, report: SleepReport) -> None:
        self.desk, self.change, self.report = desk, change, report
        self.today = desk.mind.clock.now().date()
        self.decisions = Decisions(desk.mind)
        self.successors: dict[str, str] = {}  # of the facts that this run has retired
        self.head = Head(lambda: desk.encoder)
        self._statements: dict[str, Statement] = {}
        self._parsed: tuple[str, list[Entry]] = ("", [])

    @property
    def facts(self) -> list[Entry]:
        """As they stand now, with this run's changes."""
        if (text := self.change.read(MEMORY)) != self._parsed[0]:
            self._parsed = text, [entry for entry in self.change.document(MEMORY).entries if entry.kind != "code"]
        return self._parsed[1]

    def fact(self, ref: str) -> Entry | None:
        return next((fact for fact in self.facts if fact.ref == ref), None)

    @cached_property
    def archive(self) -> list[Entry]:
        """As it stood when the run began."""
        return archived(self.desk.mind)

    @cached_property
    def rejected(self) -> list[Entry]:
        """Once in MEMORY.md, and now neither there nor in the archive."""
        present = {entry.text for entry in (*self.desk.mind.document(MEMORY).entries, *self.archive)}
        gone = {entry.text: entry for entry in ever_written(self.desk.mind, MEMORY) if entry.text not in present}
        return list(gone.values())

    def was_brought_back(self, fact: Entry) -> bool:
        """The owner thawed it or undid its retirement, so only news may retire it again."""
        return fact.ref in self._ever_archived

    def statement(self, text: str) -> Statement:
        """Analysed once a run, since each fact is compared with many."""
        if text not in self._statements:
            self._statements[text] = statement(text, self.head)
        return self._statements[text]

    def vectors(self, entries: Sequence[Entry]) -> Vector:
        return np.stack([self.head.vector(entry.text) for entry in entries])

    def similarity(self, one: str, other: str) -> float:
        return float(self.head.vector(one) @ self.head.vector(other))

    def supersede(self, old: Entry, by: str, on: date | None) -> None:
        if retire_fact(self.change, old, "superseded", by, on):
            self.successors[old.ref] = by
            self.report.record(self.change, "superseded", f"{old.ref} by {by}")

    def absorb(self, keeper: Entry, other: Entry) -> None:
        """`keeper` says all that `other` does, and takes over its sources."""
        if retire_fact(self.change, other, "merged", keeper.ref):
            self.successors[other.ref] = keeper.ref
            if is_ours(keeper):
                sources = ",".join(dict.fromkeys((*keeper.sources, *other.sources)))
                set_meta(self.change, keeper, **{"from": sources}, importance=max(keeper.importance, other.importance))
            self.report.record(self.change, "merged", f"{other.ref} into {keeper.ref}")

    def ask(self, new: str, old: str) -> None:
        """Both stay until the owner says whether one replaces the other."""
        if self.decisions.knows_pair(new, old):
            return
        self.decisions.add(self.change, "asked", new, old)
        if (fact := self.fact(new)) and is_ours(fact):
            set_meta(self.change, fact, **{NEWS: old})
        self.report.record(self.change, "asked", f"whether {new} replaces {old}")
        if self.report.counts["asked"] == 1:
            notice = fixed(
                "Two things I know about you may disagree, so I kept both. Run `nightdesk review` to settle it."
            )
            self.change.after(lambda: self.desk.inbox.deliver("gardener", notice, key=f"question-{new}-{old}"))

    def update_index(self) -> None:
        """After the commit. The facts are safe by then, so trouble with the index is only reported."""
        try:
            self.desk.recall.index()
        except NightdeskError as error:
            self.report.remarks.append(str(error))

    @cached_property
    def _ever_archived(self) -> set[str]:
        return {entry.ref for entry in ever_written(self.desk.mind, ARCHIVE)}
