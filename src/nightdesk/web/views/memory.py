"""Memory: searching it, adding to it, and tracing an entry to its source."""

from dataclasses import asdict

from nightdesk.errors import UsageError
from nightdesk.forget.hiding import Forgotten
from nightdesk.memory import marking
from nightdesk.memory.dictation import check_length, confirmation
from nightdesk.memory.entries import remove_entry, reword_entry
from nightdesk.memory.facts import add_fact
from nightdesk.memory.strength import importance_of
from nightdesk.privacy.labels import Origin, kept_private
from nightdesk.recall.hits import RELEVANT
from nightdesk.sleep import tracing
from nightdesk.store.layout import MEMORY
from nightdesk.store.markup import split_marks, tidy
from nightdesk.store.records import Entry
from nightdesk.web.api_request import ApiRequest, Json
from nightdesk.web.prose import prose
from nightdesk.web.shared_json import entries_json
from nightdesk.web.views.note_files import note_path, wording_of

_HITS_A_PAGE = 15


def search(request: ApiRequest) -> Json:
    wanted = request.number("start") + _HITS_A_PAGE + 1
    found = request.desk.recall.search(request.text("q"), wanted, everything=request.flag("all"))
    hits, following = request.page(found, _HITS_A_PAGE)
    shown = entries_json(request.desk, [hit.entry for hit in hits])
    items = [item | {"weak": hit.relevance < RELEVANT} for hit, item in zip(hits, shown, strict=True)]
    return {"items": items, "next": following}


def _named_entry(request: ApiRequest) -> Entry:
    desk, ref, path = request.desk, request.text("ref"), note_path(request)
    entry = next((entry for entry in request.mind.document(path).entries if entry.ref == ref), None)
    if not entry and (moved := desk.recall.by_ref(ref)):
        entry = moved.entry
    if not entry:
        raise UsageError(f"That entry is no longer in {path}. It has been reworded or removed.")
    return entry


def trace(request: ApiRequest) -> Json:
    desk, entry = request.desk, _named_entry(request)
    request.mind.commit_hand_edits()
    found = tracing.trace_entry(request.mind, entry)
    subjects = Forgotten(request.mind).subjects([(commit.id, commit.subject) for commit in found.commits])
    linked = ("sources", "replaces", "replaced_by", "related")
    return {
        **{name: entries_json(desk, getattr(found, name)) for name in linked},
        "entry": entries_json(desk, [entry])[0],
        "prose": prose(entry.text),
        "wording": wording_of(entry),
        "source_forgotten": found.source_forgotten,
        "had_sources": bool(entry.sources),
        "importance": importance_of(entry),
        "uses": desk.strength.uses(entry),
        "usefulness": desk.strength.usefulness(entry),
        "commits": [asdict(each) | {"subject": shown} for each, shown in zip(found.commits, subjects, strict=True)],
    }


def remember(request: ApiRequest) -> Json:
    saved = request.assistant.remember(request.text("text"), private=request.flag("private"))
    return {"said": confirmation(saved.entry), "commit": saved.commit}


def mark(request: ApiRequest) -> Json:
    desk, entry = request.desk, _named_entry(request)
    if not isinstance(private := request.arguments.get("private"), bool):
        raise UsageError("The request needs `private`, as true or false.")
    with desk.recall.one_look():
        switched, commit = marking.switch(desk.mind, desk.classifier, lambda: desk.encoder, [entry], private)
    return switched.to_json() | {"commit": commit}


def reword(request: ApiRequest) -> Json:
    """The fact keeps its mark, unless another is typed. If it has changed on disk, the new wording is added beside it."""
    words, marked = split_marks(tidy(request.text("text")))
    check_length(words)
    marked = request.flag("private") or marked
    typed = request.desk.classifier.label_to_keep(words, Origin.OWNER)
    with request.mind.lock("write"), request.mind.change("Reword a fact on the page") as change:
        change.by_owner = True
        fact = _as_it_was_shown(request)
        collided = not (fact and reword_entry(change, fact, typed, marked, {"told": "page"}))
        if collided:
            add_fact(change, kept_private(typed, marked or request.flag("was_private")), meta={"told": "page"})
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
