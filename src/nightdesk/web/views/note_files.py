"""The mind's markdown files: listing, reading and editing them. Other documents can only be read."""

from bisect import bisect_left

from nightdesk.agenda.jobfiles import check_edited_job
from nightdesk.errors import UsageError
from nightdesk.sources.places import is_source, source_files
from nightdesk.store.documents import Document
from nightdesk.store.files import stamp
from nightdesk.store.layout import MEMORY
from nightdesk.store.records import PASSAGE, Entry, day_in
from nightdesk.web.api_request import ApiRequest, Json
from nightdesk.web.merging import merge, with_ids_apart
from nightdesk.web.prose import Node, prose
from nightdesk.web.shared_json import entries_json, is_note

_FILES_A_PAGE = 60
_ENTRIES_A_PAGE = 150
_LARGEST_EDITED_BYTES = 2 * 2**20


def note_path(request: ApiRequest) -> str:
    if not is_note(path := request.text("path")):
        raise UsageError(f"{path!r} is not one of the mind's markdown files.")
    return path


def wording_of(entry: Entry) -> str | None:
    """Its text, if it is a fact that the page can reword."""
    return entry.text if entry.path == MEMORY and entry.kind == "bullet" else None


def listing(request: ApiRequest) -> Json:
    """The logs, newest first, or all the other files."""
    logs = request.flag("logs")
    paths = [path for path in request.mind.markdown_files() if _is_log(path) == logs]
    paths.sort(key=lambda path: ("/" in path, not path.startswith("memory/"), path), reverse=logs)
    items, following = request.page(paths, _FILES_A_PAGE)
    return {"items": items, "next": following}


def read(request: ApiRequest) -> Json:
    """A page of entries. With `line` or `ref`, the page that holds it."""
    document, start, ref = _document(request), request.number("start"), request.text("ref", "")
    entries = document.entries
    if (at := next((n for n, entry in enumerate(entries) if ref and entry.ref == ref), None)) is not None:
        start = at - at % _ENTRIES_A_PAGE
    elif line := request.number("line"):
        at = min(bisect_left(entries, line, key=lambda entry: entry.end), max(len(entries) - 1, 0))
        start = at - at % _ENTRIES_A_PAGE
    end = start + _ENTRIES_A_PAGE
    page = entries[start:end]
    return {
        "items": [
            item | {"text": None, "end": e.end, "part": e.part, "prose": _shown(e), "wording": wording_of(e)}
            for e, item in zip(page, entries_json(request.desk, page), strict=True)
        ],
        "editable": is_note(document.path),
        "start": start,
        "next": end if end < len(entries) else None,
        "total": len(entries),
        "header": {str(key): str(value) for key, value in document.header.items()},
        "problems": list(map(str, document.problems)),
    }


def source(request: ApiRequest) -> Json:
    path = _existing(request)
    if (request.mind.root / path).stat().st_size > _LARGEST_EDITED_BYTES:
        raise UsageError(f"{path} is over {_LARGEST_EDITED_BYTES // 2**20} MB. Open it in an editor.")
    return {"text": request.mind.read(path)}


def save(request: ApiRequest) -> Json:
    """`base` is the text that the owner began from. What has changed on disk since is merged in."""
    path, base, typed = note_path(request), request.text("base"), request.text("text")
    check_edited_job(path, base, typed, request.mind.clock.now())
    result: Json = {}

    def revise(on_disk: str) -> str:
        # A file that was deleted meanwhile comes back whole, not as the few lines that were typed.
        text, collided = merge(base, on_disk or base, typed)
        text = with_ids_apart(text, on_disk) if collided else text
        result.update(text=text, merged=on_disk != base, collided=collided)
        return text

    with request.mind.change(f"Edit {path} on the page") as change:
        change.by_owner = True
        change.edit(path, revise)
    return result | {"commit": change.commit}


def _shown(entry: Entry) -> list[Node]:
    """A document's passage is not markdown, and its heading is shown above it already."""
    if entry.kind != PASSAGE:
        return prose(entry.text)
    return [["p", {}, line] for line in entry.text.splitlines() if line not in entry.headings]


def _document(request: ApiRequest) -> Document:
    """A note, or the text of a document that recall reads. No other file can be named."""
    mind, path = request.mind, request.text("path")
    if is_note(path) or not is_source(path):
        return mind.document(_existing(request))
    if not any(path == known for known, _ in source_files(mind)):
        raise UsageError(f"{path!r} is not one of the mind's documents. It may have been moved or deleted.")
    from nightdesk.sources.reader import read_source

    return read_source(mind, path)


def _existing(request: ApiRequest) -> str:
    if stamp(request.mind.root / (path := note_path(request))) is None:
        raise UsageError(f"There is no {path}. It may have been moved or deleted; Changes shows when.")
    return path


def _is_log(path: str) -> bool:
    return path == f"memory/{day_in(path)}.md"
