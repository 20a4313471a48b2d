"""The lists: all their items, and adding, ticking, dating and removing them."""

from nightdesk.agenda.when.days import spell_day
from nightdesk.errors import UsageError
from nightdesk.memory import lists
from nightdesk.memory.list_sharing import groups_in
from nightdesk.memory.lists import Item, ListFile
from nightdesk.privacy.labels import Labelled, Origin
from nightdesk.store.writing import Change
from nightdesk.tools import list_adding
from nightdesk.tools.list_view import Lists
from nightdesk.tools.tool import Context
from nightdesk.web.api_request import ApiRequest, Json
from nightdesk.web.asking import asking, phrase, unsaved

_SUBJECTS = {
    "tick": "Tick an item off a list",
    "untick": "Put an item back on a list",
    "remove": "Remove a list's item",
}


def listing(request: ApiRequest) -> Json:
    view = Lists(_context(request, unsaved(request.mind)))
    return {"lists": [_list_json(request, view, file) for file in view.every()]}


@asking
def add(request: ApiRequest, chosen: list[int]) -> Json:
    """To the list at `path`, or else to the one called `name`, which is begun if there is none."""
    with request.mind.change("Add to a list") as change:
        view = Lists(context := _context(request, change, request.text("items"), chosen))
        if request.text("path", ""):
            file = _shown_list(request, view)
        elif any(map(str.isalnum, name := phrase(request, "name"))):
            file = view.called_or_new(name)
        else:
            raise UsageError("Give the list a name, such as “packing”.")
        receipt = list_adding.add(context, context.message.text, file)
    return {"said": receipt.text, "commit": change.commit}


def change_item(request: ApiRequest) -> Json:
    action = request.choice("action", [*_SUBJECTS])
    with request.mind.change(_SUBJECTS[action]) as change:
        item = _shown_item(request, change)
        if action == "remove":
            lists.remove_item(change, item)
        elif item.done != (action == "tick"):
            lists.set_done(change, item, action == "tick")
    return {"commit": change.commit}


def set_due(request: ApiRequest) -> Json:
    """An empty `when` takes the date away. With `preview`, the day is only read back."""
    day = list_adding.due_day(when, request.mind.clock.now(), only=True) if (when := phrase(request, "when")) else None
    if when and not day:
        raise UsageError("I cannot read that as a day. Try “tomorrow”, “Friday” or “6 March”.")
    said = f"Due on {spell_day(day)}." if day else "It has no due date."
    if request.flag("preview"):
        return {"said": said}
    with request.mind.change("Change when a list's item is due") as change:
        lists.set_due(change, _shown_item(request, change), day)
    return {"said": said, "commit": change.commit}


def _context(request: ApiRequest, change: Change, text: str = "", chosen: list[int] | None = None) -> Context:
    return Context(request.desk, change, Labelled(text, False, Origin.OWNER), by_owner=False, chosen=chosen or [])


def _shown_list(request: ApiRequest, view: Lists) -> ListFile:
    if not (file := next((file for file in view.every() if file.path == request.text("path")), None)):
        raise UsageError("That list has been moved or deleted since it was shown, so nothing was changed.")
    return file


def _shown_item(request: ApiRequest, change: Change) -> Item:
    """By its words, since an edit by hand may have moved it. Of several alike, the one nearest to where it was."""
    view, line = Lists(_context(request, change)), request.number("line")
    wanted = (request.text("file"), request.text("text"))
    if not (
        same := [item for item in view.items(_shown_list(request, view)) if (item.entry.path, item.text) == wanted]
    ):
        raise UsageError("That item has been changed or removed since it was shown, so nothing was changed.")
    return min(same, key=lambda item: (item.done != request.flag("done"), abs(item.start - line)))


def _list_json(request: ApiRequest, view: Lists, file: ListFile) -> Json:
    text = request.mind.read(file.path)
    items = [
        {"text": item.text, "done": item.done, "due": item.due, "file": item.entry.path, "line": item.start}
        | {"private": bool(item.entry.marked)}
        for item in view.items(file)
    ]
    return {"name": file.name, "path": file.path, "exists": bool(text), "shared_with": groups_in(text), "items": items}
