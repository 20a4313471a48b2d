"""Turns a Llama-type safetensors model into a GGUF file."""

import json
import math
import re
import struct
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import gguf
import numpy as np

from nightdesk.errors import NightdeskError
from nightdesk.models.embedded.quantize import Floats, precision, quantize
from nightdesk.models.embedded.vocabulary import add_vocabulary
from nightdesk.notices import progress

STORED_AS = {"BF16": "<u2", "F16": "<f2", "F32": "<f4"}
ARCHITECTURES = {"llama": gguf.MODEL_ARCH.LLAMA, "smollm3": gguf.MODEL_ARCH.SMOLLM3}
# Below this many weights, four bits cost too much sense and save too little time.
FOUR_BITS_FROM = 1_000_000_000


@dataclass(frozen=True)
class Tensor:
    name: str
    file: Path
    stored_as: str
    shape: tuple[int, ...]
    offset: int

    def read(self) -> Floats:
        raw = np.memmap(self.file, STORED_AS[self.stored_as], "r", self.offset, self.shape)
        if self.stored_as == "BF16":
            return (raw.astype(np.uint32) << 16).view(np.float32)
        return raw.astype(np.float32)


def convert(folder: Path, target: Path) -> None:
    """Write `target` whole or not at all."""
    unfinished = target.with_suffix(".unfinished")
    try:
        _write(folder, unfinished)
        unfinished.replace(target)
    except (OSError, KeyError, ValueError, TypeError, struct.error) as error:
        cause = f"{error} is missing" if isinstance(error, KeyError) else error
        raise NightdeskError(
            f"Cannot convert the model in {folder}: {cause}. Name a GGUF file in the setting models.embedded instead."
        ) from error
    finally:
        unfinished.unlink(missing_ok=True)


def _write(folder: Path, target: Path) -> None:
    config = json.loads((folder / "config.json").read_bytes())
    if config["model_type"] not in ARCHITECTURES:
        raise ValueError(f"it is of type {config['model_type']}, not llama or smollm3")
    names = gguf.get_tensor_name_map(ARCHITECTURES[config["model_type"]], config["num_hidden_layers"])
    tensors = {
        name: tensor
        for tensor in _tensors(folder)
        if (name := names.get_name(tensor.name, try_suffixes=(".weight", ".bias")))
    }
    if not tensors:
        raise ValueError("it holds no .safetensors weights")
    large = sum(math.prod(tensor.shape) for tensor in tensors.values()) >= FOUR_BITS_FROM
    writer = gguf.GGUFWriter(target, config["model_type"], use_temp_file=True)
    _add_shape(writer, config)
    add_vocabulary(writer, folder, config["vocab_size"], config["model_type"])
    if (factors := _rope_factors(config)) is not None:
        writer.add_tensor("rope_freqs.weight", factors)
    with progress("Converting the model (once)", len(tensors)) as advance:
        for name, tensor in tensors.items():
            weights = _in_rotary_order(name, tensor.read(), config)
            kind = precision(name, weights, large)
            writer.add_tensor(name, quantize(weights, kind), raw_dtype=kind)
            advance(1)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


def _tensors(folder: Path) -> Iterator[Tensor]:
    for file in sorted(folder.glob("*.safetensors")):
        with file.open("rb") as stream:
            (length,) = struct.unpack("<Q", stream.read(8))
            if length > file.stat().st_size:
                raise ValueError(f"{file.name} is not a safetensors file")
            header = json.loads(stream.read(length))
        header.pop("__metadata__", None)
        for name, about in header.items():
            if about["dtype"] not in STORED_AS:
                raise ValueError(f"its weights are already quantised ({about['dtype']})")
            start = 8 + length + about["data_offsets"][0]
            yield Tensor(name, file, about["dtype"], tuple(about["shape"]), start)


def _head_size(config: dict[str, Any]) -> int:
    return int(config.get("head_dim") or config["hidden_size"] // config["num_attention_heads"])


def _rope(config: dict[str, Any]) -> dict[str, Any]:
    scaling = config.get("rope_parameters") or config.get("rope_scaling") or {}
    return {"rope_theta": config.get("rope_theta", 10000.0), **scaling}


def _add_shape(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_vocab_size(config["vocab_size"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config.get("num_key_value_heads", config["num_attention_heads"]))
    writer.add_key_length(_head_size(config))
    writer.add_value_length(_head_size(config))
    writer.add_rope_dimension_count(_head_size(config))
    writer.add_rope_freq_base(float(_rope(config)["rope_theta"]))
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _rope_factors(config: dict[str, Any]) -> Floats | None:
    """How much Llama 3 slows each rotary frequency: slow ones fully, fast ones not at all."""
    rope = _rope(config)
    kind = rope.get("rope_type", rope.get("type", "default"))
    if kind == "default":
        return None
    if kind != "llama3":
        raise ValueError(f"its position scaling ({kind}) is not supported")
    size = _head_size(config)
    wavelengths = 2 * np.pi * rope["rope_theta"] ** (np.arange(0, size, 2) / size)
    turns = rope["original_max_position_embeddings"] / wavelengths
    low, high = rope["low_freq_factor"], rope["high_freq_factor"]
    unchanged = np.clip((turns - low) / (high - low), 0, 1)
    return np.asarray(1 / (unchanged + (1 - unchanged) / rope["factor"]), np.float32)


def _in_rotary_order(name: str, weights: Floats, config: dict[str, Any]) -> Floats:
    """llama.cpp rotates neighbouring rows of a head; safetensors models rotate its two halves."""
    if not re.search(r"\.attn_[qk]\.", name):
        return weights
    halves = weights.reshape(-1, 2, _head_size(config) // 2, *weights.shape[1:])
    return halves.swapaxes(1, 2).reshape(weights.shape)
