"""Where a reply is drawn: as live markdown in a terminal, or as plain text in a pipe."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Protocol, TextIO

from nightdesk.caller import caller_environment
from nightdesk.notices import printable


class Screen(Protocol):
    def write(self, text: str) -> None: ...

    def end(self) -> None:
        """Finishes what has been written, so that something else may be printed."""

    def aside(self, text: str) -> None: ...


class PlainScreen:
    """Only the reply goes to standard output."""

    def __init__(self, out: TextIO, err: TextIO) -> None:
        self._out, self._err, self._open_line = out, err, False

    def write(self, text: str) -> None:
        if text:
            print(printable(text), end="", file=self._out, flush=True)
            self._open_line = not text.endswith("\n")

    def end(self) -> None:
        self.write("\n" * self._open_line)

    def aside(self, text: str) -> None:
        print(printable(text), file=self._err, flush=True)


class MarkdownScreen:
    def __init__(self, out: TextIO) -> None:
        from rich.console import Console
        from rich.live import Live

        self._console = Console(file=out, markup=False, highlight=False, emoji=False, _environ=caller_environment())
        self._live: Live | None = None
        self._text, self._drawn_at = "", 0.0

    def write(self, text: str) -> None:
        from rich.live import Live

        self._text += printable(text)
        if self._live is None:
            self._live = Live(console=self._console, auto_refresh=False, redirect_stdout=False, redirect_stderr=False)
            self._live.start()
        if time.monotonic() - self._drawn_at > 0.08:
            self._draw()

    def end(self) -> None:
        if self._live:
            self._draw()
            self._live.stop()
        self._live, self._text = None, ""

    def aside(self, text: str) -> None:
        self._console.print(printable(text), style="dim")

    def _draw(self) -> None:
        from markdown_it import MarkdownIt
        from rich.markdown import Markdown

        # A link shows its address, and text that looks like HTML is shown, not dropped.
        markdown = Markdown("", hyperlinks=False)
        markdown.parsed = (
            MarkdownIt(options_update={"html": False}).enable(["strikethrough", "table"]).parse(self._text)
        )
        for token in (child for block in markdown.parsed for child in block.children or ()):
            token.type = "hardbreak" if token.type == "softbreak" else token.type
        assert self._live
        self._live.update(markdown, refresh=True)
        self._drawn_at = time.monotonic()


@contextmanager
def screen_for(out: TextIO, err: TextIO) -> Iterator[Screen]:
    screen = (
        MarkdownScreen(out) if out.isatty() and caller_environment().get("TERM") != "dumb" else PlainScreen(out, err)
    )
    try:
        yield screen
    finally:
        screen.end()
