"""The routes: the page's own files, and a JSON function for each thing that it shows or does."""

import json
import mimetypes
from collections.abc import Callable, Mapping
from pathlib import Path

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from nightdesk.errors import NightdeskError, UsageError
from nightdesk.web import uploads
from nightdesk.web.api_request import ApiRequest, Json
from nightdesk.web.assistant_pool import AssistantPool
from nightdesk.web.failures import in_words
from nightdesk.web.guard import API, Guard, Keys
from nightdesk.web.turn_runner import TurnRunner
from nightdesk.web.views import (
    changes,
    chat,
    dreams,
    forgetting,
    graph,
    lists,
    memory,
    note_files,
    outbound,
    plots,
    reminders,
    today,
    upkeep,
    week,
)

Handler = Callable[[ApiRequest], Json | None]
_MOST_BODY_BYTES = 16 * 2**20
_MOST_MESSAGE_BYTES = uploads.MOST_BYTES * 4 // 3 + 2**20  # its files come in base64

READS: dict[str, Handler] = {
    "chat": chat.conversation,
    "chat/list": chat.listing,
    "chat/sources": chat.sources,
    "chat/turn": chat.follow,
    "today": today.today,
    "today/inbox": today.inbox,
    "today/pulse": today.pulse,
    "week": week.week,
    "lists": lists.listing,
    "memory/search": memory.search,
    "memory/trace": memory.trace,
    "notes": note_files.listing,
    "notes/read": note_files.read,
    "notes/source": note_files.source,
    "changes": changes.commit_edits_and_list,
    "changes/diff": changes.diff,
    "changes/waiting": changes.waiting,
    "changes/weigh": changes.weigh_undo,
    "dreams": dreams.journal,
    "dreams/picture": dreams.picture,
    "graph": graph.graph,
    "graph/entries": graph.entries,
    "plots": plots.plots,
    "outbound": outbound.calls,
    "outbound/payload": outbound.payload,
}
WRITES: dict[str, Handler] = {
    "chat/open": chat.open_conversation,
    "chat/draft": chat.save_draft,
    "chat/say": chat.say,
    "chat/answer": chat.answer,
    "chat/stop": chat.stop,
    "today/read": today.mark_read,
    "today/snooze": reminders.snooze,
    "today/approve": today.approve,
    "today/job": reminders.change_job,
    "today/remind": reminders.add,
    "today/move": reminders.move,
    "week/add": week.add,
    "week/move": week.move,
    "week/cancel": week.cancel,
    "lists/add": lists.add,
    "lists/item": lists.change_item,
    "lists/due": lists.set_due,
    "memory/remember": memory.remember,
    "memory/mark": memory.mark,
    "memory/reword": memory.reword,
    "memory/remove": memory.remove,
    "memory/thaw": memory.thaw,
    "notes/save": note_files.save,
    "changes/decide": changes.decide,
    "changes/undo": changes.undo,
    "dreams/keep": dreams.keep,
    "dreams/react": dreams.react,
    "forget/list": forgetting.what_would_go,
    "forget/erase": forgetting.erase_ticked,
    "upkeep": upkeep.run,
}


def make_app(keys: Keys, assistants: AssistantPool, turns: TurnRunner) -> ASGIApp:
    def handle(handler: Handler, arguments: Mapping[str, object]) -> Response:
        with assistants.borrow() as assistant:
            return _json(handler(ApiRequest(arguments, assistant, turns)) or {})

    def route(name: str, handler: Handler, method: str) -> Route:
        most = _MOST_MESSAGE_BYTES if handler is chat.say else _MOST_BODY_BYTES

        async def endpoint(request: Request) -> Response:
            try:
                arguments = await _body(request, most) if method == "POST" else request.query_params
                return await run_in_threadpool(handle, handler, arguments)
            except Exception as error:
                return _json({"error": in_words(error)}, 400 if isinstance(error, NightdeskError) else 500)

        return Route(API + name, endpoint, methods=[method])

    mimetypes.add_type("text/javascript", ".js")  # Windows' registry may say otherwise
    routes = [
        *(route(name, handler, "GET") for name, handler in READS.items()),
        *(route(name, handler, "POST") for name, handler in WRITES.items()),
        Mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True)),
    ]
    return Guard(Starlette(routes=routes), keys)


async def _body(request: Request, most: int) -> Json:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > most:
            raise UsageError(f"That is over {most // 2**20} MB, so nothing was saved. Use an editor.")
    try:
        return {**json.loads(body)}
    except (ValueError, TypeError):
        raise UsageError("The request must be a JSON object.") from None


def _json(data: Json, status: int = 200) -> Response:
    return Response(json.dumps(data, default=lambda moment: moment.isoformat()), status, media_type="application/json")
