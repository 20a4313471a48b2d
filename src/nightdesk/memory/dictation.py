"""Facts that the owner tells it to remember."""

from collections.abc import Sequence

from nightdesk.errors import UsageError
from nightdesk.language.text import clip
from nightdesk.memory.entries import mark_entry, set_meta
from nightdesk.memory.facts import add_fact
from nightdesk.privacy.labels import Labelled, as_written, guessed_from
from nightdesk.store.documents import Document, Entry
from nightdesk.store.layout import MEMORY
from nightdesk.store.markup import tidy
from nightdesk.store.writing import Change

MAX_FACT_CHARACTERS = 20_000


def check_length(text: str) -> None:
    if len(text) > MAX_FACT_CHARACTERS:
        raise UsageError(
            f"That is over {MAX_FACT_CHARACTERS:,} characters, too long for one fact. Save it as a file under memory/; it will be found there."
        )
    if not tidy(text):
        raise UsageError('There is nothing to remember. Give the fact, as in: remember "My dog is called Biscuit"')


def subject_for(verb: str, text: Labelled) -> str:
    """A commit's subject. History is read in many places, so private words stay out of it."""
    return f"{verb}: something private" if text.private else f"{verb}: {clip(text.text, 56)}"


def dictate(
    change: Change,
    text: Labelled,
    category: Sequence[str] | None = None,
    importance: int | None = None,
    public: bool = False,
) -> str:
    """Returns the entry's ref. A fact that is already there is not added again."""
    check_length(text.text)
    wanted = tidy(text.text).casefold().rstrip(".")
    entry = next((e for e in change.document(MEMORY).entries if e.text.casefold().rstrip(".") == wanted), None)
    if entry is None:
        ref = add_fact(change, text, category, importance or 3, {"told": "yes" if text.sources else None})
        entry = find(change.document(MEMORY), ref)
        assert entry
    if (text.mark and not entry.marked) or (public and entry.marked is not False):
        mark_entry(change, entry, text.private)
    elif text.guess and not guessed_from(entry) and entry.marked is None:
        set_meta(change, entry, guess=text.guess)
    return entry.ref


def find(document: Document, ref: str) -> Entry | None:
    return next((entry for entry in document.entries if entry.ref == ref), None)


def confirmation(entry: Entry) -> str:
    how = " as private" if entry.marked else " as private (a guess)" if as_written(entry).guessed else ""
    return f"Saved{how} at {entry.place}: {clip(entry.text, 200)}"
