"""The dream journal, with its portraits."""

import base64
from itertools import groupby

from nightdesk.errors import UsageError
from nightdesk.sleep.dreams import keeping, portrait
from nightdesk.sleep.dreams.dream_journal import ARGUMENT, FACT, HYPOTHESIS, PORTRAIT, ideas, journals, unmarked
from nightdesk.store.mind import Mind
from nightdesk.store.records import Entry, day_in
from nightdesk.web.api_request import ApiRequest, Json
from nightdesk.web.views.note_files import note_path

_NIGHTS_A_PAGE = 4
_MEDIA_TYPES = {"png": "image/png", "jpeg": "image/jpeg", "svg": "image/svg+xml"}


def journal(request: ApiRequest) -> Json:
    paths, following = request.page([path for path in reversed(journals(request.mind)) if day_in(path)], _NIGHTS_A_PAGE)
    return {"items": [_night(request.mind, path) for path in paths], "next": following}


def picture(request: ApiRequest) -> Json:
    """As a data address for an <img>, where an SVG can run no script and load nothing."""
    day, suffix = day_in(request.text("day")), request.choice("suffix", [*_MEDIA_TYPES])
    content = (request.mind.root / portrait.FOLDER / f"{day}.{suffix}").read_bytes()
    return {"address": f"data:{_MEDIA_TYPES[suffix]};base64,{base64.b64encode(content).decode()}"}


def keep(request: ApiRequest) -> None:
    path = note_path(request)
    refs = [idea.ref for idea in ideas(request.mind, path)]
    if request.text("ref") not in refs:
        raise UsageError(f"That idea is no longer in {path}. Reload the page.")
    keeping.keep_idea(request.mind, request.desk.classifier, path, refs.index(request.text("ref")) + 1)


def react(request: ApiRequest) -> None:
    if not (text := request.text("text").strip()):
        raise UsageError("Say what you make of the portrait.")
    portrait.react(request.mind, request.desk.classifier, text)


def _night(mind: Mind, path: str) -> Json:
    day, keepable, last = day_in(path), ideas(mind, path), portrait.last_portrait(mind)
    entries = [entry for entry in mind.document(path).entries if entry.headings[-1:] != (PORTRAIT,)]
    return {
        "path": path,
        "day": day,
        "sections": [
            {"title": " / ".join(headings), "statements": [_statement(entry, entry in keepable) for entry in group]}
            for headings, group in groupby(entries, lambda entry: entry.headings)
        ],
        "pictures": [suffix for suffix in _MEDIA_TYPES if (mind.root / portrait.FOLDER / f"{day}.{suffix}").is_file()],
        "can_react": last is not None and last.stem == str(day),
    }


def _statement(entry: Entry, can_keep: bool) -> Json:
    kind = next((kind for kind in (FACT, HYPOTHESIS, ARGUMENT) if entry.text.startswith(f"{kind}: ")), None)
    return {"ref": entry.ref, "kind": kind, "text": unmarked(entry) if kind else entry.text, "can_keep": can_keep}
