"""Makes a compact ONNX model from the safetensors of a BERT encoder, once, and keeps it in the user's cache."""

import hashlib
import json
import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from nightdesk.embedding.hub import HubError, at_hand, fetch
from nightdesk.notices import warn

_VERSION = 1  # raise it when the same weights would give other vectors
_WEIGHTS = "model.safetensors"
_WORDS = "embeddings.word_embeddings.weight"
# Seven bits: with eight, sums overflow on processors that have only AVX2.
_MATRIX_STEPS, _WORD_STEPS = 63, 127
_OPENING = """
<ir_version: 9, opset_import: ["": 20, "com.microsoft": 1]>
encoder (int64[1, length] input_ids) => (float[1, length, width] tokens) {
    steps = Gather(words, input_ids)
    whole = Cast<to = 1>(steps)
    scales = Gather(word_scales, input_ids)
    meanings = Mul(whole, scales)
    first = Constant<value_ints = [0]>()
    last = Shape<start = 1>(input_ids)
    places = Slice(positions, first, last)
    placed = Add(meanings, places)
"""


def converted(name: str) -> Path:
    """The model's file. Once it is there, the download is not needed again."""
    digest = hashlib.blake2s(f"{_VERSION} {name}".encode(), digest_size=4).hexdigest()
    path = user_cache_path("nightdesk") / "encoders" / f"{Path(name).name}-{digest}.onnx"
    if path.is_file():
        return path
    if not at_hand(name, _WEIGHTS):
        warn(f"Downloading {name}. This happens once.")
    config, weights = fetch(name, "config.json"), fetch(name, _WEIGHTS)
    try:
        content = _model(json.loads(config.read_bytes()), weights)
    except Exception as error:  # the libraries raise bare exceptions
        raise HubError(f"The files of {name} in {weights.parent} are damaged. Delete or replace them.") from error
    partial = path.with_suffix(f".{os.getpid()}.part")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(content)
        return partial.replace(path)
    except OSError as error:
        if partial.exists():
            partial.unlink()
        raise HubError(f"Could not write {path}: {error.strerror}. Check the free space.") from error


def _model(config: dict[str, Any], weights: Path) -> bytes:
    from onnx import numpy_helper, parser
    from safetensors.numpy import load_file

    model = parser.parse_model("\n".join([_OPENING, *_layers(config), "}"]))
    for name, array in _constants(load_file(weights)):
        model.graph.initializer.append(numpy_helper.from_array(array, name))
    return bytes(model.SerializeToString())


def _layers(config: dict[str, Any]) -> Iterator[str]:
    """The graph in ONNX's text form. A result is named after the weights that made it."""

    def dense(name: str, source: str) -> str:
        return f"{name} = com.microsoft.DynamicQuantizeMatMul({source}, {name}_weight, {name}_scale, , {name}_bias)"

    def normalised(name: str, source: str) -> str:
        epsilon = f"{config['layer_norm_eps']:e}"
        return f"{name} = LayerNormalization<epsilon = {epsilon}>({source}, {name}_weight, {name}_bias)"

    yield normalised(state := "embeddings_LayerNorm", "placed")
    for number in range(config["num_hidden_layers"]):
        layer = f"encoder_layer_{number}"
        parts = [f"{layer}_attention_self_{part}" for part in ("query", "key", "value")]
        yield from (dense(part, state) for part in parts)
        heads = config["num_attention_heads"]
        yield f"{layer}_attended = com.microsoft.MultiHeadAttention<num_heads = {heads}>({', '.join(parts)})"
        yield dense(f"{layer}_attention_output_dense", f"{layer}_attended")
        yield f"{layer}_attention_sum = Add({state}, {layer}_attention_output_dense)"
        yield normalised(state := f"{layer}_attention_output_LayerNorm", f"{layer}_attention_sum")
        yield dense(f"{layer}_intermediate_dense", state)
        yield f"{layer}_active = Gelu({layer}_intermediate_dense)"
        yield dense(f"{layer}_output_dense", f"{layer}_active")
        yield f"{layer}_sum = Add({state}, {layer}_output_dense)"
        yield normalised(state := f"{layer}_output_LayerNorm", f"{layer}_sum")
    yield f"tokens = Identity({state})"


def _constants(weights: dict[str, NDArray[Any]]) -> Iterator[tuple[str, NDArray[Any]]]:
    steps, scales = _in_steps(weights[_WORDS], _WORD_STEPS)
    yield from (("words", steps), ("word_scales", scales))
    first_segment = weights["embeddings.token_type_embeddings.weight"][0]
    yield "positions", weights["embeddings.position_embeddings.weight"] + first_segment
    for key, array in weights.items():
        name = key.replace(".", "_")
        if key.startswith("encoder.") and array.ndim == 2:
            steps, scales = _in_steps(array, _MATRIX_STEPS)
            yield from ((name, steps.T), (f"{name.removesuffix('weight')}scale", scales[:, 0]))
        elif key.startswith(("encoder.", "embeddings.LayerNorm")):
            yield name, array


def _in_steps(rows: NDArray[Any], most: int) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Each row as small whole numbers, and the size of its step."""
    scales = (np.abs(rows).max(axis=1, keepdims=True).clip(1e-9) / most).astype(np.float32)
    return np.rint(rows / scales).astype(np.int8), scales
