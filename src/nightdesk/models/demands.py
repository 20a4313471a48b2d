"""Reads what a message asks of a model: a simple answer, hard reasoning, or research."""

import re
from collections.abc import Callable, Mapping
from enum import Enum
from functools import cache
from pathlib import Path

import numpy as np

from nightdesk.embedding.encoder import Encoder, Vector
from nightdesk.embedding.head import Head

HEAD_PATH = Path(__file__).with_name("demands.npz")
# The ask stands at one end of a long message; the middle is the material.
EDGE = 400


class Demand(Enum):
    SIMPLE = "simple"
    BULK = "bulk"
    HARD = "hard"
    RESEARCH = "research"


_OPENING = r"(?:^|[.?!:\n] ?|\b(?:please|you|and|then|help me|let's) )"
_ASKS_FOR_SEARCH = re.compile(
    rf"{_OPENING}(?:(?:search|browse|check|look|find)\b[^.?!\n]{{0,60}}\b(?:the web|the internet|online)\b"
    r"|(?:do a )?web[- ]search\b)",
    re.I,
)
_ASKS_FOR_THOUGHT = re.compile(rf"{_OPENING}(?:think (?:\w+ )?(?:hard|carefully|deeply)|(?:dis)?prove that)\b", re.I)
_REWORKS_TEXT = re.compile(
    r"\W*(?:(?:please|can you|could you) )*(?:summari[sz]e|translate|rewrite|rephrase|reword|shorten|proofread|"
    r"reformat|tl;?dr)\b",
    re.I,
)
# An embedding knows a message's topic. These tell the head what is being done with the topic.
SIGNS = tuple(
    re.compile(sign, re.I)
    for sign in (
        rf"{_OPENING}(?:prove|derive|debug|refactor|implement|critique|optimi[sz]e|show that)\b",
        rf"{_OPENING}(?:analy[sz]e|compare|evaluate|design|solve|assess|estimate|argue|work out|calculate)\b",
        r"\b(?:step[- ]by[- ]step|in[- ]depth|detail(?:ed)?|rigorous\w*|thorough\w*|justify|trade-?offs?|pros and cons)\b",
        r"\b(?:versus|vs|given|assuming|suppose|such that|why)\b",
        r"```|[\^=\[{∫∑√]|\w\(",
        r"\d\D+\d",
        rf"{_OPENING}(?:google|research|look (?:up|into)|find|fact[- ]check)\b(?! (?:is|was|has)\b)",
        r"\b(?:latest|newest|recent(?:ly)?|current(?:ly)?|now|these days|at the moment|news)\b",
        r"\b(?:today|tonight|tomorrow|yesterday|(?:this|last|next) (?:night|week|weekend|month|year))\b",
        r"\b(?:my|our|did (?:i|we)|have i|your (?:memory|notes))\b",
        r"^(?:i|we|my|it)\b[^?]*$",
        r"(?s)^.{50}",
        r"(?s)^.{80}",
    )
)


def features(embedding: Vector, text: str) -> Vector:
    return np.concatenate([embedding, [bool(sign.search(text)) for sign in SIGNS]], dtype=np.float32)


def likeliest(scores: Mapping[str, float]) -> Demand:
    best = max(scores, key=scores.__getitem__)
    return Demand(best) if scores[best] >= 0.5 else Demand.SIMPLE


@cache
def _head() -> Head:
    return Head.load(HEAD_PATH)


def demand_of(text: str, load_encoder: Callable[[], Encoder | None]) -> Demand:
    """What the owner asks for in so many words decides. Without the embedding model, nothing else does."""
    ask = text if len(text) <= 2 * EDGE else f"{text[:EDGE]}\n{text[-EDGE:]}"
    if _REWORKS_TEXT.match(ask):
        return Demand.BULK
    if _ASKS_FOR_SEARCH.search(ask):
        return Demand.RESEARCH
    if _ASKS_FOR_THOUGHT.search(ask):
        return Demand.HARD
    model = load_encoder()
    return likeliest(_head().scores(features(model.embed(ask), ask))) if model else Demand.SIMPLE
