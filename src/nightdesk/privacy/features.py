"""What the trained head sees of a text: how near it lies to known examples, its wording, and its telling words."""

import re
import zlib
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nightdesk.embedding.encoder import unit

Floats = NDArray[np.float32]

_WORD = re.compile(r"[^\W_]+(?:'[^\W_]+)?")
_STYLES = ("self", "kin", "playthings", "amounts", "general", "fiction", "computing")
_CUE_WEIGHT = 0.22
_WORDING_SLOTS = 8192
_WORDING_WEIGHT = 0.5
FALLOFF = 0.8
_STEPS = 160


class _Group:
    """Matched without regular expressions, which would take longer to compile than a message takes to judge."""

    def __init__(self, cues: list[str]) -> None:
        words = [cue for cue in cues if "_" not in cue]
        self._whole = {word for word in words if "*" not in word}
        self._ends = [word.partition("*")[::2] for word in words if "*" in word]
        self._starts = tuple(start for start, _ in self._ends)
        self._phrases = [f"_{cue}_".removesuffix("*_") for cue in cues if "_" in cue]

    def has_word(self, word: str) -> bool:
        if word in self._whole:
            return True
        return word.startswith(self._starts) and any(
            word.startswith(start) and word[len(start) :].endswith(end) for start, end in self._ends
        )

    def has_phrase(self, joined: str) -> bool:
        return any(phrase in joined for phrase in self._phrases)


@cache
def _cue_groups() -> dict[str, _Group]:
    listing = Path(__file__).with_name("cues.txt").read_text(encoding="utf-8")
    return {name: _Group(listed.split()) for name, listed in re.findall(r"^\[(\w+)\]\n([^\[]*)", listing, re.M)}


@lru_cache(20_000)
def _groups_of(word: str) -> tuple[str, ...]:
    return tuple(name for name, group in _cue_groups().items() if group.has_word(word))


def _cues(text: str) -> list[str]:
    """The group of every cue in the text, once for each occurrence."""
    words = _WORD.findall(text.lower())
    joined = f"_{'_'.join(words)}_"
    found = [name for word in words for name in _groups_of(word)]
    return found + [name for name, group in _cue_groups().items() if group.has_phrase(joined)]


def has_subject_cue(text: str) -> bool:
    return any(group not in _STYLES for group in _cues(text))


def _cue_counts(text: str) -> list[float]:
    """How many cues of each group it has, and the same again if it speaks of oneself."""
    found = _cues(text)
    counts = [min(found.count(group), 2) * _CUE_WEIGHT for group in _cue_groups()]
    return [*counts, *(count * ("self" in found) for count in counts)]


def wording(text: str) -> Floats:
    """Its words and pairs of words, hashed. An embedding all but drops "my" and "not", which matter here."""
    words = [*_WORD.findall(text.lower()), *(["?"] if "?" in text else [])]
    slots = np.zeros(_WORDING_SLOTS, np.float32)
    for gram in (*words, *map(" ".join, pairwise(words))):
        slots[zlib.crc32(gram.encode(errors="replace")) % _WORDING_SLOTS] = 1
    return slots * np.float32(_WORDING_WEIGHT / max(slots.sum(), 1) ** 0.5)


@dataclass(frozen=True)
class Chart:
    """Places a text by its meaning and its cues. The directions in which the examples differ most count most."""

    centre: Floats
    axes: Floats

    def point(self, text: str, vector: Floats) -> Floats:
        return np.concatenate([unit((vector - self.centre) @ self.axes), _cue_counts(text)], dtype=np.float32)


class Landmarks:
    """The training examples that lie along the border between private and harmless, a byte to each coordinate."""

    def __init__(self, chart: Chart, points: Floats) -> None:
        self._chart = chart
        self._points = (np.round(points * _STEPS).clip(-127, 127) / _STEPS).astype(np.float32)
        self._squares = (self._points**2).sum(axis=1)

    @classmethod
    def load(cls, path: Path) -> "Landmarks":
        with np.load(path) as saved:
            return cls(Chart(saved["centre"], saved["axes"]), saved["points"] / np.float32(_STEPS))

    def save(self, path: Path) -> None:
        points = np.round(self._points * _STEPS).astype(np.int8)
        np.savez_compressed(path, centre=self._chart.centre, axes=self._chart.axes, points=points)

    def nearness(self, point: Floats) -> Floats:
        near: Floats = np.exp(-FALLOFF * (self._squares - 2 * self._points @ point + point @ point))
        return near

    def features(self, text: str, vector: Floats) -> Floats:
        return np.concatenate([self.nearness(self._chart.point(text, vector)), wording(text)])


@dataclass(frozen=True)
class Spotter:
    """A trained layer that reads each token in its context, since one telling word is faint in the mean of many."""

    weights: Floats
    biases: Floats

    @classmethod
    def load(cls, path: Path) -> "Spotter":
        with np.load(path) as saved:
            return cls(saved["weights"], saved["biases"])

    def save(self, path: Path) -> None:
        np.savez_compressed(path, weights=self.weights, biases=self.biases)

    def pooled(self, tokens: Floats) -> Floats:
        # A matrix product would start threads, which are slow on a busy machine.
        units = np.maximum(np.einsum("ti,iu->tu", tokens, self.weights) + self.biases, 0)
        return np.concatenate([units.max(axis=0), units.mean(axis=0)])
