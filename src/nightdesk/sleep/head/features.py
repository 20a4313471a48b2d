"""The head's input: a statement's meaning and its wording, each as a unit vector."""

import re
import zlib
from itertools import pairwise

import numpy as np

from nightdesk.embedding.encoder import Encoder, Vector, unit
from nightdesk.language.dates import MONTH, WEEKDAY
from nightdesk.language.statements import statement_words
from nightdesk.memory import vocabulary
from nightdesk.memory.categories import category_for
from nightdesk.sleep.change.cues import ended_things
from nightdesk.sleep.change.slots import slots_of

_BUCKETS = 8192
_EDGE_WEIGHT = np.float32(0.7)
_CLASSES = {
    "kin": f"{vocabulary.KIN}|{vocabulary.COMPANION}",
    "pet": vocabulary.PET,
    "role": vocabulary.ROLE,
    "diet": vocabulary.DIET,
    "weekday": WEEKDAY,
    "month": MONTH,
    "number": r"\d+\w{0,2}|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve",
    "doing": r"(?!morning|evening|wedding|\w*thing)\w{2,}ing",
    "done": r"\w{2,}ed|ate|saw|made|went|took|left|lost|found|forgot|slept|woke|spent|broke",
}
_CLASS_OF = re.compile("|".join(f"(?P<{name}>(?:{words})$)" for name, words in _CLASSES.items()))
_SIGNS = {
    "habit": rf"(?:{WEEKDAY})s|every|each|usually|normally|mostly|generally|rarely|weekly|monthly|weekdays|weekends|mornings|evenings|nights|tend to|(?:twice|once|times) a|a (?:week|month|year)",
    "long": r"since|for (?:\w+ ){1,2}(?:years|months)|years|all my life|for good|permanently|these days|from now on|going forward|any ?more|no longer",
    "rule": r"always|never|ever|only|prefer|rather|favou?rite|can'?t (?:stand|bear|eat|have)|don'?t (?:eat|drink|like|use|own|do)",
    "moment": r"today|tonight|currently|right now|at the moment|this (?:morning|afternoon|evening)|last night|earlier|atm|rn|all (?:day|morning|afternoon)|minutes?|an hour|already|again|still|a bit|just (?:had|ate|got|saw|made|woke|came|sat)",
    "named": r"called|named|name is|call me|birthday|anniversary|born|turn(?:s|ed) \w+",
    "resolve": r"decided|decision|promised|agreed|committed|signed up|booked|enrolled|accepted|settled on|chose|lesson|learn(?:ed|t)|note to self|realised|realized",
    "pointing": r"this|that|these|it|you|your|here|there",
}
_SIGN_OF = {name: re.compile(rf"\b(?:{words})\b", re.I) for name, words in _SIGNS.items()}


def meaning(text: str, encoder: Encoder) -> Vector:
    """The sentence's vector, its first word's and its end's. Those have seen the whole, and show its tense and tone."""
    tokens = encoder.tokens(text)[0]
    return unit(np.concatenate([unit(tokens.mean(axis=0)), *(_EDGE_WEIGHT * unit(tokens[at]) for at in (1, -1))]))


def wording(text: str) -> Vector:
    counts = np.zeros(_BUCKETS, np.float32)
    for weight, marks in ((1, _grams(text)), (3, _signs(text))):
        for mark in marks:
            counts[zlib.crc32(mark.encode(errors="replace")) % _BUCKETS] += weight
    return unit(counts)


def _words_and_shapes(text: str) -> tuple[list[str], list[str]]:
    """In the shapes only small words stay; every other is put as its class, so that the grammar shows."""
    spelled_out = re.sub(r"(?i)\bi'?ve\b", "I have", re.sub(r"(?i)\bi'?m\b", "I am", text))
    written = re.findall(r"\w+", spelled_out.replace("'", ""))
    shapes = []
    for place, word in enumerate(written):
        known = _CLASS_OF.match(word.lower())
        other = "<name>" if place and word[0].isupper() else "<word>"
        shapes.append(word.lower() if not statement_words(word) else f"<{known.lastgroup}>" if known else other)
    return [word.lower() for word in written], shapes


def _grams(text: str) -> set[str]:
    words, shapes = _words_and_shapes(text)
    triples = zip(shapes, shapes[1:], shapes[2:], strict=False)
    return {*words, *map(" ".join, (*pairwise(["^", *words]), *pairwise([*shapes, "$"]), *triples))}


def _signs(text: str) -> set[str]:
    shapes = _words_and_shapes(text)[1]
    signs = {f"sign {name}" for name, pattern in _SIGN_OF.items() if pattern.search(text)}
    signs |= {f"opens {shapes[:length]}" for length in (2, 3)} | {f"has {shape}" for shape in shapes if shape[0] == "<"}
    signs |= {"fills a slot"} if slots_of(text) else set()
    signs |= {"ends something"} if ended_things(text) else set()
    return signs | {f"under {category_for(text)}"}
