"""The verdicts of indexed entries. Each entry's own is kept in the index; what it inherits is looked up at each use."""

import json
from collections.abc import Mapping, Sequence

from nightdesk.privacy.classifier import Classifier, Verdict
from nightdesk.recall.database import AMONG, Database, decoding, listed
from nightdesk.recall.table import Table
from nightdesk.sources import provenance
from nightdesk.sources.places import WORKSPACE
from nightdesk.store.layout import HEARTBEAT, SCRATCHPAD, SOUL
from nightdesk.store.mind import Mind
from nightdesk.store.records import Entry


class Labels:
    def __init__(self, mind: Mind, classifier: Classifier, database: Database, table: Table) -> None:
        self._mind, self._classifier, self._database, self._table = mind, classifier, database, table

    def verdicts(self, entries: Mapping[int, Entry]) -> dict[int, Verdict]:
        """By position, and the same as `judge_entry` gives."""
        return dict(zip(entries, self._classifier.with_sources(self._alone(entries), self.find), strict=True))

    def find(self, refs: Sequence[str]) -> list[tuple[Entry, Verdict]]:
        """The entries with these refs, each with the verdict on it alone."""
        found = self._alone(self._table.entries(self._table.with_refs(refs)))
        if missing := set(refs) - {entry.ref for entry, _ in found}:
            unindexed = (SOUL, SCRATCHPAD, HEARTBEAT, *self._mind.markdown_files("cron"))
            entries = (entry for path in unindexed for entry in self._mind.document(path).entries)
            found += [(entry, self._classifier.judge_alone(entry)) for entry in entries if entry.ref in missing]
        return found

    def with_provenance(self, entries: Mapping[int, Entry]) -> Mapping[int, Entry]:
        """It is looked up at each use, since a file's record can change while the file does not."""
        if not (own := {at: entry for at, entry in entries.items() if entry.path.startswith(WORKSPACE)}):
            return entries
        made = provenance.applied(self._mind.document(provenance.PATH), list(own.values()))
        return {**entries, **dict(zip(own, made, strict=True))}

    def judge(self, entry: Entry) -> Verdict:
        return self._classifier.judge_alone(entry)

    def keep(self, verdicts: Mapping[int, Verdict]) -> None:
        """By entry id, inside a write. The column holds 0 for what is not private."""
        judge = self._classifier.fingerprint
        rows = [
            (json.dumps([one.reasons, one.by_owner]) if one.private else 0, judge if one.sure else None, number)
            for number, one in verdicts.items()
        ]
        self._database.executemany("UPDATE entries SET private = ?, judged_by = ? WHERE id = ?", rows)

    def _alone(self, entries: Mapping[int, Entry]) -> list[tuple[Entry, Verdict]]:
        """A verdict from an earlier classifier is judged again now."""
        ids = {position: int(self._table.ids[position]) for position in entries}
        sql = f"SELECT id, private FROM entries WHERE judged_by = ? AND id {AMONG}"
        rows = self._database.execute(sql, (self._classifier.fingerprint, listed(ids.values())))
        known = {number: _read(saved) for number, saved in rows}
        fresh = {number: self.judge(entries[position]) for position, number in ids.items() if number not in known}
        if any(verdict.sure for verdict in fresh.values()):
            with self._database.writing():
                self.keep(fresh)
        known |= fresh
        return [
            (entry, known[ids[position]] if entry.marked is None else self.judge(entry))
            for position, entry in self.with_provenance(entries).items()
        ]


def _read(saved: str | int) -> Verdict:
    if not saved:
        return Verdict(False)
    with decoding():
        reasons, by_owner = json.loads(str(saved))
        return Verdict(True, tuple(reasons), by_owner=by_owner)
