"""The tools that show and edit the owner's lists."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from nightdesk.errors import UsageError
from nightdesk.language.text import clip
from nightdesk.memory.lists import ListFile
from nightdesk.privacy.labels import Labelled, Origin, derive, fixed
from nightdesk.tools.audience import left_behind
from nightdesk.tools.groups import NotInAGroup
from nightdesk.tools.list_adding import add, due_day
from nightdesk.tools.list_moving import move
from nightdesk.tools.list_ticking import finish
from nightdesk.tools.list_view import NOT_SHARED, Lists
from nightdesk.tools.tool import Context, NothingFits, Tool, Topic, text_spec

_ALL_LISTS = re.compile(r"\blists\b|^\W*(?:all|everything|any)?\W*$", re.I)
# What a model may call the actions.
_VERBS = ("add", "tick", "remove", "move")
_ACTIONS = {verb: verb for verb in _VERBS} | {"done": "tick", "check": "tick", "delete": "remove"}


def shown(context: Context, view: Lists, files: Sequence[ListFile]) -> Labelled:
    """All the open items. Of several lists, the empty ones are left out."""
    today, parts = context.change.clock.now().date(), []
    for file in files:
        title = file.title[0].upper() + file.title[1:]
        if items := [item for item in view.items(file) if not item.done]:
            going = view.for_the_phone(file, items)
            lines = [f"{title} ({len(items)}):", *(f"- {item.text}{item.due_note(today)}" for item in going)]
            parts.append(view.labelled("\n".join([*lines, *left_behind(len(items) - len(going))]), [file], going))
        elif len(files) == 1:
            parts.append(view.labelled(f"{title} is empty.", [file], []))
    if context.group and not files:
        raise NotInAGroup(NOT_SHARED)
    if len(files) == 1:
        context.conversation.topic = Topic("list", files[0].name)
    if context.view.discreet and (harmless := [part for part in parts if not part.private]):
        parts = [*harmless, *map(fixed, left_behind(len(parts) - len(harmless), "list"))]
    if len(parts) < 2:
        return parts[0] if parts else fixed("Your lists are empty.")
    origin = Origin.OUTSIDE if any(part.origin is Origin.OUTSIDE for part in parts) else Origin.ASSISTANT
    return derive("\n\n".join(part.text for part in parts), *parts, origin=origin)


def meant(view: Lists, words: str) -> list[ListFile]:
    if name := view.name_from(words):
        if file := view.called(name):
            return [file]
        if not _ALL_LISTS.search(words):
            if view.is_a_groups:
                raise NotInAGroup(NOT_SHARED)
            raise NothingFits("There is no list of that name. Add an item to start one.")
    if _ALL_LISTS.search(words):
        return view.every()
    return view.holding(words) or ([topic] if (topic := view.topic) else view.every())


def _show(context: Context, arguments: Mapping[str, Any]) -> Labelled:
    view = Lists(context)
    return shown(context, view, meant(view, arguments.get("name", "")))


def _edit(context: Context, arguments: Mapping[str, Any]) -> Labelled:
    action, words, where = _ACTIONS.get(arguments["action"].lower()), arguments["items"], arguments.get("list", "")
    if action is None:
        raise UsageError("`action` must be add, tick, remove or move.")
    if action == "move":
        return move(context, words, where, arguments.get("to", ""))
    if action != "add":
        return finish(context, words, where, remove=action == "remove")
    when = arguments.get("due", "").strip()
    due = due_day(when, context.change.clock.now()) if when else None
    receipt = add(context, words, where, due)
    return derive(f"{receipt.text} It has no due date: `due` names no day.", receipt) if when and not due else receipt


def _in_words(arguments: Mapping[str, Any]) -> str:
    items, name = " ".join(str(arguments["items"]).replace("\n", ", ").split()), arguments.get("list")
    where = f"the list “{clip(name, 80)}”" if name else "your lists"
    deeds = {"add": f"add “{items}” to {where}", "tick": f"tick “{items}” off {where}"}
    deeds["move"] = f"move “{items}” from {where} to the list “{clip(str(arguments.get('to', '')), 80)}”"
    deed = deeds.get(_ACTIONS.get(arguments["action"].lower(), ""), f"remove “{items}” from {where}")
    return deed + (f", due {arguments['due']}" if arguments.get("due") else "")


SHOW_LIST = Tool(
    text_spec("show_list", "Show a list's open items (shopping, to-do, any), or all lists.", name="?"), _show
)
EDIT_LIST = Tool(
    text_spec(
        "edit_list",
        "Change list items or tasks. Moving all renames a list.",
        action=_VERBS,
        items="comma-separated, or: all, ticked",
        list="its name?",
        due="day?",
        to="other list?",
    ),
    _edit,
    effect="changes",
    in_words=_in_words,
)
