"""The argument parser, put together from the modules in commands/."""

import argparse
import importlib
import pkgutil
from functools import cache
from types import ModuleType
from typing import NoReturn

from nightdesk import __version__
from nightdesk.cli import commands as package
from nightdesk.cli.call import Commands
from nightdesk.errors import UsageError

_FIRST = ("talk", "conversations", "mind", "recall", "schedule", "sleep", "privacy")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(
            f"{self.prog}: {message.partition(' (choose from ')[0] if 'COMMAND' in message else message}. See `{self.prog} --help`."
        )


def command_modules() -> list[ModuleType]:
    names = [module.name for module in pkgutil.iter_modules(package.__path__)]
    names.sort(key=lambda name: _FIRST.index(name) if name in _FIRST else len(_FIRST))
    return [importlib.import_module(f"{package.__name__}.{name}") for name in names]


@cache
def build_parser() -> tuple[argparse.ArgumentParser, Commands]:
    parser = _Parser(
        prog="nightdesk",
        usage="nightdesk [--home DIR] [--json] [COMMAND ...]",
        description="A personal assistant whose mind is a folder of markdown under git.\nWith no command, it opens the conversation.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"nightdesk {__version__}")
    parser.add_argument("--home", metavar="DIR", help="the mind's folder")
    parser.add_argument("--json", action="store_true", help="print JSON, one object a line")
    commands = Commands(parser)
    for module in command_modules():
        module.register(commands)
    rows = (f"  {verb:<13} {sub.description}" for verb, sub in commands.parsers.items())
    parser.epilog = "\n".join(["commands:", *rows]).replace("%", "%%")
    return parser, commands
