"""Short notes of actions and decisions that jobs and conversations leave for each other."""

from dataclasses import replace
from datetime import datetime, timedelta
from textwrap import shorten
from typing import Any

from nightdesk.privacy.labels import Labelled
from nightdesk.store.mind import Mind

_STATE = "bulletin"
_NOTES_KEPT = 30
_NOTE_CHARACTERS = 200
_FRESH_FOR = timedelta(hours=24)


class Bulletin:
    def __init__(self, mind: Mind) -> None:
        self._mind = mind

    def post(self, author: str, note: Labelled) -> None:
        """A note that is posted again only moves to the end."""
        text = shorten(note.text, _NOTE_CHARACTERS, placeholder=" …")
        record = replace(note, text=text).to_json() | {"author": author, "at": self._mind.clock.now().isoformat()}
        with self._mind.state.edit(_STATE, []) as notes:
            others = [other for other in notes if (other["author"], other["text"]) != (author, text)]
            notes[:] = [*others, record][-_NOTES_KEPT:]

    def recent(self, count: int = 5, since: datetime | None = None, without: str = "") -> list[Labelled]:
        """The newest notes, oldest first, each opening with its time and author. By default, the last day's."""
        now = self._mind.clock.now()
        notes: list[dict[str, Any]] = self._mind.state.read(_STATE, [])
        found = []
        for note in (note for note in notes if note["author"] != without):
            if (since or now - _FRESH_FOR) < (at := datetime.fromisoformat(note["at"]).astimezone(now.tzinfo)):
                found.append(replace(Labelled.from_json(note), text=f"{at:%a %H:%M} {note['author']}: {note['text']}"))
        return found[-count:]
