"""Memory: searching it, adding to it, and tracing an entry to its source."""

from dataclasses import asdict

from nightdesk.errors import UsageError
from nightdesk.memory.dictation import check_length, confirmation
from nightdesk.memory.entries import remove_entry, replace_entry
from nightdesk.memory.facts import add_fact
from nightdesk.memory.strength import importance_of
from nightdesk.privacy.labels import Labelled, Origin
from nightdesk.recall.hits import RELEVANT
from nightdesk.sleep import tracing
from nightdesk.store.layout import MEMORY
from nightdesk.store.markup import split_marks, tidy
from nightdesk.store.records import Entry
from nightdesk.web.api_request import ApiRequest, Json
from nightdesk.web.prose import prose
from nightdesk.web.shared_json import entry_json
from nightdesk.web.views.note_files import note_path

_HITS_A_PAGE = 15


def search(request: ApiRequest) -> Json:
    wanted = request.number("start") + _HITS_A_PAGE + 1
    found = request.desk.recall.search(request.text("q"), wanted, everything=request.flag("all"))
    hits, following = request.page(found, _HITS_A_PAGE)
    items = [entry_json(hit.entry) | {"private": hit.text.private, "weak": hit.relevance < RELEVANT} for hit in hits]
    return {"items": items, "next": following}


def trace(request: ApiRequest) -> Json:
    desk, ref, path = request.desk, request.text("ref"), note_path(request)
    entry = next((entry for entry in request.mind.document(path).entries if entry.ref == ref), None)
    if not entry and (moved := desk.recall.by_ref(ref)):
        entry = moved.entry
    if not entry:
        raise UsageError(f"That entry is no longer in {path}. It has been reworded or removed.")
    request.mind.commit_hand_edits()
    found = tracing.trace_entry(request.mind, entry)
    linked = ("sources", "replaces", "replaced_by", "related")
    return {
        **{name: list(map(entry_json, getattr(found, name))) for name in linked},
        "entry": entry_json(entry) | {"private": desk.classifier.label_entry(entry).private},
        "prose": prose(entry.text),
        "wording": entry.text if entry.path == MEMORY and entry.kind == "bullet" else None,
        "had_sources": bool(entry.sources),
        "importance": importance_of(entry),
        "uses": desk.strength.uses(entry),
        "usefulness": desk.strength.usefulness(entry),
        "commits": list(map(asdict, found.commits)),
    }


def remember(request: ApiRequest) -> Json:
    saved = request.assistant.remember(request.text("text"), private=request.flag("private"))
    return {"said": confirmation(saved.entry), "commit": saved.commit}


def reword(request: ApiRequest) -> Json:
    """If the fact has changed on disk meanwhile, the new wording is added as a fact of its own."""
    words, marked = split_marks(tidy(request.text("text")))
    check_length(words)
    typed = Labelled(words, bool(marked) or request.flag("private"), Origin.OWNER)
    with request.mind.lock("write"), request.mind.change("Reword a fact on the page") as change:
        change.by_owner = True
        fact = _as_it_was_shown(request)
        collided = not (fact and replace_entry(change, fact, typed, {"told": "page"}))
        if collided:
            add_fact(change, typed, meta={"told": "page"})
    return {"commit": change.commit, "collided": collided}


def remove(request: ApiRequest) -> Json:
    with request.mind.lock("write"), request.mind.change("Remove a fact on the page") as change:
        change.by_owner = True
        if not ((fact := _as_it_was_shown(request)) and remove_entry(change, fact)):
            raise UsageError("That fact has changed on disk, so it was left alone. Reload to see it.")
    return {"commit": change.commit}


def _as_it_was_shown(request: ApiRequest) -> Entry | None:
    shown = (request.text("ref"), request.text("was"))
    return next((fact for fact in request.mind.document(MEMORY).entries if (fact.ref, fact.text) == shown), None)


def thaw(request: ApiRequest) -> Json:
    _, path, commit = tracing.thaw(request.mind, request.desk.strength, request.text("ref"))
    return {"path": path, "commit": commit}
