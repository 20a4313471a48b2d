"""Writes the files that follow from the code: the command and settings references, and the starter's settings."""

import argparse
import json
import textwrap
from dataclasses import MISSING, fields, is_dataclass
from operator import itemgetter
from pathlib import Path

from nightdesk.cli.parser import build_parser
from nightdesk.store.settings.whole import Settings

ROOT = Path(__file__).resolve().parent.parent
GENERATED = "<!-- Written by scripts/generate.py. -->"

COMMANDS_INTRO = """\
`python3 agent.py ARGS` in a checkout or a mind is the same as `nightdesk ARGS`. In a conversation, most commands also work with a slash: `/search boiler`.

- `--home DIR` chooses the mind.
- With `--json`, standard output is JSON only, one object a line. Progress and warnings go to standard error.
- Where TEXT is `-`, each line of standard input is one independent input and gets one line of output.
- Times are ISO 8601 with an offset. Paths are relative to the mind, and lines count from 1.

| Exit status | Meaning |
|---|---|
| 0 | Done |
| 1 | Failed |
| 2 | Wrong or ambiguous usage |
| 3 | Refused: private text would have had to leave the machine |
"""

SETTINGS_INTRO = """\
Settings live in the mind's `nightdesk.yaml`, and count from the next command or turn. An unknown name or a bad value is an error that gives its line, because an ignored privacy setting would leak. Keys never go in this file.

| Variable | Meaning |
|---|---|
| `NIGHTDESK_HOME` | The mind's folder |
| `NIGHTDESK_DEBUG` | Set to 1, an unforeseen failure shows its traceback |
| `NIGHTDESK_NOW` | Where the clock starts, for rehearsing schedules. With no offset it is local time |
| `TZ` | The zone, where `timezone` names none |
| `ANTHROPIC_API_KEY` | The key for Claude |
| `CALDAV_PASSWORD` | The password for your CalDAV server |
| `TELEGRAM_BOT_TOKEN` | The token of your Telegram bot. Without it, the one that `channel add telegram` saved is used |
"""


def cell(text):
    return " ".join(str(text).split()).replace("|", "\\|")


def usage(action):
    if action.option_strings:
        return ", ".join(action.option_strings) + (
            "" if action.nargs == 0 else f" {action.metavar or action.dest.upper()}"
        )
    name = action.metavar or ("|".join(action.choices) if action.choices else action.dest.upper())
    return f"[{name}]" if action.nargs in ("?", "*") else name


def commands_page():
    lines = ["# Commands", "", GENERATED, "", COMMANDS_INTRO]
    for verb, parser in build_parser()[1].parsers.items():
        actions = [a for a in parser._actions if a.dest not in ("help", "home", "json") and a.help != argparse.SUPPRESS]
        lines += [
            f"## `{' '.join([verb, *(usage(a) for a in actions if not a.option_strings)])}`",
            "",
            f"{parser.description}.",
            "",
        ]
        if rows := [f"| `{cell(usage(a))}` | {cell(a.help % vars(a))} |" for a in actions if a.help]:
            lines += ["| Argument | Meaning |", "|---|---|", *rows, ""]
    return "\n".join(lines)


def default_of(spec):
    return spec.default if spec.default_factory is MISSING else spec.default_factory()


def sections(section=Settings, name=""):
    """Each section's dotted name and settings; the top level comes first, with no name."""
    yield name, [spec for spec in fields(section) if not is_dataclass(default_of(spec))]
    for spec in fields(section):
        if is_dataclass(inner := default_of(spec)):
            yield from sections(inner, f"{name}.{spec.name}".lstrip("."))


def written(value):
    return json.dumps(value, ensure_ascii=False)


def settings_page():
    lines = ["# Settings", "", GENERATED, "", SETTINGS_INTRO]
    for name, specs in filter(itemgetter(1), sections()):
        lines += [f"## `{name}`" if name else "## Top level", "", "| Setting | Default | Meaning |", "|---|---|---|"]
        for spec in specs:
            override = f" `{spec.metadata['env']}` overrides it." if spec.metadata["env"] else ""
            lines.append(
                f"| `{spec.name}` | `{cell(written(default_of(spec)))}` | {cell(spec.metadata['help'])}{override} |"
            )
        lines.append("")
    return "\n".join(lines)


def starter_settings():
    lines = [
        "# Nightdesk's settings, shown with their defaults. To change one, remove the # before it. Never put a key here."
    ]
    for name, specs in sections():
        *outer, own = name.split(".")
        indent = "  " * (len(outer) + 1) if name else ""
        lines += [""] * (not outer) + [f"{indent[2:]}{own}:"] * bool(name)
        for spec in specs:
            lines += textwrap.wrap(
                spec.metadata["help"], 110, initial_indent=f"{indent}## ", subsequent_indent=f"{indent}## "
            )
            lines.append(f"{indent}{'' if spec.name == 'format' else '#'}{spec.name}: {written(default_of(spec))}")
    return "\n".join(lines) + "\n"


FILES = {"docs/commands.md": commands_page, "docs/settings.md": settings_page, "nightdesk.yaml": starter_settings}

if __name__ == "__main__":
    for path, content in FILES.items():
        (ROOT / path).write_text(content(), encoding="utf-8")
