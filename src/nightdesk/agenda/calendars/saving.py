"""Writes events to the .ics files in the mind."""

from collections.abc import Callable

from nightdesk.agenda.calendars.revising import EMPTY
from nightdesk.agenda.calendars.sources import Source
from nightdesk.errors import NightdeskError
from nightdesk.store.writing import Change


def check_editable(source: Source) -> None:
    if not source.is_editable:
        kind = "a feed" if source.is_feed else "a file outside the mind"
        raise NightdeskError(
            f"That event is in the calendar {source}, which is {kind} and read-only here, so nothing was changed. "
            "Change it in the program that keeps that calendar."
        )


def save(change: Change, source: Source, revise: Callable[[str], str]) -> None:
    path = source.path
    assert path

    def step(text: str) -> str:
        try:
            return revise(text)
        except NightdeskError as error:
            raise NightdeskError(f"{path} was left alone: {error} Mend it or move it away, then try again.") from None

    if not change.read(path).strip():
        change.write(path, EMPTY.replace("\n", "\r\n").encode())  # edits keep a file's line ends
    change.edit(path, step)
