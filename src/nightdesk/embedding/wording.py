"""How a text is worded, as a vector. An embedding knows the topic, but all but drops "did", "my" and "not"."""

import re
import zlib
from itertools import pairwise

import numpy as np

from nightdesk.embedding.encoder import Vector, unit

_TOKEN = re.compile(r"\d+|[^\W\d_]+|[?:/]")
_OPENING_WORDS = 3


def hashed_wording(text: str, size: int) -> Vector:
    """Its words, pairs of words and opening words, hashed into `size` slots. Of length 1, or zeros if it has none."""
    plain = text.casefold().replace("'", "").replace("\N{RIGHT SINGLE QUOTATION MARK}", "")
    words = ["0" if word.isdigit() else word for word in _TOKEN.findall(plain)]
    slots = np.zeros(size, np.float32)
    if not words:
        return slots
    pairs = [" ".join(pair) for pair in pairwise([*words, "$"])]
    openings = ["^" + " ".join(words[:count]) for count in range(1, _OPENING_WORDS + 1)]
    for gram in (*words, *pairs, *openings):
        slots[zlib.crc32(gram.encode(errors="replace")) % size] = 1
    return unit(slots)
