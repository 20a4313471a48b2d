"""`why` and `thaw`: finding a memory by its words, tracing it, and bringing it back."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import TYPE_CHECKING

from nightdesk.errors import NightdeskError, UsageError
from nightdesk.forget.tombstones import is_stand_in
from nightdesk.memory.dreamt import journals
from nightdesk.memory.facts import ARCHIVE
from nightdesk.memory.naming import matching
from nightdesk.memory.strength import Strength
from nightdesk.memory.unread import log_files
from nightdesk.recall.specialists import FOLDER, specialists
from nightdesk.sleep.archive import archived, bring_back
from nightdesk.sleep.decisions import LOCK
from nightdesk.sleep.links import links_of
from nightdesk.sleep.specialist_lifecycle import RETIRED
from nightdesk.store.documents import Entry
from nightdesk.store.history import VERDICT
from nightdesk.store.layout import MEMORY
from nightdesk.store.mind import Mind

if TYPE_CHECKING:
    from nightdesk.recall.search import Recall

_SHOWN = 8


@dataclass(frozen=True)
class TracedCommit:
    id: str
    date: str
    author: str
    subject: str


@dataclass(frozen=True)
class FactTrace:
    entry: Entry
    sources: list[Entry]
    replaces: list[Entry]
    replaced_by: list[Entry]
    related: list[Entry]
    commits: list[TracedCommit]  # oldest first

    @property
    def source_forgotten(self) -> bool:
        return any(map(is_stand_in, self.entry.sources))


def trace(mind: Mind, load_recall: Callable[[], "Recall"], text: str) -> list[FactTrace]:
    """Facts that hold these words, the archived ones too; with none, the best that recall finds."""
    found = matching(_facts(mind), text)[:_SHOWN]
    if not found:
        from nightdesk.recall.search import RELEVANT

        found = [hit.entry for hit in load_recall().search(text, 1, everything=True) if hit.relevance >= RELEVANT]
    if not found:
        raise NightdeskError(f"No memory matches {text!r}. Try `nightdesk search` to find its words.")
    return [trace_entry(mind, entry) for entry in found]


def trace_entry(mind: Mind, entry: Entry) -> FactTrace:
    """Its commits leave out hand edits that are not committed yet."""
    known = _facts(mind)
    return FactTrace(
        entry,
        _sources(mind, entry, known),
        [other for other in known if other.meta.get("by") == entry.ref],
        [other for other in known if other.ref == entry.meta.get("by")],
        [other for other in known if other.ref in links_of(entry) or entry.ref in links_of(other)],
        _commits(mind, entry),
    )


def _facts(mind: Mind) -> list[Entry]:
    return [*mind.document(MEMORY).entries, *archived(mind)]


def thaw(mind: Mind, strength: Strength, text: str) -> tuple[str, str, str | None]:
    """Brings back one archived fact or retired specialist. Gives its words, its file and the commit."""
    with mind.lock(LOCK):
        for specialist in specialists(mind, RETIRED):
            if text.strip().casefold() in (specialist.name.casefold(), specialist.key):
                return specialist.name, *_restore_specialist(mind, strength, specialist.document.path, specialist.key)
        found = matching(archived(mind), text)
        if not found:
            raise NightdeskError(f"Nothing in the archive matches {text!r}. `nightdesk search --all` looks there too.")
        if len(found) > 1:
            listed = "".join(f"\n  {entry.ref}  {entry.text}" for entry in found[:_SHOWN])
            raise UsageError(f"{len(found)} archived facts match. Give more words, or an id:{listed}")
        with mind.change(f"Thaw {found[0].ref}") as change:
            change.by_owner = True
            change.note(VERDICT)
            bring_back(change, found[0])
    return found[0].text, MEMORY, change.commit


def _restore_specialist(mind: Mind, strength: Strength, path: str, key: str) -> tuple[str, str | None]:
    target = f"{FOLDER}/{PurePosixPath(path).name}"
    if (mind.root / target).exists():
        raise NightdeskError(f"{target} already exists. Rename or delete it, then thaw again.")
    with mind.change(f"Thaw specialist {key}") as change:
        change.write(target, (mind.root / path).read_bytes())
        change.delete(path)
        change.after(lambda: strength.used([key]))
    return target, change.commit


def _sources(mind: Mind, entry: Entry, known: list[Entry]) -> list[Entry]:
    days = {ref.partition("#")[0] for ref in entry.sources}
    lines = [line for path, day in log_files(mind).items() if day in days for line in mind.document(path).entries]
    if not {line.ref for line in (*lines, *known)}.issuperset(entry.sources):  # as for an idea kept from a dream
        lines += [idea for path in journals(mind) for idea in mind.document(path).entries]
    return list({source.ref: source for source in (*lines, *known) if source.ref in entry.sources}.values())


def _commits(mind: Mind, entry: Entry) -> list[TracedCommit]:
    """Those that touched a line with its id or, for an entry with none, that brought in its words."""
    has_id = entry.meta.get("id", "").isalnum()
    pickaxe = f"-Gid:{entry.ref}" if has_id else f"-S{entry.text.splitlines()[0][:80]}"
    paths = (MEMORY, ARCHIVE, entry.path)
    listing = mind.git.run("log", "--reverse", "--format=%h%x09%as%x09%an%x09%s", pickaxe, "--", *paths)
    return [TracedCommit(*row.split("\t", 3)) for row in listing.splitlines()]
