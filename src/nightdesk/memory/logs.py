"""The daily logs. They are only appended to."""

from collections.abc import Mapping
from datetime import date, datetime

from nightdesk.memory.entries import lineage, new_id
from nightdesk.privacy.labels import Labelled
from nightdesk.store import markup
from nightdesk.store.documents import parse
from nightdesk.store.records import ASSISTANT, OWNER, Entry
from nightdesk.store.writing import Change

__all__ = ["ASSISTANT", "OWNER", "SWITCH", "log", "log_lines", "log_path"]

SWITCH = "switch"  # in the comment of a line that asked for something to be marked or released


def log_path(day: date) -> str:
    return f"memory/{day}.md"


def log_lines(
    when: datetime, speaker: str, text: Labelled, public: bool = False, meta: Mapping[str, object] | None = None
) -> list[str]:
    """`speaker` is one word. `public` records that the owner has overruled the classifier."""
    marked = text.mark or (False if public and not text.private else None)
    return markup.bullet(
        text.text, marked, dict(meta or {}) | lineage("memory/", text, speaker), f"{when:%H:%M} {speaker}: "
    )


def log(
    change: Change, speaker: str, text: Labelled, public: bool = False, meta: Mapping[str, object] | None = None
) -> str:
    """Returns the new line's ref."""
    now = change.clock.now()
    path = log_path(now.date())
    ref = Entry(path, 0, 0, markup.tidy(text.text), speaker=speaker, time=f"{now:%H:%M}").ref
    # The same words in the same minute would share a ref, and so be marked and forgotten together.
    this_minute = "".join(change.read(path).partition(f"- {now:%H:%M} {speaker}: ")[1:])
    own_id = f"{now.date()}#{new_id()}" if any(line.ref == ref for line in parse(path, this_minute).entries) else ""
    lines = log_lines(now, speaker, text, public, {"id": own_id, **(meta or {})})

    def append(old: str) -> str:
        start = old if old.strip() else f"{old}# {now.date()}\n\n"
        return start + "\n" * (not start.endswith("\n")) + "\n".join(lines) + "\n"

    change.edit(path, append)
    return own_id or ref
