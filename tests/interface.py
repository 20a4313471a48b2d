"""Lists the public interface of whichever Nightdesk is on the path, one name to a line.

To pin a release: `PYTHONPATH=RELEASE/src python tests/interface.py > tests/interfaces/VERSION.txt`.
"""

import argparse
import asyncio
import dataclasses
import inspect
import io
import json
import os
import re
import sys
import tempfile
from pathlib import Path

import nightdesk
from nightdesk.cli.call import Streams
from nightdesk.cli.main import run
from nightdesk.cli.parser import build_parser
from nightdesk.store.settings.whole import Settings

# Run in this order on a new mind, with no language model.
COMMANDS = (
    ("remember", "My dog is called Biscuit"),
    ("ask", "What is my dog called?"),
    ("search", "dog"),
    ("why", "dog"),
    ("index",),
    ("graph",),
    ("classify", "My PIN is 4821"),
    ("remind", "water the ferns tomorrow at 9am"),
    ("cron", "list"),
    ("cancel", "water the ferns"),
    ("tick",),
    ("inbox",),
    ("log",),
    ("diff",),
    ("garden",),
    ("sleep",),
    ("review",),
    ("tone", "Thanks, that was great"),
    ("self",),
    ("brief",),
    ("where",),
    ("models",),
    ("skills",),
    ("export",),
    ("forget", "Biscuit", "--yes"),
)


def commands():
    top, verbs = build_parser()
    for verb, parser in {"nightdesk": top, **verbs.parsers}.items():
        yield f"command {verb}"
        actions = [action for action in parser._actions if not isinstance(action, argparse._SubParsersAction)]
        positional = [action for action in actions if not action.option_strings]
        for action in actions:
            for name in action.option_strings or [f"argument{positional.index(action) + 1}"]:
                if verb == "nightdesk" or name not in ("-h", "--help"):
                    yield f"command {verb} {name}"
                    yield from (f"command {verb} {name} {choice}" for choice in action.choices or ())


def settings(section=Settings, prefix=""):
    for spec in dataclasses.fields(section):
        default = spec.default if spec.default_factory is dataclasses.MISSING else spec.default_factory()
        yield f"setting {prefix}{spec.name}"
        if variable := spec.metadata.get("env"):
            yield f"variable {variable} sets {prefix}{spec.name}"
        if dataclasses.is_dataclass(default):
            yield from settings(default, f"{prefix}{spec.name}.")


def variables():
    for file in Path(nightdesk.__file__).parent.rglob("*.py"):
        for name in re.findall(r'"((?:NIGHTDESK|ANTHROPIC|OLLAMA)_[A-Z_]+|TZ)"', file.read_text(encoding="utf-8")):
            yield f"variable {name}"


def routes():
    from nightdesk.web.app import API, READS, WRITES

    yield from (f"route GET {API}{name}" for name in READS)
    yield from (f"route POST {API}{name}" for name in WRITES)


def mcp_tools():
    from mcp import Client, StdioServerParameters

    async def listed():
        server = StdioServerParameters(command=sys.executable, args=["-m", "nightdesk", "mcp"], env=dict(os.environ))
        async with Client(server, read_timeout_seconds=180) as client:
            return (await client.list_tools()).tools

    for tool in asyncio.run(listed()):
        yield f"mcp {tool.name}"
        yield from (f"mcp {tool.name} {name}" for name in tool.input_schema.get("properties", ()))


def job_tools():
    from nightdesk.tools.catalogue import all_tools

    with nightdesk.Assistant() as assistant:
        yield from (f"job-tool {tool.spec.name}" for tool in all_tools(assistant.desk))


def python_names():
    yield from (f"python {name}" for name in nightdesk.__all__ if getattr(nightdesk, name))
    for name in ("__init__", "__enter__", "__exit__", *(n for n in dir(nightdesk.Assistant) if n[0] != "_")):
        if callable(method := getattr(nightdesk.Assistant, name, None)):
            for at, parameter in enumerate(inspect.signature(method).parameters.values()):
                place = "" if parameter.kind is parameter.KEYWORD_ONLY else f" at {at}"
                optional = "" if parameter.default is parameter.empty else " optional"
                yield f"python Assistant.{name} {parameter.name}{place}{optional}"
    with nightdesk.Assistant() as assistant:
        saved = assistant.remember("My boat is called Petrel")
        hit, outcome = assistant.search("boat")[0], assistant.ask("What is my boat called?")
    for name, result in {
        "saved": saved,
        "entry": hit.entry,
        "hit": hit,
        "outcome": outcome,
        "reply": outcome.reply,
    }.items():
        yield from (f"python {name}.{attribute}" for attribute in dir(result) if attribute[0] != "_")


def json_fields():
    def paths(value, prefix):
        if isinstance(value, list):
            for item in value:
                yield from paths(item, f"{prefix}[]")
        elif isinstance(value, dict):
            for key in filter(str.isidentifier, value):
                yield f"{prefix}.{key}"
                yield from paths(value[key], f"{prefix}.{key}")

    for command in COMMANDS:
        streams = Streams(io.StringIO(), io.StringIO(), io.StringIO())
        run([*command, "--json"], streams)
        for line in streams.out.getvalue().splitlines():
            yield from paths(json.loads(line), f"json {command[0]} ")


PARTS = {
    "command": [commands],
    "setting": [settings],
    "variable": [settings, variables],
    "route": [routes],
    "mcp": [mcp_tools],
    "job-tool": [job_tools],
    "python": [python_names],
    "json": [json_fields],
}


def names(part):
    return {name for lister in PARTS[part] for name in lister() if name.startswith(f"{part} ")}


if __name__ == "__main__":
    for part in PARTS:
        with tempfile.TemporaryDirectory() as home:
            os.environ.update(NIGHTDESK_HOME=home, NIGHTDESK_LOCAL="none", NIGHTDESK_CLOUD="off")
            os.environ.update(NIGHTDESK_NOW="2026-03-02T14:00", TZ="Europe/Berlin")
            print(*sorted(names(part)), sep="\n")
