"""Reads the items of a large JSON array one at a time."""

import re
from collections.abc import Callable, Iterator
from typing import IO, Any

import ijson

from nightdesk.importing.import_report import ImportReport
from nightdesk.importing.source import READ_ERRORS, SourceFile

_CHUNK = 2**18
LONGEST_STRING = 64 * 2**20
_SURROGATE = re.compile(rb"\\u[dD][89a-fA-F]")
_ESCAPES = re.compile(
    rb"\\\\|\\u[dD][89abAB][0-9a-fA-F]{2}\\u[dD][c-fC-F][0-9a-fA-F]{2}|(\\u[dD][89a-fA-F][0-9a-fA-F]{2})"
)


class _Mended:
    """Replaces what would stop the parser for good: a byte-order mark, bad bytes, half an emoji."""

    def __init__(self, stream: IO[bytes], advance: Callable[[int], None]) -> None:
        self._stream = stream
        self._advance = advance
        self._held = bytearray(stream.read(3).removeprefix(b"\xef\xbb\xbf"))

    def read(self, size: int) -> bytes:
        if size == 0:
            return b""
        # A piece that ends at a quote ends in no escape and in no character.
        while chunk := self._stream.read(_CHUNK):
            self._advance(len(chunk))
            self._held += chunk
            if b'"' in chunk:
                break
            if len(self._held) > LONGEST_STRING:
                raise ValueError(f"one text is longer than {LONGEST_STRING // 2**20} MB")
        cut = self._held.rindex(b'"') + 1 if chunk else len(self._held)
        piece = self._held[:cut].decode(errors="replace").encode()
        del self._held[:cut]
        if _SURROGATE.search(piece):
            return _ESCAPES.sub(lambda escape: rb"\ufffd" if escape[1] else escape[0], piece)
        return piece


def array_items(file: SourceFile, report: ImportReport, advance: Callable[[int], None]) -> Iterator[Any]:
    """Every item up to the end or the first damage, which goes into the report. An object alone is one item."""
    try:
        with file.open() as stream:
            is_array = stream.read(_CHUNK).lstrip(b"\xef\xbb\xbf \t\r\n").startswith(b"[")
        with file.open() as stream:
            yield from ijson.items(_Mended(stream, advance), "item" if is_array else "", multiple_values=not is_array)
    except (ijson.JSONError, ValueError, *READ_ERRORS) as error:
        report.damaged = True
        cause = str(error).strip().partition("\n")[0]
        report.skip(file.name, f"damaged or cut short ({cause}), so the rest is missing: export it again")
