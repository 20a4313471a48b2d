"""The dream journal, with its portraits."""

import base64
import re
from collections.abc import Mapping
from itertools import groupby

from nightdesk.desk import Desk
from nightdesk.errors import UsageError
from nightdesk.memory.dreamt import ARGUMENT, FACT, HYPOTHESIS, journals, unmarked
from nightdesk.sleep.dreams import keeping, portrait
from nightdesk.sleep.dreams.dream_journal import PORTRAIT, ideas
from nightdesk.store.records import Entry, day_in
from nightdesk.web.api_request import ApiRequest, Json
from nightdesk.web.views.note_files import note_path

_NIGHTS_A_PAGE = 4
# Older journals also gave line numbers, which point elsewhere once a file is edited.
_LINE_NUMBERS = re.compile(r" \((?:[\w/-]+\.md:\d+(?:, )?)+\)")
_MEDIA_TYPES = {"png": "image/png", "jpeg": "image/jpeg", "svg": "image/svg+xml"}


def journal(request: ApiRequest) -> Json:
    paths, following = request.page([path for path in reversed(journals(request.mind)) if day_in(path)], _NIGHTS_A_PAGE)
    return {"items": [_night(request.desk, path) for path in paths], "next": following}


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


def _night(desk: Desk, path: str) -> Json:
    mind = desk.mind
    day, keepable, last = day_in(path), ideas(mind, path), portrait.last_portrait(mind)
    entries = [entry for entry in mind.document(path).entries if entry.headings[-1:] != (PORTRAIT,)]
    refs = [ref for entry in entries for ref in entry.sources]
    cited = {ref: hit.entry for ref, hit in desk.recall.by_refs(refs).items()} if refs else {}
    return {
        "path": path,
        "day": day,
        "sections": [
            {
                "title": " / ".join(headings),
                "statements": [_statement(entry, entry in keepable, cited) for entry in group],
            }
            for headings, group in groupby(entries, lambda entry: entry.headings)
        ],
        "pictures": [suffix for suffix in _MEDIA_TYPES if (mind.root / portrait.FOLDER / f"{day}.{suffix}").is_file()],
        "can_react": last is not None and last.stem == str(day),
    }


def _statement(entry: Entry, can_keep: bool, cited: Mapping[str, Entry]) -> Json:
    kind = next((kind for kind in (FACT, HYPOTHESIS, ARGUMENT) if entry.text.startswith(f"{kind}: ")), None)
    sources = [cited[ref] for ref in entry.sources if ref in cited]
    return {
        "ref": entry.ref,
        "kind": kind,
        "text": _LINE_NUMBERS.sub("", unmarked(entry)),
        "can_keep": can_keep,
        "sources": [{"ref": each.ref, "path": each.path, "day": day_in(each.path)} for each in sources],
    }
