"""The facts that were #private before this version first wrote to the mind. Release 0.1 wrote its guesses that way."""

from collections.abc import Collection
from datetime import date

from nightdesk.store.records import Document
from nightdesk.store.state import State

_STATE = "earlier-marks"


def are_noted(state: State) -> bool:
    return (state.folder / f"{_STATE}.json").exists()


def note(state: State, facts: Document, today: date) -> None:
    """A fact with no id was written by hand, and so was its mark."""
    refs = [fact.ref for fact in facts.entries if fact.marked and "id" in fact.meta]
    state.write(_STATE, {"noted": today.isoformat(), "facts": refs})


def noted(state: State) -> tuple[list[str], str]:
    """Their refs, and the day on which they were noted."""
    saved = state.read(_STATE, {})
    return saved.get("facts", []), saved.get("noted", "")


def confirm(state: State, refs: Collection[str]) -> None:
    """The owner has now marked these themselves."""
    with state.edit(_STATE, {}) as saved:
        saved["facts"] = [ref for ref in saved.get("facts", []) if ref not in refs]
