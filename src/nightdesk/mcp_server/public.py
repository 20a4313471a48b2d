"""The mind as an untrusted client may search it: whatever is private is simply not there."""

from collections.abc import Iterable
from datetime import date
from pathlib import PurePosixPath
from typing import Any, cast

from nightdesk.desk import Desk
from nightdesk.privacy.gate.gate import Gate
from nightdesk.recall.hits import Hit
from nightdesk.recall.search import Recall
from nightdesk.store.records import Entry


class PublicRecall:
    """Has only the methods that are safe, so a tool that wants another fails and leaks nothing."""

    def __init__(self, recall: Recall, gate: Gate) -> None:
        self._recall, self._gate = recall, gate

    def search(self, *arguments: Any, **options: Any) -> list[Hit]:
        return self._public(self._recall.search(*arguments, **options))

    def between(self, since: date, until: date) -> list[Hit]:
        return self._public(self._recall.between(since, until))

    def whole_note(self, path: str) -> list[Hit]:
        return self._public(self._recall.whole_note(path))

    def entries_of(self, path: str) -> list[Entry]:
        return [hit.entry for hit in self.whole_note(path)]

    def problems_of(self, path: str) -> list[str]:
        return []

    def notes(self) -> dict[str, str]:
        """Only those with nothing private in them, since a file is opened whole."""
        return {path: title for path, title in self._recall.notes().items() if self.is_public(path)}

    def is_public(self, path: str) -> bool:
        hits = self._recall.whole_note(path)
        return bool(hits) and len(self._public(hits)) == len(hits)

    def file_name(self, given: str) -> str:
        """Any path but a public file's becomes loose words, so that a private file answers as a missing one does."""
        public = (path for path in (given, f"workspace/{given}") if self.is_public(path))
        return next(public, f"the {PurePosixPath(given).stem} file")

    def _public(self, hits: Iterable[Hit]) -> list[Hit]:
        return [hit for hit in hits if self._gate.objection(hit.text) is None]


def with_public_recall(desk: Desk) -> Desk:
    public = Desk(desk.mind)
    public.classifier, public.gate = desk.classifier, desk.gate
    public.recall = cast(Recall, PublicRecall(desk.recall, desk.gate))
    return public
