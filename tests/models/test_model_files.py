"""Getting the embedded model's file: from a hub of the test's own, or from the owner's folder."""

import hashlib
import json
import struct

import gguf
import numpy as np
import pytest
from huggingface_hub import constants

from nightdesk.models.embedded import files
from nightdesk.models.embedded.quantize import precision, quantize

CONTENT = b"GGUF" + bytes(range(256)) * 400
CONFIG = {
    "model_type": "llama",
    "vocab_size": 4,
    "max_position_embeddings": 64,
    "hidden_size": 32,
    "num_hidden_layers": 1,
    "intermediate_size": 32,
    "num_attention_heads": 4,
    "rms_norm_eps": 1e-5,
}
TOKENIZER = {"pre_tokenizer": {"type": "ByteLevel"}, "model": {"vocab": {"a": 0, "b": 1, "ab": 2}, "merges": ["a b"]}}


def safetensors(name, weights):
    about = {"dtype": "F32", "shape": weights.shape, "data_offsets": [0, weights.nbytes]}
    header = json.dumps({name: about}).encode()
    return struct.pack("<Q", len(header)) + header + weights.tobytes()


def llama(**config):
    """A model in two shards, in which each row of the query weights holds its own number."""
    rows = np.repeat(np.arange(32, dtype="<f4")[:, None], 32, axis=1)
    return {
        "config.json": json.dumps(CONFIG | config).encode(),
        "tokenizer.json": json.dumps(TOKENIZER).encode(),
        "tokenizer_config.json": b"{}",
        "model.safetensors.index.json": b'{"weight_map": {"q": "1.safetensors", "n": "2.safetensors"}}',
        "1.safetensors": safetensors("model.layers.0.self_attn.q_proj.weight", rows),
        "2.safetensors": safetensors("model.norm.weight", np.ones(32, "<f4")),
    }


