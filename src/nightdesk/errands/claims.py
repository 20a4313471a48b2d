"""Finds the sentences in which a reply says that the assistant has done something, or promises that it will."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Literal, get_args

import numpy as np

from nightdesk.embedding.encoder import Encoder, Vector, unit
from nightdesk.embedding.head import Head
from nightdesk.embedding.wording import hashed_wording

Kind = Literal["reminder", "list", "event", "memory", "file", "sent", "other"]
KINDS: tuple[Kind, ...] = get_args(Kind)
ANY = "claim"
OTHER_LANGUAGES_HEAD = "claims"
SENTENCE_HEAD_PATH = Path(__file__).with_name("claims.npz")
TOKEN_HEAD_PATH = Path(__file__).with_name("claims_tokens.npz")

# Above one half, because a false alarm spoils a good reply.
_SURE = 0.75
_WORDING_SLOTS = 4096
_OPENING_SLOTS = 1024
_OPENING_WORDS = 4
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


def claims_in(encoder: Encoder | None, reply: str) -> list[Claim]:
    """The reply's claims, in order. None are found without the embedding model."""
    sentences = list(_own_sentences(reply))
    if len(sentences) > 2 * _SENTENCES_AT_EACH_END:
        sentences = sentences[:_SENTENCES_AT_EACH_END] + sentences[-_SENTENCES_AT_EACH_END:]
    if not sentences or encoder is None:
        return []
    claims = []
    for sentence in sentences:
        opening = _QUOTATION.sub("it", sentence[:_MAX_SENTENCE_CHARS])
        if odds := encoder.in_other_language(OTHER_LANGUAGES_HEAD, opening):
            is_claim = odds[ANY] >= 0 and not sentence.endswith(("?", "？"))
            claims += [Claim(sentence, max(KINDS, key=odds.__getitem__))] * is_claim
        elif kind := kind_of(opening, encoder.tokens(opening)[0], *_heads()):
            claims.append(Claim(sentence, kind))
    return claims


def features(sentence: str, tokens: Vector) -> Vector:
    """What the sentence is about, how it is worded, and how it opens: who acts, and in what mood."""
    opening = hashed_wording(" ".join(sentence.split()[:_OPENING_WORDS]), _OPENING_SLOTS)
    return np.concatenate([unit(tokens.mean(axis=0)), 2 * hashed_wording(sentence, _WORDING_SLOTS), opening])


def kind_of(sentence: str, tokens: Vector, sentence_head: Head, token_head: Head) -> Kind | None:
    """Two heads must agree. That on tokens knows more verbs; that on the sentence is steadier on unfamiliar text."""
    scores = sentence_head.scores(features(sentence, tokens))
    (filters, biases), *rest = token_head.layers
    by_tokens = Head(token_head.labels, rest).scores(np.maximum((tokens @ filters + biases).max(axis=0), 0))
    return max(KINDS, key=scores.__getitem__) if (scores[ANY] + by_tokens[ANY]) / 2 >= _SURE else None


@cache
def _heads() -> tuple[Head, Head]:
    return Head.load(SENTENCE_HEAD_PATH), Head.load(TOKEN_HEAD_PATH)


def _own_sentences(reply: str) -> Iterator[str]:
    for line in _outside_letters(list(_prose_lines(reply))):
        quoted = [found.span() for found in _QUOTATION.finditer(line)]
        ends = [end.end() for end in _SENTENCE_END.finditer(line) if not any(a < end.start() < b for a, b in quoted)]
        for start, end in zip([0, *ends], [*ends, len(line)], strict=True):
            sentence = line[start:end].strip()
            if any(map(str.isalpha, sentence)) and not _QUOTATION.fullmatch(sentence):
                yield sentence


def _prose_lines(reply: str) -> Iterator[str]:
    """The lines of paragraphs and bullets, as written: no code, heading, block quote, table or checkbox."""
    from markdown_it import MarkdownIt

    inside = 0
    for token in MarkdownIt().enable("table").disable("inline").parse(reply):
        if token.tag in ("blockquote", "table") or token.type.startswith("heading"):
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
