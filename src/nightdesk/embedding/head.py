"""A small trained classifier on top of a vector: one layer, or several with ReLU between."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True)
class Head:
    labels: Sequence[str]
    layers: Sequence[tuple[NDArray[Any], NDArray[Any]]]  # weights (inputs x outputs) and biases

    @classmethod
    def load(cls, path: Path) -> "Head":
        with np.load(path) as saved:
            layers = [(saved[f"weights{n}"], saved[f"biases{n}"]) for n in range(len(saved.files) // 2)]
            return cls([str(label) for label in saved["labels"]], layers)

    def save(self, path: Path) -> None:
        arrays: dict[str, Any] = {"labels": np.array(self.labels)}
        for n, (weights, biases) in enumerate(self.layers):
            arrays |= {f"weights{n}": np.float32(weights), f"biases{n}": np.asarray(biases, np.float32)}
        np.savez_compressed(path, **arrays)

    def scores(self, features: NDArray[Any]) -> dict[str, float]:
        """Each label's own probability."""
        return dict(zip(self.labels, (1 / (1 + np.exp(-self._outputs(features)))).tolist(), strict=True))

    def log_odds(self, features: NDArray[Any]) -> dict[str, float]:
        return dict(zip(self.labels, self._outputs(features).tolist(), strict=True))

    def _outputs(self, features: NDArray[Any]) -> NDArray[Any]:
        for n, (weights, biases) in enumerate(self.layers):
            features = (np.maximum(features, 0) if n else features) @ weights + biases
        return np.asarray(np.clip(features, -30, 30))
