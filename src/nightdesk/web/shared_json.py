"""What several views send to the browser in the same form."""

from collections.abc import Sequence

from nightdesk.agenda.approvals import spelt_out
from nightdesk.desk import Desk
from nightdesk.language.text import clip
from nightdesk.privacy.labels import origin_of
from nightdesk.privacy.telling import verdict_json
from nightdesk.store.layout import OUR_PATHS
from nightdesk.store.records import Entry
from nightdesk.web.api_request import Json

_QUOTED_CHARACTERS = 600


def is_note(path: str) -> bool:
    """Whether it is one of the mind's markdown files, which the page may edit."""
    parts = path.replace("\\", "/").split("/")
    hidden = any(part.startswith(".") for part in parts)
    return not hidden and parts[0] in OUR_PATHS and path.lower().endswith((".md", ".markdown"))


def entries_json(desk: Desk, entries: Sequence[Entry]) -> list[Json]:
    with desk.recall.one_look():
        return [entry_json(entry) | verdict_json(desk.classifier.judge_entry(entry)) for entry in entries]


def entry_json(entry: Entry) -> Json:
    """`private` is its mark alone. A view that shows the label uses `entries_json`, which has the verdict."""
    return {
        "path": entry.path,
        "line": entry.line,
        "ref": entry.ref,
        "place": entry.place,
        "document": not is_note(entry.path),
        "text": clip(entry.text, _QUOTED_CHARACTERS),
        "headings": entry.headings,
        "speaker": entry.speaker,
        "time": entry.time,
        "date": entry.date,
        "private": bool(entry.marked),
        "origin": origin_of(entry).value,
        "archived": entry.meta.get("why"),
    }


def question_json(key: str, kind: str, detail: str, repeatable: bool = True, items: Sequence[str] = ()) -> Json:
    shown = {"detail": spelt_out(detail), "items": list(map(spelt_out, items))}
    return {"key": key, "kind": kind, "repeatable": repeatable, **shown}
