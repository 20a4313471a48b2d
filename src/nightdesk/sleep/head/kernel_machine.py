"""A kernel machine: each example votes for its labels, the more strongly the more it resembles the statement."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nightdesk.embedding.encoder import Vector

_STEPS = 127


def likeness(meaning: Vector, wording: Vector) -> Vector:
    """From the two cosines; 1 for the very same text."""
    return np.exp(1.8 * (meaning - 1) + 0.6 * (wording - 1))


@dataclass(frozen=True)
class KernelMachine:
    labels: NDArray[np.str_]
    votes: Vector  # examples x labels
    biases: Vector
    axes: Vector  # meanings are stored along their main axes, which keeps the file small
    meanings: Vector  # and in whole steps
    # The examples' wordings, as a sparse matrix by rows.
    starts: NDArray[np.int32]
    buckets: NDArray[np.uint16]
    weights: Vector

    @classmethod
    def load(cls, path: Path) -> "KernelMachine":
        with np.load(path) as saved:
            parts = {name: _as(np.float32, saved[name]) for name in saved.files}
        return cls(**parts | {"meanings": parts["meanings"] / np.float32(_STEPS)})

    def save(self, path: Path) -> None:
        parts = {part.name: _as(np.float16, getattr(self, part.name)) for part in fields(self)}
        parts["meanings"] = np.round(self.meanings * _STEPS).astype(np.int8)
        np.savez_compressed(path, allow_pickle=False, **parts)

    def margins(self, meaning: Vector, wording: Vector) -> dict[str, float]:
        """Above 0, the label applies; from 1, clearly so."""
        alike = likeness(
            self.meanings @ (self.axes @ meaning), np.add.reduceat(wording[self.buckets] * self.weights, self.starts)
        )
        return dict(zip(self.labels.tolist(), (alike @ self.votes + self.biases).tolist(), strict=True))


def _as(precision: type[np.floating[Any]], array: NDArray[Any]) -> Any:
    return array.astype(precision) if array.dtype.kind == "f" else array
