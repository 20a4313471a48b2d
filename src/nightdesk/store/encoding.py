"""Text files as people save them. An edit keeps the encoding, and the bytes of every line that it leaves alone."""

import codecs
import re
from collections import defaultdict, deque
from contextlib import suppress
from dataclasses import dataclass

_BYTE_ORDER_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
_CONTROL_BYTE = re.compile(rb"[\x01-\x08\x0e-\x19\x1c-\x1f\xf8-\xff]")
_NON_LATIN_WORD = re.compile(rb"(?<![A-Za-z\xc0-\xff])[\xa8\xaf\xb2\xb3\xb8\xba\xbf-\xff]{2,}+(?![A-Za-z])")
_NON_LATIN = ("cp1251", "cp1253")
_SAMPLE_BYTES = 20_000
_CHARACTER_REFERENCE = re.compile(r"&#(\d{3,7});")


class NotText(ValueError):
    """The bytes are not text in any encoding that we read."""


@dataclass(frozen=True)
class _Saved:
    mark: bytes
    codec: str
    raw: str  # encodes back to the very same bytes

    @property
    def errors(self) -> str:
        return "surrogatepass" if self.codec.startswith(("utf-16", "utf-32")) else "surrogateescape"

    def shown(self, raw: str) -> str:
        text = raw.replace("\r\n", "\n").replace("\r", "\n").replace("\0", " ")
        if not self.codec.startswith("utf"):
            text = _CHARACTER_REFERENCE.sub(self._referenced, text)
        if text.isascii():
            return text
        text = _STRAY_BYTE.sub(lambda stray: bytes([ord(stray[0]) - 0xDC00]).decode("cp1252", "replace"), text)
        return text.encode(errors="replace").decode()

    def _referenced(self, reference: re.Match[str]) -> str:
        """The character, if this code page had no other way to hold it."""
        point = int(reference[1])
        is_character = 0x9F < point < 0xD800 or 0xDFFF < point <= 0x10FFFF
        return chr(point) if is_character and not chr(point).encode(self.codec, "ignore") else reference[0]


def _non_latin_codec(words: bytes) -> str:
    """A few words may tie, and then the commoner code page wins."""
    from charset_normalizer import from_bytes

    matches = from_bytes(words[:_SAMPLE_BYTES], cp_isolation=list(_NON_LATIN), preemptive_behaviour=False)
    best = min(matches, key=lambda m: (m.chaos - m.coherence, _NON_LATIN.index(m.encoding)), default=None)
    return best.encoding if best else _NON_LATIN[0]


def _codec_of(content: bytes) -> str:
    """For a file with no byte order mark."""
    if b"\0" in content:
        # The library refuses UTF-16 that has rare letters in it. Where the zeros stand is a surer sign.
        even, odd = content[0:4000:2].count(0), content[1:4000:2].count(0)
        if max(even, odd) > min(len(content), 4000) / 8 and min(even, odd) <= max(even, odd) / 20:
            return "utf-16-le" if odd > even else "utf-16-be"
        # A power cut can leave zeros in a note. Binary files have other control bytes too.
        if _CONTROL_BYTE.search(content) or not content.strip(b"\0"):
            raise NotText
    with suppress(UnicodeDecodeError):
        content.decode()
        return "utf-8"
    lines = [line for line in content.splitlines() if not line.isascii()]
    if 2 * sum(line.decode(errors="ignore").encode() == line for line in lines) >= len(lines):
        return "utf-8"  # with lines in another encoding pasted in
    # The library takes a short "café" for Cyrillic, so it is asked only about words with no Latin letter.
    words, beyond_ascii = _NON_LATIN_WORD.findall(content), len(content.translate(None, bytes(range(128))))
    if 2 * sum(map(len, words)) > beyond_ascii:
        return _non_latin_codec(b" ".join(words))
    return "cp1252" if content.decode(errors="ignore").isascii() else "utf-8"


def _read(content: bytes) -> _Saved:
    mark, codec = next(((m, c) for m, c in _BYTE_ORDER_MARKS if content.startswith(m)), (b"", ""))
    saved = _Saved(mark, codec or _codec_of(content), "")
    try:
        return _Saved(mark, saved.codec, content[len(mark) :].decode(saved.codec, saved.errors))
    except UnicodeDecodeError:
        raise NotText from None


def decode(content: bytes) -> str:
    """The text, with `\\n` for every kind of line end. Raises NotText."""
    saved = _read(content)
    return saved.shown(saved.raw)


def encode_like(original: bytes, text: str) -> bytes:
    """`text` saved the way that `original` was."""
    saved = _read(original)
    first_end = re.search(r"\r\n|\r|\n", saved.raw)
    line_end = first_end[0] if first_end else "\n"
    untouched: dict[str, deque[str]] = defaultdict(deque)
    for raw in _LINE.findall(saved.raw):
        untouched[saved.shown(raw)].append(raw)
    parts = [saved.mark]
    for line in re.findall(r"[^\n]*\n|[^\n]+", text):
        if untouched.get(line):
            parts.append(untouched[line].popleft().encode(saved.codec, saved.errors))
        else:
            # Markdown shows a character reference as its character, so a code page can hold any text.
            parts.append(line.replace("\n", line_end).encode(saved.codec, "xmlcharrefreplace"))
    return b"".join(parts)
