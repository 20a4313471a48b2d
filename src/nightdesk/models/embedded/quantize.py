"""Packs weights into few bits."""

import ctypes
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache

import gguf
import numpy as np
from gguf import GGMLQuantizationType as Kind
from numpy.typing import NDArray

Floats = NDArray[np.float32]

BLOCK = 32
K_BLOCK = 256
ROWS_A_TASK = 128


def precision(name: str, weights: Floats, large: bool) -> Kind:
    """The K kinds fit each block's scale, where Q4_0 only rounds. The vocabulary and the values suffer most."""
    if weights.ndim == 1 or weights.shape[-1] % BLOCK:
        return Kind.F32
    if not large:
        return Kind.Q8_0
    if weights.shape[-1] % K_BLOCK or not _engine_quantizer():
        return Kind.Q4_0 if name.startswith("blk.") else Kind.Q8_0
    return Kind.Q4_K if name.startswith("blk.") and ".attn_v." not in name else Kind.Q6_K


def quantize(weights: Floats, kind: Kind) -> NDArray[np.generic]:
    if kind not in (Kind.Q4_K, Kind.Q6_K) or not (pack := _engine_quantizer()):
        return np.asarray(gguf.quantize(weights, kind))
    rows = np.ascontiguousarray(weights, np.float32)
    packed = np.empty(gguf.quant_shape_to_byte_shape(rows.shape, kind), np.uint8)
    count, width = rows.shape

    def pack_from(row: int) -> None:
        pack(kind, rows.ctypes.data, packed.ctypes.data, row * width, min(ROWS_A_TASK, count - row), width, None)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(pack_from, range(0, count, ROWS_A_TASK)))
    return packed


@cache
def _engine_quantizer() -> Callable[..., int] | None:
    """llama.cpp's own, if this build of it exports it: the gguf package cannot write the K kinds."""
    from xllamacpp import xllamacpp

    try:
        pack = ctypes.CDLL(xllamacpp.__file__).ggml_quantize_chunk
    except (OSError, AttributeError):
        return None
    pointer, count = ctypes.c_void_p, ctypes.c_int64
    pack.argtypes, pack.restype = [ctypes.c_int, pointer, pointer, count, count, count, pointer], ctypes.c_size_t
    return pack
