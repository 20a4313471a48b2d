"""Changes: what waits for the owner's verdict, and the history with its diffs."""

from collections.abc import Sequence

from nightdesk.errors import UsageError
from nightdesk.forget.hiding import Forgotten
from nightdesk.memory.effects import effects
from nightdesk.sleep import review
from nightdesk.store import history as git_history
from nightdesk.store.history import Commit
from nightdesk.store.mind import Mind
from nightdesk.store.records import day_in
from nightdesk.web.api_request import ApiRequest, Json
from nightdesk.web.diffs import files_of
from nightdesk.web.shared_json import entries_json

_ITEMS_A_PAGE = 5
_COMMITS_A_PAGE = 15
_MOST_FILES_COMPARED = 30
# An undo of more than this asks first.
_MOST_LINES_UNASKED, _MOST_FILES_UNASKED = 12, 4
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
    undone, forgotten = git_history.undone(mind), Forgotten(mind)
    items = _commits_json(mind, forgotten, found[:_COMMITS_A_PAGE])
    return {
        "items": [item | {"undone": item["id"] in undone} for item in items],
        "next": start + _COMMITS_A_PAGE if len(found) > _COMMITS_A_PAGE else None,
        "can_purge": forgotten.is_in_history,
    }


def diff(request: ApiRequest) -> Json:
    """Of a commit with many files, only their names. `file` is the number of one to give whole, from 1."""
    mind, forgotten, number = request.mind, Forgotten(request.mind), request.number("file")
    commit = git_history.named_commit(mind, request.text("commit"))
    paths = git_history.changed_paths(mind, commit)
    if number > len(paths):
        raise UsageError(f"That commit has no file number {number}.")
    compared = [paths[number - 1]] if number else paths if len(paths) <= _MOST_FILES_COMPARED else []
    files = [
        file | {"path": file["path"].replace(path, forgotten.name(path)), "number": paths.index(path) + 1}
        for path in compared
        for file in files_of(git_history.diff(mind, commit, [path], forgotten.text), whole=bool(number))
    ]
    shown = {"files": files, "count": len(paths), "paths": [] if compared else list(map(forgotten.name, paths))}
    return _commits_json(mind, forgotten, [commit])[0] | shown


def weigh_undo(request: ApiRequest) -> Json:
    """What an undo would reach, and whether that is enough to ask first."""
    mind = request.mind
    mind.commit_hand_edits()
    commit = git_history.named_commit(mind, request.text("commit"))
    paths = [path for path in git_history.changed_paths(mind, commit) if "/." not in f"/{path}"]
    selection = paths if len(paths) <= _MOST_FILES_COMPARED else []
    changed = git_history.changed_lines(mind, "--no-walk", "-m", "--first-parent", commit.id, "--", *selection)
    added, removed = changed.get(commit.id, (set(), set()))
    days = sorted(day for path in paths if path == f"memory/{(day := day_in(path))}.md" and day)
    verdicts = _verdicts_in_the_way(mind, commit) if selection else []
    large = len(added ^ removed) > _MOST_LINES_UNASKED or len(paths) > _MOST_FILES_UNASKED or len(days) > 1
    return {
        "asks": bool(verdicts or (paths and large)),
        "files": len(paths),
        "goes": len(added - removed),
        "returns": len(removed - added),
        "days": days,
        "verdicts": len(verdicts),
    }


def undo(request: ApiRequest) -> Json:
    """With `verdicts`, it also takes back the owner's later verdicts on that commit's lines."""
    mind = request.mind
    mind.commit_hand_edits()
    commit = git_history.named_commit(mind, request.text("commit"))
    first = _verdicts_in_the_way(mind, commit) if request.flag("verdicts") else []
    return _done(mind, git_history.undo(mind, commit, first))


def _verdicts_in_the_way(mind: Mind, commit: Commit) -> list[Commit]:
    """None if anything else is in the way too, such as a forget or an edit by hand."""
    later = git_history.in_the_way(mind, commit)
    return later if all(each.is_verdict for each in later) else []


def _done(mind: Mind, commit: str | None) -> Json:
    return {"commit": commit, "effects": effects(mind, commit)}


def _commits_json(mind: Mind, forgotten: Forgotten, commits: Sequence[Commit]) -> list[Json]:
    subjects = forgotten.subjects([(commit.id, commit.subject) for commit in commits])
    return [
        {
            "id": commit.id,
            "time": commit.time.astimezone(mind.clock.zone),
            "by_owner": commit.by_owner,
            "subject": subject,
        }
        for commit, subject in zip(commits, subjects, strict=True)
    ]
