"""A reply as it arrives: its prose is passed on; thinking, calls written as text and derailed text are not."""

import re
from collections.abc import Callable, Sequence

from nightdesk.models.backend_helpers import reply_to, tool_call
from nightdesk.models.derailing import Derailing, last_message
from nightdesk.models.protocol import Reply, Request, Stop, ToolCall, Usage
from nightdesk.models.text_calls import bare_arguments, split_calls, surely_prose

_THINKING = re.compile(r"\A(?:\s*<think>.*?(?:</think>\s*|\Z))*\n*", re.S)


class Incoming:
    """`watched` cuts off a reply that recites or loops."""

    def __init__(self, request: Request, on_text: Callable[[str], None] | None, watched: bool = True) -> None:
        self._request = request
        self._on_text = None if request.must_call else on_text
        self._is_prose = not request.schema and not request.must_call
        self._watch = Derailing(request.messages) if watched and self._is_prose else None
        self._received = self._shown = ""
        self.derailed = False

    def add(self, piece: str) -> None:
        """Once `derailed` is set, the back end should hang up."""
        self._received += piece
        text = _THINKING.sub("", self._received)
        end = surely_prose(text) if self._is_prose else len(text)
        if self._watch:
            self.derailed = self._watch.has_derailed(text[:end])
            if self._watch.doubtful_from is not None:
                end = min(end, self._watch.doubtful_from)
        if text[:end].strip():
            self._show(text[:end])

    def reply(self, calls: Sequence[ToolCall], stop: Stop, usage: Usage) -> Reply:
        """`calls` are those that the server itself recognised."""
        request, text = self._request, _THINKING.sub("", self._received)
        written: list[ToolCall] = []
        if not request.schema and not self.derailed:
            asked = "" if request.must_call else last_message(request.messages)[1]
            text, written = split_calls(text, request.tools, asked)
        if self._watch and (self.derailed or self._watch.has_derailed(f"{text}\n", ran_out=stop == "cut")):
            text, stop = text[: self._watch.doubtful_from].rstrip(), stop if calls or written else "derailed"
        # Some templates open the thinking themselves, so only its end is in the reply.
        if "\n</think>" in text and "<think>" not in text:
            text = text.partition("\n</think>")[2].lstrip()
        calls = calls or written
        if request.must_call and not calls and (arguments := bare_arguments(text)) is not None:
            text, calls = "", [tool_call(None, request.tools[0].name, arguments)]
        self._show(text)
        return reply_to(request, text, calls, stop, usage)

    def _show(self, text: str) -> None:
        if self._on_text and len(text) > len(self._shown) and text.startswith(self._shown):
            news, self._shown = text[len(self._shown) :], text
            self._on_text(news)
