"""The tracked list of forgotten refs and of purges, by which other machines learn of them. It holds no text."""

from collections.abc import Iterable

from nightdesk.store.layout import FORGOTTEN
from nightdesk.store.records import day_in
from nightdesk.store.writing import Change

PATH = FORGOTTEN
LAST_CLEAN = "last-clean"  # run state: the last commit that is known to hold none of them
SUBJECT = "Forget at the owner's request"
_STAND_IN = "forgotten"


def forgotten(listing: str) -> set[str]:
    return _of_kind(listing, "entry")


def after_merge(base: set[str], ours: set[str], theirs: set[str]) -> set[str]:
    """What either side has forgotten, unless one has undone that since they parted."""
    return (ours | theirs) - (base - (ours & theirs))


def purges(listing: str) -> set[str]:
    """A copy of the mind that lacks one of these still has the old history."""
    return _of_kind(listing, "purge")


def stand_in(ref: str) -> str:
    """What an entry that stays cites in place of a forgotten source. A log line's day is kept, as facts date from it."""
    day = day_in(ref.partition("#")[0])
    return f"{day}#{_STAND_IN}" if day else _STAND_IN


def is_stand_in(ref: str) -> bool:
    return ref.rpartition("#")[2] == _STAND_IN


def add(change: Change, refs: Iterable[str], purge: str | None) -> None:
    # A job's ref is its name, which is text.
    wanted = [*(f"entry {ref}" for ref in sorted(refs) if ":" not in ref), *([f"purge {purge}"] if purge else [])]
    change.edit(PATH, lambda old: "".join(f"{line}\n" for line in dict.fromkeys([*old.splitlines(), *wanted])))


def _of_kind(listing: str, kind: str) -> set[str]:
    return {line.removeprefix(kind).strip() for line in listing.splitlines() if line.startswith(f"{kind} ")}
