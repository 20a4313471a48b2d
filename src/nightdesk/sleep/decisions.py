"""Records by id which facts have been asked about, answered or checked. It is in git, so no clone asks twice."""

from nightdesk.store.mind import Mind
from nightdesk.store.writing import Change

PATH = "memory/.bookkeeping/decisions.tsv"
LOCK = "gardening"  # held by whatever adds a decision or rearranges MEMORY.md


class Decisions:
    """A row is a kind and one or two ids. Rows are only ever added, so two machines' files merge by union."""

    def __init__(self, mind: Mind) -> None:
        self._rows = dict.fromkeys(tuple(row.split("\t")) for row in mind.read(PATH).splitlines())

    def has(self, *row: str) -> bool:
        return row in self._rows

    def add(self, change: Change, *row: str) -> None:
        if row not in self._rows:
            self._rows[row] = None
            change.edit(PATH, lambda old: old + "\n" * (old[-1:] not in ("", "\n")) + "\t".join(row) + "\n")

    def knows_pair(self, one: str, other: str) -> bool:
        return any(self.has(kind, *pair) for kind in ("asked", "answered") for pair in ((one, other), (other, one)))

    def open_questions(self) -> list[tuple[str, str]]:
        """The newer fact and the older one that it may replace."""
        asked = ((row[1], row[2]) for row in self._rows if len(row) == 3 and row[0] == "asked")
        return [pair for pair in asked if not self.has("answered", *pair)]
