"""Chat: the list of conversations, one of them as the logs have it, and its turn under way."""

import re
from collections.abc import Iterable
from dataclasses import asdict

from nightdesk.agenda.approvals import Answer
from nightdesk.agenda.presence import NO_SCHEDULER, log_paths
from nightdesk.conversations import history
from nightdesk.conversations.conversation import latest
from nightdesk.errors import UsageError
from nightdesk.forget.in_chat import asks_to_forget
from nightdesk.store.mind import Mind
from nightdesk.web import composer_state, uploads
from nightdesk.web.api_request import ApiRequest, Json
from nightdesk.web.composer_state import ROUTES
from nightdesk.web.prose import prose
from nightdesk.web.shared_json import entries_json, question_json
from nightdesk.web.turn_runner import LiveTurn

ANSWERS: tuple[Answer, ...] = ("once", "always", "no")
_PRIVATE = {"auto": None, "here": True, "cloud": False}
_CONVERSATIONS_A_PAGE = 30
_ID = re.compile(r"[a-z0-9-]{1,40}")
_TITLE_CHARACTERS = 80
_WITH_A_BARE_FILE = "Remember this."
# Taken for a message, "/forget the code" would log the very thing.
_TERMINAL_COMMAND = re.compile(r"/(?!private\b|cloud\b)[a-z]+(?=\s|$)")


def conversation(request: ApiRequest) -> Json:
    mind, shown = request.mind, _named(request) or _last_used(request.mind)
    turn = next(iter(request.turns.under_way(shown)), None)
    route, cloud_once = composer_state.route_of(mind, shown)
    return {
        "conversation": shown,
        "past": list(map(_past_json, history.transcript(mind, shown))),
        "turn": turn and _turn_json(request, turn),
        "draft": composer_state.drafts(mind).get(shown, ""),
        "where": route,
        "cloud_once": cloud_once,
        "last_log": next(iter(log_paths(mind)), None),
        "cloud": mind.settings.cloud.mode != "off",
    }


def listing(request: ApiRequest) -> Json:
    """Newest first, after those that are in no log yet: a draft, or a first turn that is under way."""
    drafts, live = composer_state.drafts(request.mind), {t.conversation: t for t in request.turns.under_way()}
    logged = list(map(asdict, history.listed(request.mind, request.number("start") + _CONVERSATIONS_A_PAGE + 1)))
    openings = drafts | {key: turn.said for key, turn in live.items()}
    unlogged = [
        {"id": key, "title": text[:_TITLE_CHARACTERS], "turns": 0}
        for key, text in reversed(openings.items())
        if all(row["id"] != key for row in logged) and not history.transcript(request.mind, key)
    ]
    rows, following = request.page([*unlogged, *logged], _CONVERSATIONS_A_PAGE)
    asking = {key for key, turn in live.items() if turn.question}
    items = [
        row | {"draft": row["id"] in drafts, "busy": row["id"] in live, "asks": row["id"] in asking} for row in rows
    ]
    return {"items": items, "next": following}


def sources(request: ApiRequest) -> Json:
    """The entries behind an earlier reply, where they are now."""
    refs = request.text("refs").split(",")
    found = request.desk.recall.by_refs(refs)
    hits = [found[ref] for ref in refs if ref in found]
    return {
        "items": entries_json(request.desk, [hit.entry for hit in hits]),
        "gone": len(refs) - len(hits),
    }


def open_conversation(request: ApiRequest) -> Json:
    """Notes which conversation is open, a new one if none is named, and its route if `where` is given."""
    opened = _named(request) or history.new_id(request.mind)
    route = request.choice("where", ROUTES) if "where" in request.arguments else None
    composer_state.note_opened(request.mind, opened, route)
    return {"conversation": opened}


def save_draft(request: ApiRequest) -> None:
    composer_state.save_draft(request.mind, _named(request) or _last_used(request.mind), request.text("text"))


def say(request: ApiRequest) -> Json:
    mind, text, route = request.mind, request.text("text").strip(), request.choice("where", ROUTES)
    if command := _TERMINAL_COMMAND.match(text):
        raise UsageError(f"The page has no commands such as {command[0]}. Say it in words.")
    request.turns.check_free(named := _named(request))
    attached = uploads.receive(mind, request.arguments.get("files", []))
    text = text or (_WITH_A_BARE_FILE if attached.files else "")
    said_in = history.new_id(mind) if request.flag("new") else named or latest(mind).id or history.new_id(mind)

    def put_back_as_draft() -> None:
        if said_in not in composer_state.drafts(mind) and not asks_to_forget(text):
            composer_state.save_draft(mind, said_in, text)

    if named:
        composer_state.save_draft(mind, named, "")
    composer_state.note_opened(mind, said_in, "here" if route == "here" else None, sent=True)
    return _turn_json(request, request.turns.begin(said_in, text, _PRIVATE[route], attached, put_back_as_draft))


def follow(request: ApiRequest) -> Json:
    return _turn_json(request, request.turns.follow(request.number("id"), request.number("seen")))


def answer(request: ApiRequest) -> None:
    unticked = request.text("unticked", "").split()
    request.turns.answer(_named(request), request.text("key"), request.choice("answer", ANSWERS), unticked)


def stop(request: ApiRequest) -> None:
    request.turns.stop(_named(request))


def _named(request: ApiRequest) -> str | None:
    name = request.text("conversation", "")
    if name and not _ID.fullmatch(name):
        raise UsageError("That is not the id of a conversation. Choose one under Earlier.")
    return name or None


def _last_used(mind: Mind) -> str:
    """The one last opened on the page, unless it has no draft and the terminal has gone on in another since."""
    newest = next(iter(history.listed(mind, 1)), None)
    if opened := composer_state.last_opened(mind):
        name, at = opened
        if not newest or newest.ended <= at or name in composer_state.drafts(mind):
            return name
    return newest.id if newest else history.new_id(mind)


def _shown_notes(notes: Iterable[str]) -> list[str]:
    return [note for note in notes if note != NO_SCHEDULER]  # the page runs the jobs itself


def _past_json(turn: history.PastTurn) -> Json:
    plain = ("speaker", "said", "at", "route", "reason", "sources", "private")
    return {name: getattr(turn, name) for name in plain} | {
        "reply": prose(turn.reply),
        "notes": _shown_notes(turn.notes),
    }


def _turn_json(request: ApiRequest, turn: LiveTurn) -> Json:
    asked, outcome = turn.question, turn.outcome
    return {
        "id": turn.id,
        "conversation": turn.conversation,
        "version": turn.version,
        "said": turn.said,
        "files": [file.name for file in turn.uploads.files],
        "forgets": asks_to_forget(turn.said),
        "done": turn.done,
        "notice": turn.notice,
        "failure": turn.failure,
        "reply": prose(outcome.reply.text if outcome else turn.streamed),
        "question": asked and question_json(asked.key, asked.kind, asked.detail, asked.repeatable, asked.items),
        "outcome": outcome
        and outcome.to_json()
        | {"sources": entries_json(request.desk, outcome.sources), "notes": _shown_notes(outcome.notes)},
    }
