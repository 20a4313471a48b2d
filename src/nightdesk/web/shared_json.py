"""What several views send to the browser in the same form."""

from nightdesk.agenda.approvals import spelt_out
from nightdesk.language.text import clip
from nightdesk.privacy.labels import origin_of
from nightdesk.store.layout import OUR_PATHS
from nightdesk.store.records import Entry
from nightdesk.web.api_request import Json

_QUOTED_CHARACTERS = 600


def is_note(path: str) -> bool:
    """Whether it is one of the mind's markdown files, which the page may edit."""
    parts = path.replace("\\", "/").split("/")
    hidden = any(part.startswith(".") for part in parts)
    return not hidden and parts[0] in OUR_PATHS and path.lower().endswith((".md", ".markdown"))


def entry_json(entry: Entry) -> Json:
    """`private` is its mark alone. A view that has the classifier's verdict puts that in its place."""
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


def question_json(key: str, kind: str, detail: str, repeatable: bool = True) -> Json:
    return {"key": key, "kind": kind, "detail": spelt_out(detail), "repeatable": repeatable}