@pytest.fixture
def hub(serve, tmp_path, monkeypatch):
    def answer(request):
        if (content := hub.files.get(request.path[1:].replace("/resolve/main", ""))) is None:
            return 403, {}, ""
        start = int(request.headers.get("Range", "bytes=0-")[6:-1])
        headers = {"ETag": hashlib.sha256(content).hexdigest(), "Content-Length": len(content) - start}
        return 206 if start else 200, headers, hub.damage(content[start:])

    hub = serve({"*": answer})
    hub.files, hub.damage = {}, lambda content: content
    monkeypatch.setattr(constants, "ENDPOINT", hub.url)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", hub.url + "/{repo_id}/resolve/{revision}/{filename}")
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr(files, "cache_folder", lambda: tmp_path / "cache")
    monkeypatch.setenv("HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("NIGHTDESK_LOCAL", "embedded")
    return hub


def test_a_broken_download_is_resumed(run, hub, home):
    hub.files[files.DEFAULT], hub.damage = CONTENT, lambda content: content[:60_000]
    broken = run("models", "--fetch")
    assert broken.code == 1
    assert "2.5 GB" in broken.err
    assert "resumes" in broken.err
    assert run("models", "--fetch").code == 0
    assert hub.seen[-1].headers["Range"] == "bytes=60000-"
    assert files.ready(files.DEFAULT, home).read_bytes() == CONTENT


def test_a_damaged_download_is_not_kept(run, hub, home):
    hub.files[files.DEFAULT], hub.damage = CONTENT, lambda content: content[::-1]
    assert "damaged" in run("models", "--fetch").err
    hub.damage = lambda content: content
    assert run("models", "--fetch").code == 0
    assert files.ready(files.DEFAULT, home).read_bytes() == CONTENT


def test_a_refused_default_gives_way_and_is_asked_for_again_only_on_request(run, hub, home):
    hub.files = {f"{files.FALLBACK}/{name}": content for name, content in llama(model_type="smollm3").items()}
    assert "the smaller SmolLM3-3B is used" in run("models", "--fetch").err
    hub.seen.clear()
    assert files.obtain("auto", home).name == "SmolLM3-3B.gguf"
    assert "The hub refused" in run("models").out
    assert hub.seen == []

    hub.files[files.DEFAULT] = CONTENT
    assert "Local model: Qwen3" in run("models", "--fetch").out


def test_the_former_fallback_is_kept_until_a_better_one_is_fetched(run, hub, home):
    hub.files = {f"{files.FORMER_FALLBACK}/{name}": content for name, content in llama().items()}
    former = files.obtain(files.FORMER_FALLBACK, home)
    files.refusal_note().touch()
    hub.seen.clear()
    assert (files.obtain("auto", home), hub.seen) == (former, [])
    assert "it gets SmolLM3-3B" in run("models").out

    hub.files = {f"{files.FALLBACK}/{name}": content for name, content in llama(model_type="smollm3").items()}
    assert "Local model: SmolLM3-3B" in run("models", "--fetch").out


def test_a_large_model_is_packed_more_truly_than_by_rounding():
    weights = np.random.default_rng(0).normal(size=(300, 512)).astype(np.float32)

    def error(kind):
        return np.abs(gguf.dequantize(quantize(weights, kind), kind) - weights).mean()

    vocabulary, layer = (precision(name, weights, large=True) for name in ("token_embd.weight", "blk.0.ffn_up.weight"))
    assert error(vocabulary) < error(layer) < error(gguf.GGMLQuantizationType.Q4_0)


def test_a_model_that_the_owner_named_is_never_swapped(run, hub, monkeypatch):
    monkeypatch.setenv("NIGHTDESK_EMBEDDED", "someone/model/file.gguf")
    result = run("models", "--fetch")
    assert result.code == 1
    assert "does not give out file.gguf" in result.err
    assert len(hub.seen) == 1


@pytest.fixture
def folder(hub, tmp_path, monkeypatch):
    def folder(contents):
        (tmp_path / "weights").mkdir()
        for name, content in contents.items():
            (tmp_path / "weights" / name).write_bytes(content)
        monkeypatch.setenv("NIGHTDESK_EMBEDDED", str(tmp_path / "weights"))
        return str(tmp_path / "weights")

    return folder


def test_a_folder_is_converted_with_rotary_rows_interleaved_and_scaled(run, folder, home):
    scaling = {"factor": 8, "low_freq_factor": 1, "high_freq_factor": 4, "original_max_position_embeddings": 64}
    path = folder(llama(rope_scaling=scaling | {"rope_type": "llama3"}))
    assert run("models", "--fetch").code == 0
    tensors = {t.name: gguf.dequantize(t.data, t.tensor_type) for t in gguf.GGUFReader(files.ready(path, home)).tensors}
    assert tensors["blk.0.attn_q.weight"][:10, 0].round().tolist() == [0, 4, 1, 5, 2, 6, 3, 7, 8, 12]
    assert tensors["rope_freqs.weight"][[0, -1]].tolist() == [1, 8]


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (llama(model_type="mamba"), "not llama"),
        (llama(rope_scaling={"type": "yarn"}), "yarn"),
        (llama() | {"1.safetensors": b"version https://git-lfs"}, "1.safetensors is not a safetensors file"),
        (llama() | {"1.safetensors": llama()["1.safetensors"][:-8]}, "Cannot convert"),
        (llama() | {"tokenizer.json": b'{"model": {}}'}, "byte-level"),
        ({}, "config.json"),
    ],
    ids=["type", "scaling", "pointer", "cut", "tokenizer", "empty"],
)
def test_a_folder_that_cannot_be_converted_is_explained(run, folder, home, contents, cause):
    path = folder(contents)
    result = run("models", "--fetch")
    assert result.code == 1
    assert cause in result.err
    assert files.ready(path, home) is None


@pytest.mark.parametrize(("path", "cause"), [("models/gone.gguf", "there is no"), ("SOUL.md", "not a GGUF")])
def test_a_wrong_path_is_explained(run, hub, monkeypatch, path, cause):
    monkeypatch.setenv("NIGHTDESK_EMBEDDED", path)
    result = run("models")
    assert (result.code, hub.seen) == (1, [])
    assert cause in result.out
