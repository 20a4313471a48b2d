"""Reads a text that is in one of the owner's other languages, wholly or in part, for a disclosure."""

import math
import re
from collections.abc import Iterator

from nightdesk.embedding.encoder import Encoder
from nightdesk.language.detection import languages_in, other_language
from nightdesk.language.languages import load
from nightdesk.privacy.disclosure import PRIVATE, Reading, pieces_of, read

HEAD = "privacy"
UNREAD = "unread"
_MESSAGE_CHARACTERS = 400
# In log odds. Every further piece is a further chance of a false alarm, so pieces must be clearer.
_PIECE_LINE, _LONG_TEXT_LINE = 1.0, 2.0
_LONG_TEXT_PIECES = 12
_TELLING_BYTES = 16  # the language of less cannot be told
_UNSPACED_END = re.compile("(?<=[。！？；])")
# The patterns know a password or an id by the English words beside it, so here its shape or its name is enough.
_CODE = re.compile(
    r"(?<![\w.,])(?!(?:1\d|20)\d\d\b|\d+00\b)\d{4,}(?!\d)"
    r"|(?<![a-z\d])(?=[a-z\d]{6})(?:[a-z]+\d|\d+[a-z]+\d)",
    re.I | re.A,
)


def _pieces(text: str) -> list[str]:
    return list(dict.fromkeys(pieces_of(_UNSPACED_END.sub("\n", text))))


def _is_telling(piece: str) -> bool:
    return len("".join(filter(str.isalpha, piece)).encode(errors="replace")) >= _TELLING_BYTES


def holds_another_language(text: str, listed: tuple[str, ...]) -> bool:
    """Whether it, or one of its sentences, is in a listed language other than English."""
    return bool(listed) and any(other_language(part, listed) for part in (text, *filter(_is_telling, _pieces(text))))


def read_other(text: str, encoder: Encoder, listed: tuple[str, ...]) -> Reading:
    """The most private reading of the whole and of its sentences. UNREAD if one is in a language that is not listed."""
    lower = text.lower()
    if _CODE.search(text) or any(word in lower for code in listed for word in load(code).passwords):
        return Reading(math.inf, "personal")
    return max(_readings(text, encoder, listed), default=Reading(-math.inf))


def is_private_heading(title: str, encoder: Encoder) -> bool:
    """As in English, one word such as "Health" is only a place to file things."""
    odds = encoder.in_other_language(HEAD, title)
    return odds is None or (" " in title.strip() and odds[PRIVATE] >= _LONG_TEXT_LINE)


def _readings(text: str, encoder: Encoder, listed: tuple[str, ...]) -> Iterator[Reading]:
    pieces = _pieces(text)
    if len(text) <= _MESSAGE_CHARACTERS or len(pieces) == 1:
        yield _read(text, encoder, listed, 0)
    line = _LONG_TEXT_LINE if len(pieces) > _LONG_TEXT_PIECES else _PIECE_LINE
    for piece in pieces if len(pieces) > 1 else ():
        if _is_telling(piece) or languages_in(piece, listed):
            yield _read(piece, encoder, listed, line)


def _read(text: str, encoder: Encoder, listed: tuple[str, ...], line: float) -> Reading:
    if odds := encoder.in_other_language(HEAD, text):
        return Reading(odds.pop(PRIVATE) - line, max(odds, key=odds.__getitem__))
    if not languages_in(text, listed) or other_language(text, listed):  # not listed, or the model is missing
        return Reading(math.inf, UNREAD)
    english = read(text, encoder)
    return Reading(english.margin - line, english.nearest)
