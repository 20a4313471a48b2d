"""Every tool, and which of them a turn is offered."""

from collections.abc import Sequence

from nightdesk.desk import Desk
from nightdesk.errors import NightdeskError
from nightdesk.tools import calendar, command, desktop, files, lists, memory, past, reminders, scratchpad, skills, web
from nightdesk.tools.groups import GROUP_TOOLS
from nightdesk.tools.servers import server_tools
from nightdesk.tools.tool import Tool

_BUILT_IN = (
    past.SEARCH,
    past.LOOK_BACK,
    memory.REMEMBER,
    memory.CORRECT,
    files.READ,
    files.WRITE,
    files.LIST,
    past.THINK_BACK,
    lists.SHOW_LIST,
    lists.EDIT_LIST,
    scratchpad.NOTE,
    reminders.REMIND,
    reminders.ROUTINE,
    reminders.LIST,
    reminders.EDIT,
    calendar.CALENDAR,
    calendar.EDIT_CALENDAR,
    skills.USE_SKILL,
    web.READ_PAGE,
    web.SEARCH_WEB,
    command.RUN_COMMAND,
    files.READ_SELF,
    desktop.TOOL,
)


def built_in(name: str) -> Tool:
    return next(tool for tool in _BUILT_IN if tool.spec.name == name)


def all_tools(desk: Desk) -> list[Tool]:
    return [*_BUILT_IN, *server_tools(desk.mind, desk.gate, lambda: desk.encoder)]


def offered_tools(desk: Desk) -> list[Tool]:
    """All that can work on this machine, always in the same order."""
    return [tool for tool in all_tools(desk) if tool is not scratchpad.NOTE and tool.available(desk.mind.settings)]


def group_tools() -> list[Tool]:
    return list(map(built_in, GROUP_TOOLS))


def named_tools(desk: Desk, names: Sequence[str]) -> list[Tool]:
    known = {tool.spec.name: tool for tool in all_tools(desk)} if names else {}
    if unknown := [name for name in names if name not in known]:
        raise NightdeskError(f"There is no tool {unknown[0]!r}. The tools are: {', '.join(known)}.")
    return [known[name] for name in names]
