"""One run of one command: its arguments, its streams and the mind that it works on."""

from __future__ import annotations

import argparse
import json
import re
import sys
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TextIO

from nightdesk.caller import caller_folder
from nightdesk.errors import UsageError
from nightdesk.notices import printable
from nightdesk.stopping import StopToken

if TYPE_CHECKING:
    from nightdesk.agenda.approvals import Action, Answer, Asker
    from nightdesk.assistant import Assistant
    from nightdesk.desk import Desk
    from nightdesk.store.mind import Mind


@dataclass(frozen=True)
class Streams:
    input: TextIO
    out: TextIO
    err: TextIO

    @classmethod
    def standard(cls) -> Streams:
        return cls(sys.stdin, sys.stdout, sys.stderr)


class Call:
    def __init__(
        self,
        args: argparse.Namespace,
        streams: Streams,
        assistant: Assistant | None = None,
        stop_token: StopToken | None = None,
    ) -> None:
        self.args, self.streams, self.opened = args, streams, assistant
        self.stop_token = stop_token  # given by the daemon's worker, which the caller's Ctrl-C does not reach

    def path(self, given: str | Path) -> Path:
        """A path from the command line. A relative one starts in the caller's folder."""
        path = Path(given).expanduser()
        return path if path.is_absolute() else caller_folder() / path

    @cached_property
    def assistant(self) -> Assistant:
        from nightdesk.assistant import Assistant
        from nightdesk.store.layout import FORGOTTEN

        self.opened = self.opened or Assistant(self.args.home)
        if (self.opened.desk.mind.root / FORGOTTEN).exists() or self.opened.desk.mind.branches.others():
            from nightdesk.sync.returned_entries import erase_returned

            erase_returned(self.opened.desk)
        return self.opened

    @property
    def desk(self) -> Desk:
        return self.assistant.desk

    @property
    def mind(self) -> Mind:
        return self.desk.mind

    @property
    def interactive(self) -> bool:
        return self.streams.input.isatty()

    def emit(self, data: object, text: str) -> None:
        """`data` with --json, else `text`."""
        if self.args.json:
            line = json.dumps(data, ensure_ascii=False, default=_plain).encode(errors="replace").decode()
            # Some readers split lines at these too.
            print(
                line.translate({point: f"\\u{point:04x}" for point in (0x85, 0x2028, 0x2029)}),
                file=self.streams.out,
                flush=True,
            )
        elif text:
            print(printable(text), file=self.streams.out, flush=True)

    def texts(self, given: str | Sequence[str]) -> Iterator[str]:
        """The argument's text (several words are joined), or for `-` each line of standard input."""
        text = given if isinstance(given, str) else " ".join(given)
        if text == "-":
            for line in self.streams.input:
                if self.stop_token:
                    self.stop_token.check()
                yield line.rstrip("\r\n").lstrip("\ufeff")
        else:
            yield text.encode(errors="replace").decode()

    def read_line(self, question: str) -> str:
        self.streams.err.write(printable(question))
        self.streams.err.flush()
        if not (line := self.streams.input.readline()):
            raise UsageError(
                "\nThat needs an answer, and there is no input to read it from. Run it in a terminal, or see --help."
            )
        return line.strip()

    def choose(self, question: str, options: Sequence[str], also: str = "") -> str:
        """One of the options, or the unlisted `also`, by its first letters. Enter takes the last: put the harmless one there."""
        while True:
            typed = self.read_line(f"{question} [{'/'.join(options)}] ").lower()
            fitting = [option for option in (also, *options) if option.lower().startswith(typed)]
            if len(fitting) == 1 or not typed:
                return fitting[-1]

    def confirm(self, question: str) -> bool:
        return self.choose(question, ("yes", "no")) == "yes"

    def confirm_ticked(self, question: str, action: Action) -> bool:
        """Shows the action's items, and lets the owner untick them, or tick them again, before answering."""
        from nightdesk.agenda.approvals import spelt_out

        while True:
            hint = "yes/no, or numbers to untick, as in 2 4-6" if action.items else "yes/no"
            typed = self.read_line(f"{spelt_out(action.in_full)}\n{question} [{hint}] ").lower()
            if "no".startswith(typed) or "yes".startswith(typed) or typed == "once":
                return not "no".startswith(typed)
            spans = [re.fullmatch(r"(\d{1,6})(?:-(\d{1,6}))?", part) for part in typed.replace(",", " ").split()]
            numbers = {n for span in spans if span for n in range(int(span[1]), int(span[2] or span[1]) + 1)}
            if numbers and all(spans) and min(numbers) >= 1 and max(numbers) <= len(action.items):
                action.unticked.symmetric_difference_update(numbers)
            else:
                print(f"Answer yes or no, or give numbers from 1 to {len(action.items)}.", file=self.streams.err)

    @property
    def asker(self) -> Asker | None:
        """None when nobody is at the keyboard."""

        def ask(action: Action) -> Answer:
            from nightdesk.agenda.approvals import spelt_out

            if action.items:
                return "once" if self.confirm_ticked(f"May I {action.kind}?", action) else "no"
            choice = self.choose(
                f"\nMay I {action.kind}?\n  " + spelt_out(action.detail).replace("\n", "\n  ") + "\n",
                ("yes", "always", "no") if action.repeatable else ("yes", "no"),
                also="once",
            )
            return "no" if choice == "no" else "always" if choice == "always" else "once"

        return ask if self.interactive else None


def _plain(value: object) -> str:
    return value.isoformat() if hasattr(value, "isoformat") else str(value)


class Commands:
    """What a command module's `register` is handed."""

    def __init__(self, parser: argparse.ArgumentParser) -> None:
        self._verbs = parser.add_subparsers(dest="verb", metavar="COMMAND", help=argparse.SUPPRESS, prog="nightdesk")
        self.parsers: dict[str, argparse.ArgumentParser] = {}

    def add(self, verb: str, help: str, handler: Callable[[Call], int | None]) -> argparse.ArgumentParser:
        """The handler may return an exit status."""
        parser = self.parsers[verb] = self._verbs.add_parser(verb, description=help)
        # SUPPRESS keeps a value that was given before the verb.
        parser.add_argument("--home", metavar="DIR", default=argparse.SUPPRESS, help="the mind's folder")
        parser.add_argument(
            "--json", action="store_true", default=argparse.SUPPRESS, help="print JSON, one object a line"
        )
        parser.set_defaults(handler=handler)
        return parser
