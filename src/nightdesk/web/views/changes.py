"""Changes: what waits for the owner's verdict, and the history with its diffs."""

from nightdesk.memory.effects import effects
from nightdesk.sleep import review
from nightdesk.store import history as git_history
from nightdesk.store.history import Commit
from nightdesk.store.mind import Mind
from nightdesk.web.api_request import ApiRequest, Json
from nightdesk.web.diffs import files_of
from nightdesk.web.shared_json import entries_json

_ITEMS_A_PAGE = 5
_COMMITS_A_PAGE = 15
_MOST_FILES_COMPARED = 30
_BY_NIGHT = [f"--grep=^{verb}" for verb in ("Garden", "Consolidate", "Promote", "Archive", "Dream", "Reflect")]
_VERDICTS: tuple[review.Verdict, ...] = ("accept", "reject", "edit")


def waiting(request: ApiRequest) -> Json:
    pending = review.pending(request.mind, classifier=request.desk.classifier)
    items, following = request.page(pending, _ITEMS_A_PAGE)
    return {
        "items": [item.to_json() | {"entries": entries_json(request.desk, item.entries)} for item in items],
        "next": following,
        "total": len(pending),
        "offered": sum(item.kind == "offered" for item in pending),
        "marked": sum(item.kind == "marked" for item in pending),
    }


def decide(request: ApiRequest) -> Json:
    verdict = request.choice("verdict", _VERDICTS)
    return _done(request.mind, review.decide(request.desk, [request.text("key")], verdict, request.text("text", "")))


def commit_edits_and_list(request: ApiRequest) -> Json:
    """Commits edits made by hand, then lists the night's commits; with `all`, every one; with `path`, one file's."""
    mind, start, path = request.mind, request.number("start"), request.text("path", "")
    mind.commit_hand_edits()
    selection = ["--", path] if path else [] if request.flag("all") else _BY_NIGHT
    found = git_history.commits(mind, _COMMITS_A_PAGE + 1, f"--skip={start}", "--no-merges", *selection)
    undone = _undone(mind)
    return {
        "items": [_commit_json(mind, commit) | {"undone": commit.id in undone} for commit in found[:_COMMITS_A_PAGE]],
        "next": start + _COMMITS_A_PAGE if len(found) > _COMMITS_A_PAGE else None,
    }


def diff(request: ApiRequest) -> Json:
    mind = request.mind
    commit = git_history.named_commit(mind, request.text("commit"))
    count = len(git_history.changed_paths(mind, commit))
    files = files_of(git_history.diff(mind, commit)) if count <= _MOST_FILES_COMPARED else []
    return _commit_json(mind, commit) | {"files": files, "count": count}


def undo(request: ApiRequest) -> Json:
    mind = request.mind
    mind.commit_hand_edits()
    return _done(mind, git_history.undo(mind, git_history.named_commit(mind, request.text("commit"))))


def _done(mind: Mind, commit: str | None) -> Json:
    return {"commit": commit, "effects": effects(mind, commit)}


def _commit_json(mind: Mind, commit: Commit) -> Json:
    time = commit.time.astimezone(mind.clock.zone)
    return {"id": commit.id, "time": time, "by_owner": commit.by_owner, "subject": commit.subject}


def _undone(mind: Mind) -> set[str]:
    undone: set[str] = set()
    for commit in git_history.commits(mind, 500, "--grep=^Undoes: "):
        if commit.id not in undone:
            undone.update(commit.body.split())
    return undone
