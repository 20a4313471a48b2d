"""Says in words what a commit added, took away or brought back, read from the files before and after it."""

from collections.abc import Iterator, Mapping, Sequence

from nightdesk.memory.facts import ARCHIVE
from nightdesk.store.documents import Entry, parse
from nightdesk.store.encoding import NotText, decode
from nightdesk.store.history import changed_paths, named_commit
from nightdesk.store.layout import MEMORY, OFFERS, SCRATCHPAD
from nightdesk.store.mind import Mind

_MOST_LINES = 12
_MOST_FILES = 20
_MOST_CHARACTERS = 160

Entries = Mapping[str, Entry]


def effects(mind: Mind, commit_id: str | None, to_known_facts: bool = False) -> list[str]:
    """One sentence for each entry, facts first. `to_known_facts` leaves out new facts, offers and other files."""
    if not commit_id:
        return []
    commit = named_commit(mind, commit_id)
    paths, undoes = changed_paths(mind, commit), commit.subject.startswith("Undo ")

    def versions(wanted: Sequence[str]) -> tuple[Entries, Entries]:
        return _entries(mind, f"{commit.id}^", wanted), _entries(mind, commit.id, wanted)

    before, after = versions([MEMORY] if MEMORY in paths else [])
    was_archived, archived = versions([path for path in paths if path.startswith(f"{ARCHIVE}/")])
    told = [_gone(fact, archived.get(ref), after) for ref, fact in before.items() if ref not in after]
    for ref, fact in after.items():
        if ref in before and before[ref].text != fact.text:
            told.append(f"Reworded {_quoted(before[ref])} as {_quoted(fact)}")
        elif ref in before and bool(before[ref].marked) != bool(fact.marked):
            told.append(f"{'Marked as private' if fact.marked else 'Released'} {_quoted(fact)}")
        elif ref not in before and (undoes or ref in was_archived):
            told.append(f"Brought back {_quoted(fact)}")
        elif ref not in before and not to_known_facts:
            told.append(f"Added {_quoted(fact)}")
    if not to_known_facts:
        told += _offers(*versions([OFFERS] if OFFERS in paths else []), after)
        others = [path for path in paths if _is_note(path)]
        for path in others[:_MOST_FILES]:
            told += _in_file(path, *versions([path]))
        told += [f"Changed {path}." for path in others[_MOST_FILES:]]
    if len(told) <= _MOST_LINES:
        return told
    shown = _MOST_LINES - 1
    return [*told[:shown], f"And {len(told) - shown} more; `nightdesk diff {commit.id[:7]}` shows them all."]


def _entries(mind: Mind, version: str, paths: Sequence[str]) -> Entries:
    try:
        texts = {path: decode(mind.git.show(version, path) or b"") for path in paths if path.endswith(".md")}
    except NotText:
        return {}
    return {entry.ref: entry for path, text in texts.items() for entry in parse(path, text).entries}


def _gone(fact: Entry, archived: Entry | None, facts: Entries) -> str:
    if not archived:
        return f"Took away {_quoted(fact)}"
    why, successor = archived.meta.get("why"), facts.get(archived.meta.get("by", ""))
    if successor and why == "merged":
        return f"Merged {_quoted(fact)} into {_quoted(successor)}"
    return f"Archived {_quoted(fact)} " + (f"in favour of {_quoted(successor)}" if successor else f"as {why}.")


def _offers(before: Entries, after: Entries, facts: Entries) -> Iterator[str]:
    """An offer that became a fact, perhaps in the owner's words, has been told of already."""
    for ref, offer in before.items():
        if ref not in after and facts.keys().isdisjoint((ref, *offer.sources)):
            yield f"Dropped the offer {_quoted(offer)}"
    yield from (f"Up for review: {_quoted(offer)}" for ref, offer in after.items() if ref not in before)


def _is_note(path: str) -> bool:
    """Not the facts, the bookkeeping, or the scratchpad, which every turn redraws."""
    return path not in (MEMORY, SCRATCHPAD) and not path.startswith((f"{ARCHIVE}/", ".")) and "/." not in path


def _in_file(path: str, before: Entries, after: Entries) -> list[str]:
    told = []
    for verb, where, one, other in (("Took away", "from", before, after), ("Put", "in", after, before)):
        texts = {(entry.time, entry.text) for entry in other.values()}
        moved = [entry for entry in one.values() if (entry.time, entry.text) not in texts]
        if logged := sum(bool(entry.speaker) for entry in moved):
            told.append(f"{verb} {logged} log line{'s' * (logged != 1)} {where} {path}.")
        told += [f"{verb} {_quoted(entry)} {where} {path}." for entry in moved if not entry.speaker]
    return told or [f"Changed {path}."]


def _quoted(entry: Entry) -> str:
    text = " ".join(entry.text.split())
    return f"“{text[:_MOST_CHARACTERS]}{'…' * (len(text) > _MOST_CHARACTERS)}”"
