"""Which of the assistant's own tools a client gets, and each as a function whose signature the MCP library can read."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any, Literal

from nightdesk.tools import calendar, files, lists, past, reminders
from nightdesk.tools.tool import Tool

_FOR_ANYONE = (lists.SHOW_LIST, lists.EDIT_LIST, past.LOOK_BACK, files.READ)
# All events and reminders count as private, and even a clash or a "which one?" would tell of them.
_FOR_THE_TRUSTED = (calendar.CALENDAR, calendar.EDIT_CALENDAR, reminders.LIST, reminders.EDIT)
CHOICE = "choice"


def shared_tools(trusted: bool) -> tuple[Tool, ...]:
    return _FOR_ANYONE + _FOR_THE_TRUSTED * trusted


def as_function(tool: Tool, use: Callable[[Tool, Mapping[str, Any]], str]) -> Callable[..., str]:
    def function(**arguments: Any) -> str:
        return use(tool, arguments)

    def parameter(name: str, kind: Any, default: object) -> inspect.Parameter:
        return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, annotation=kind, default=default)

    properties, required = tool.spec.parameters["properties"], tool.spec.parameters["required"]
    parameters = [
        parameter(
            name,
            Literal[tuple(schema["enum"])] if "enum" in schema else str,
            inspect.Parameter.empty if name in required else "",
        )
        for name, schema in properties.items()
    ]
    notes = [f"`{name}`: {schema['description']}." for name, schema in properties.items() if "description" in schema]
    if parameters:
        parameters.append(parameter(CHOICE, int, 0))
        notes.append(f"If it asks which one, call it again with the option's number as `{CHOICE}`.")
    function.__name__, function.__doc__ = tool.spec.name, " ".join([tool.spec.description, *notes])
    function.__dict__["__signature__"] = inspect.Signature(parameters, return_annotation=str)
    return function
