"""Copies a model's byte-level tokenizer and chat template into a GGUF file."""

import json
from pathlib import Path
from typing import Any

import gguf


def add_vocabulary(writer: gguf.GGUFWriter, folder: Path, size: int, architecture: str) -> None:
    tokenizer = json.loads((folder / "tokenizer.json").read_bytes())
    tokens = [f"[PAD{number}]" for number in range(size)]
    kinds = [gguf.TokenType.UNUSED] * size
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(_word_splitter(tokenizer, architecture))
    for text, number in tokenizer["model"]["vocab"].items():
        tokens[number], kinds[number] = text, gguf.TokenType.NORMAL
    for added in tokenizer.get("added_tokens", []):
        tokens[added["id"]] = added["content"]
        special = added["special"]
        kinds[added["id"]] = gguf.TokenType.CONTROL if special else gguf.TokenType.USER_DEFINED
    writer.add_token_list(tokens)
    writer.add_token_types(kinds)
    gguf.SpecialVocab(folder, load_merges=True, n_vocab=size).add_to_gguf(writer, quiet=True)


def _word_splitter(tokenizer: dict[str, Any], architecture: str) -> str:
    """llama.cpp's name for the way that this tokenizer cuts text into words."""
    splitter = tokenizer.get("pre_tokenizer") or {}
    steps = [step.get("type") for step in splitter.get("pretokenizers", [splitter])]
    if "ByteLevel" not in steps:
        raise ValueError("its tokenizer is not byte-level BPE")
    if architecture == "smollm3":
        return "smaug-bpe"  # Llama 3's, without a token that opens the text
    if "Digits" in steps:
        return "smollm"
    return "llama-bpe" if "Split" in steps else "gpt-2"
