"""The dream journal: dreams/YYYY-MM-DD.md. An item cites its entries by id, and a model's is marked as its own."""

from dataclasses import dataclass, field
from datetime import date
from functools import partial

from nightdesk.errors import NightdeskError, UsageError
from nightdesk.language.text import clip
from nightdesk.memory.dreamt import ARGUMENT, BEST, HYPOTHESIS, journals
from nightdesk.memory.entries import add_entry, insert_lines
from nightdesk.privacy.labels import Labelled, Origin, derive
from nightdesk.store.documents import Entry
from nightdesk.store.mind import Mind
from nightdesk.store.records import day_in
from nightdesk.store.writing import Change

CLASHES, STALE, COMING_UP, REVISITED = "A clash", "Going stale", "Coming up", "Looking back"
THREADS, WHAT_IF, QUESTION = "Running through the week", "What if", "A question for tomorrow"
DISAGREES, REVISIONS, PORTRAIT = "Notes that disagree with the logs", "Revisions", "Portrait"
# The most pressing first.
FOR_THE_OWNER = (CLASHES, COMING_UP, STALE, REVISITED, WHAT_IF, THREADS, QUESTION)
_ORDER = (*FOR_THE_OWNER, DISAGREES, REVISIONS, PORTRAIT)


@dataclass(frozen=True)
class DreamJournal:
    """Collects a dream's lines, so that `write` can put them down in the order of the headings."""

    change: Change
    day: date
    _lines: list[tuple[str, Labelled]] = field(default_factory=list)

    @property
    def path(self) -> str:
        return f"dreams/{self.day}.md"

    def state(self, heading: str, kind: str, text: str, *sources: Labelled) -> None:
        self.remark(heading, f"{kind}: {text}", *sources)

    def remark(self, heading: str, text: str, *sources: Labelled) -> None:
        """With no sources it is our own wording, which holds nothing of the mind."""
        self._lines.append((heading, derive(text, *sources, origin=Origin.DREAM)))

    @property
    def is_empty(self) -> bool:
        return not self._lines

    def write(self, best: Labelled | None) -> None:
        """Saying the same again adds nothing. `best` is marked for the morning brief."""
        for heading, line in sorted(self._lines, key=lambda pair: _ORDER.index(pair[0])):
            if all(entry.text != line.text for entry in self.change.document(self.path).entries):
                self.change.edit(self.path, lambda old: old or f"# {self.day}\n")
                if line.sources:
                    add_entry(self.change, self.path, line, (heading,), {BEST: "yes" if line == best else None})
                else:
                    self.change.edit(
                        self.path, partial(insert_lines, self.path, new=[f"- {line.text}"], headings=(heading,))
                    )


def quoted(entry: Entry, limit: int = 160) -> str:
    return f"“{clip(entry.text, limit)}”"


def journal_of(mind: Mind, day: str | None) -> str:
    """The path of that day's journal, or else of the latest."""
    if not (written := journals(mind)):
        raise NightdeskError("There has been no dream yet. Talk a little, then run `dream`.")
    if day and f"dreams/{day}.md" not in written:
        latest = ", ".join(str(day_in(path)) for path in written[-3:])
        raise UsageError(f"There is no dream of {day!r}. The latest are those of {latest}.")
    return f"dreams/{day}.md" if day else written[-1]


def ideas(mind: Mind, path: str) -> list[Entry]:
    """The statements that are not facts, and that the owner may keep."""
    entries = mind.document(path).entries
    return [e for e in entries if e.text.startswith((HYPOTHESIS, ARGUMENT)) and e.headings[-1:] != (DISAGREES,)]
