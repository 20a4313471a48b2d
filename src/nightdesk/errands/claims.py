"""Finds the sentences in which a reply says that the assistant has done something, or promises that it will."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from nightdesk.embedding.encoder import Vector, encoder
from nightdesk.embedding.head import Head
from nightdesk.embedding.wording import hashed_wording

Kind = Literal["reminder", "list", "event", "memory", "file", "sent", "other"]
KINDS: tuple[Kind, ...] = get_args(Kind)
ANY = "claim"
HEAD_PATH = Path(__file__).with_name("claims.npz")

# Above one half, because a false alarm spoils a good reply.
_SURE = 0.75
_WORDING_SLOTS = 4096
# A reply says what was done as it opens or as it closes.
_SENTENCES_AT_EACH_END = 4
_MAX_SENTENCE_CHARS = 300
_GREETING_WORDS = 5
_SENTENCE_END = re.compile(r"(?<=[.!?])\s+(?![a-z])")
# Long enough to be somebody's words, and not the name of a task.
_QUOTATION = re.compile(r'["“](?=\w)[^"“”]{0,2000}[.!?,]["”]')


@dataclass(frozen=True)
class Claim:
    sentence: str
    kind: Kind


def claims_in(reply: str) -> list[Claim]:
    """The reply's claims, in order. None are found without the embedding model."""
    sentences = list(_own_sentences(reply))
    if len(sentences) > 2 * _SENTENCES_AT_EACH_END:
        sentences = sentences[:_SENTENCES_AT_EACH_END] + sentences[-_SENTENCES_AT_EACH_END:]
    if not sentences or (model := encoder()) is None:
        return []
    claims = []
    for sentence in sentences:
        opening = _QUOTATION.sub("it", sentence[:_MAX_SENTENCE_CHARS])
        if kind := kind_of(_head().scores(features(model.embed(opening), opening))):
            claims.append(Claim(sentence, kind))
    return claims


def features(embedding: Vector, sentence: str) -> Vector:
    return np.concatenate([embedding, hashed_wording(sentence, _WORDING_SLOTS)])


def kind_of(scores: Mapping[str, float]) -> Kind | None:
    return max(KINDS, key=scores.__getitem__) if scores[ANY] >= _SURE else None


@cache
def _head() -> Head:
    return Head.load(HEAD_PATH)


def _own_sentences(reply: str) -> Iterator[str]:
    for line in _outside_letters(list(_prose_lines(reply))):
        quoted = [found.span() for found in _QUOTATION.finditer(line)]
        ends = [end.end() for end in _SENTENCE_END.finditer(line) if not any(a < end.start() < b for a, b in quoted)]
        for start, end in zip([0, *ends], [*ends, len(line)], strict=True):
            sentence = line[start:end].strip()
            if any(map(str.isalpha, sentence)) and not _QUOTATION.fullmatch(sentence):
                yield sentence


def _prose_lines(reply: str) -> Iterator[str]:
    """The lines of paragraphs and bullets, as written: no code, block quote, table or checkbox."""
    from markdown_it import MarkdownIt

    inside = 0
    for token in MarkdownIt().enable("table").disable("inline").parse(reply):
        if token.tag in ("blockquote", "table"):
            inside += token.nesting
        elif token.type == "inline" and not inside and not token.content.startswith(("[ ]", "[x]")):
            yield from (line.strip() for line in token.content.splitlines())


def _outside_letters(lines: list[str]) -> list[str]:
    """Without a drafted letter, whose "I" is the owner. Its greeting and its farewell are short and end in a comma."""
    marks = [n for n, line in enumerate(lines) if line.endswith(",") and len(line.split()) <= _GREETING_WORDS]
    if len(marks) > 1:
        return lines[: marks[0]] + lines[marks[-1] + 2 :]
    # A greeting alone may be the assistant's own, unless something introduced it.
    return lines[: marks[0]] if marks and marks[0] else lines
