"""The vectors that entries and queries are compared by."""

import re
from functools import cached_property, lru_cache

import numpy as np

from nightdesk.embedding.encoder import DEFAULT_MODEL, Encoder, Vector, unit
from nightdesk.language.search import SEARCH_STOP_WORDS
from nightdesk.recall.rows import is_fact
from nightdesk.store.records import DAY, Entry

_TITLE_SHARE = 0.25
_LONG_TEXT = 1000
_MOST_PIECES = 8
_WORD = re.compile(r"\w+")
_WAYS_OF_ASKING = (
    "Can you recommend some",
    "What are some good",
    "Can you suggest the best",
    "What would you recommend for me?",
)
_SUBJECTS = """food, diet and meals; restaurants and eating out; drinks; travel and holidays; hotels and places to stay;
    cars and driving; transport and flights; exercise and sport; outdoor activities; health and medicine;
    skin care and beauty; clothes and fashion; home and furniture; gardening; pets and animals; children and family;
    films and television; music; books and reading; games; learning and courses; work and career; money and shopping;
    computers and gadgets; software and programming; art and hobbies; social events and parties; sleep and relaxation"""
_SUBJECT_SHARPNESS = 10
_UNRELATED = (
    "The kettle needs descaling.",
    "Which train goes to the airport?",
    "My niece plays the oboe.",
    "The invoice was paid twice.",
    "It rained all through the match.",
)


def title_of(entry: Entry) -> str:
    """What an entry is filed under: its note's name, unless that is only a date, and its nearest headings."""
    name = "" if is_fact(entry) else DAY.sub("", entry.path.rpartition("/")[2].rpartition(".")[0])
    parts = (re.sub(r"^[\d\W_]+", "", name).replace("-", " ").replace("_", " "), *entry.headings[-2:])
    return " ".join(dict.fromkeys(part for part in parts if part)).encode(errors="replace").decode()[:200]


class Meaning:
    def __init__(self, encoder: Encoder) -> None:
        self.encoder = encoder
        self._title = lru_cache(256)(encoder.embed)

    def of_entry(self, entry: Entry) -> Vector:
        text = entry.text
        pieces = (
            self.encoder.pieces(text[: _LONG_TEXT * _MOST_PIECES])[:_MOST_PIECES] if len(text) > _LONG_TEXT else [text]
        )
        vector = unit(np.sum([self._stressed(piece) for piece in pieces], axis=0))
        return unit(vector + _TITLE_SHARE * self._title(title)) if (title := title_of(entry)) else vector

    def _stressed(self, text: str) -> Vector:
        """The sentence's vector, drawn halfway toward its content words and so away from greetings and filler."""
        tokens, spans = self.encoder.tokens(text)
        starts = np.array([end - 1 for _, end in spans])
        content = np.zeros(len(text) + 1, bool)
        for word in _WORD.finditer(text):
            content[word.start() : word.end()] = word[0].lower() not in SEARCH_STOP_WORDS
        return unit(unit(tokens.mean(axis=0)) + unit(tokens[content[starts]].sum(axis=0)))

    def of_query(self, text: str, request: bool) -> Vector:
        """Every request for advice resembles every other. Without its way of asking, its subject is left."""
        vector = self.encoder.embed(text)
        return unit(vector - (vector @ self._asking) * self._asking) if request else vector

    @cached_property
    def _asking(self) -> Vector:
        return unit(np.sum([self.encoder.embed(text) for text in _WAYS_OF_ASKING], axis=0))

    def subjects(self, vectors: Vector) -> Vector:
        """Each vector as a blend of the everyday subjects that it is nearest to."""
        blends: Vector = np.exp(_SUBJECT_SHARPNESS * vectors @ self._subjects.T) @ self._subjects
        blends /= np.linalg.norm(blends, axis=1, keepdims=True).clip(1e-9)
        return blends

    @cached_property
    def _subjects(self) -> Vector:
        vectors = np.array([self.encoder.embed(subject.strip()) for subject in _SUBJECTS.split(";")])
        return np.array([unit(vector) for vector in vectors - vectors.mean(axis=0)])

    @cached_property
    def floor(self) -> float:
        """The cosine of unrelated texts. It is near 0 for the default model, but 0.7 for some."""
        if self.encoder.name == DEFAULT_MODEL:
            return 0.0
        vectors = np.array([self.encoder.embed(text) for text in _UNRELATED])
        return float(np.clip((vectors @ vectors.T)[np.triu_indices(len(vectors), 1)].mean() - 0.05, 0, 0.9))

    def similarity(self, cosines: Vector) -> Vector:
        return (cosines - np.float32(self.floor)) / np.float32(1 - self.floor)
