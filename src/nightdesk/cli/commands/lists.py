"""Lists and tasks."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nightdesk.cli.call import Call, Commands
from nightdesk.errors import UsageError

if TYPE_CHECKING:
    from nightdesk.store.writing import Change
    from nightdesk.tools.tool import Context

_SUBJECTS = {"add": "Add to a list", "done": "Tick items off a list", "remove": "Remove items from a list"}


def register(commands: Commands) -> None:
    parser = commands.add("list", "Show or share your lists, or add, tick off or remove items", list_command)
    parser.add_argument(
        "words",
        metavar="WORD",
        nargs="*",
        help="nothing, a list's NAME, add|done|remove NAME ITEM..., or share|unshare NAME [GROUP]",
    )
    parser.add_argument("--due", metavar="DAY", help='for add: such as "Friday" or 2026-03-06')


def list_command(call: Call) -> None:
    action, *rest = call.args.words or [""]
    if call.args.due and action != "add":
        raise UsageError("--due goes with add: list add NAME ITEM... --due DAY")
    if action in ("share", "unshare") and rest:
        return _share(call, action == "share", *rest)
    if action not in _SUBJECTS:
        return _show(call, " ".join(call.args.words))
    if len(rest) < 2:
        raise UsageError(f'Name the list and the items: list {action} shopping eggs "oat milk"')
    items = [item for given in rest[1:] for item in call.texts(given)]
    return _edit(call, action, rest[0], "\n".join(items))


def _context(call: Call, change: Change, text: str) -> Context:
    from nightdesk.privacy.labels import Labelled, Origin
    from nightdesk.tools.tool import Context

    return Context(call.desk, change, Labelled(text, False, Origin.OWNER), by_owner=False)


def _share(call: Call, shared: bool, name: str, group: str = "", *more: str) -> None:
    from nightdesk.tools.list_sharing import share, unshare

    if more:
        raise UsageError('Give one list and one group. Put a name of several words in quotes: list share "day trip" ID')
    with call.mind.change("Share a list" if shared else "Stop sharing a list") as change:
        file, receipt = (share if shared else unshare)(_context(call, change, name), name, group)
    call.emit({"list": file.name, "receipt": receipt}, receipt)


def _show(call: Call, name: str) -> None:
    from nightdesk.memory.list_sharing import groups_in
    from nightdesk.tools.list_view import Lists
    from nightdesk.tools.lists import meant, shown

    with call.mind.change("Show a list") as change:
        view = Lists(context := _context(call, change, name))
        files = meant(view, name)
        rows = [
            {
                "name": file.name,
                "path": file.path,
                "shared_with": groups_in(change.read(file.path)),
                "items": [
                    {"text": item.text, "done": item.done, "due": item.due, "path": item.entry.path}
                    for item in view.items(file)
                ],
            }
            for file in files
        ]
        shares = [
            f"{file.path} is shared with {group}." for file in files for group in groups_in(change.read(file.path))
        ]
        text = "\n".join([shown(context, view, files).text, *[""] * bool(shares), *shares])
        call.emit({"lists": [row for row in rows if name or row["items"] or row["shared_with"]]}, text)


def _edit(call: Call, action: str, name: str, items: str) -> None:
    from nightdesk.tools.list_adding import add, due_day
    from nightdesk.tools.list_ticking import finish

    due = due_day(call.args.due, call.mind.clock.now()) if call.args.due else None
    if call.args.due and not due:
        raise UsageError(f"{call.args.due!r} names no day. Write one such as Friday, 6 March or 2026-03-06.")
    with call.mind.change(_SUBJECTS[action]) as change:
        context = _context(call, change, items)
        receipt = (
            add(context, items, name, due) if action == "add" else finish(context, items, name, action == "remove")
        )
    topic = context.conversation.topic
    call.emit({"list": topic.name if topic else name, "receipt": receipt.text}, receipt.text)
