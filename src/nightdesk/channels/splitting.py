"""Cuts a long message into parts that a channel takes, between paragraphs, lines or words where it can."""

from collections.abc import Iterator
from dataclasses import replace

from nightdesk.channels.protocol import Outbound, Style


def units(text: str) -> int:
    """Its length in UTF-16."""
    return len(text.encode("utf-16-le", "replace")) // 2


def split(message: Outbound, limit: int) -> list[Outbound]:
    """A style goes on in the next part. The buttons go with the last."""
    spans = [(start, end) for start, end in _spans(message.text, limit) if message.text[start:end].strip()]
    return [
        replace(
            message,
            id=f"{message.id}-{number}",
            text=message.text[start:end],
            styles=tuple(
                Style(style.kind, max(style.start, start) - start, min(style.end, end) - start)
                for style in message.styles
                if style.start < end and style.end > start
            ),
            buttons=message.buttons if number == len(spans) else (),
        )
        for number, (start, end) in enumerate(spans, 1)
    ]


def _spans(text: str, limit: int) -> Iterator[tuple[int, int]]:
    start = 0
    while start < len(text):
        # A character that the limit cuts in two is dropped from the window, and opens the next.
        window = text[start : start + limit].encode("utf-16-le", "replace")[: 2 * limit].decode("utf-16-le", "ignore")
        length = len(window)
        if start + length < len(text):
            ends = (window.rfind(gap, length // 2) + len(gap) for gap in ("\n\n", "\n", ". ", " "))
            length = next((end for end in ends if end > max(length // 2, 1)), length)
        yield start, start + length
        start += length
