"""Sentence vectors from an ONNX model."""

import threading
from contextvars import copy_context
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from nightdesk.embedding.hub import HubError, at_hand, fetch
from nightdesk.notices import warn

Vector = NDArray[np.float32]
DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2"
MULTILINGUAL_MODEL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
_MAX_TOKENS = 256
_PIECE_TOKENS = 128
_EXPORTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_loading = threading.Lock()


def unit(vector: Vector) -> Vector:
    return vector / np.float32(np.linalg.norm(vector) or 1)


def _model_file(name: str) -> Path:
    if name == MULTILINGUAL_MODEL:
        from nightdesk.embedding.conversion import converted

        return converted(name)
    if found := next(filter(None, (at_hand(name, export) for export in _EXPORTS)), None):
        return found
    try:
        return fetch(name, _EXPORTS[0])
    except HubError:
        # Other weights for the default model would not match the classifiers that were trained on it.
        if name == DEFAULT_MODEL:
            raise
    try:
        return fetch(name, _EXPORTS[1])
    except HubError as error:
        raise HubError(f"{name} needs an ONNX export, such as {_EXPORTS[1]}, and none could be had. {error}") from None


class Encoder:
    def __init__(self, name: str) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        self.name = name
        vocabulary, model = fetch(name, "tokenizer.json"), _model_file(name)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 4
        try:
            self._tokenizer = Tokenizer.from_file(str(vocabulary))
            self._session = onnxruntime.InferenceSession(str(model), options, providers=["CPUExecutionProvider"])
        except Exception as error:  # both libraries raise bare exceptions
            raise HubError(
                f"The files of {name} are damaged: {model}, or those in {vocabulary.parent}. Delete or replace them."
            ) from error
        self._tokenizer.no_padding()
        self._tokenizer.no_truncation()
        self._inputs = [spec.name for spec in self._session.get_inputs()]
        # Labelling, tone and recall all ask for the same message.
        self.tokens = lru_cache(32)(self._tokens)

    def _tokens(self, text: str) -> tuple[Vector, list[tuple[int, int]]]:
        """Each token's vector and its span. One text a call: a quantised model's vectors depend on their batch."""
        encoded = self._tokenizer.encode(text[: _MAX_TOKENS * 16].encode(errors="replace").decode())
        ids, spans = encoded.ids, encoded.offsets
        if len(ids) > _MAX_TOKENS:
            ids, spans = [*ids[: _MAX_TOKENS - 1], ids[-1]], [*spans[: _MAX_TOKENS - 1], spans[-1]]
        tokens = np.array([ids], np.int64)
        feed = {"input_ids": tokens, "attention_mask": np.ones_like(tokens), "token_type_ids": np.zeros_like(tokens)}
        return self._session.run(None, {name: feed[name] for name in self._inputs})[0][0], spans

    def embed(self, text: str) -> Vector:
        return unit(self.tokens(text)[0].mean(axis=0))

    def in_other_language(self, head: str, text: str) -> dict[str, float] | None:
        """That head's log odds, if the text is in one of the owner's other languages. Else an English head reads it."""
        return None

    def other_language(self, text: str) -> str | None:
        """The code of that language."""
        return None

    def knows(self, word: str) -> bool:
        """Whether the word, in lower case, is a single token. For the default model, common English words are."""
        return self._tokenizer.token_to_id(word.lower()) is not None

    def pieces(self, text: str) -> list[str]:
        """The whole text, in overlapping pieces that each fit the model."""
        offsets = self._tokenizer.encode(text, add_special_tokens=False).offsets
        if len(offsets) <= _PIECE_TOKENS:
            return [text]
        starts = range(0, len(offsets) - _PIECE_TOKENS // 4, _PIECE_TOKENS * 3 // 4)
        return [text[offsets[at][0] : offsets[min(at + _PIECE_TOKENS, len(offsets)) - 1][1]] for at in starts]


@cache
def _load(name: str) -> Encoder | None:
    try:
        return Encoder(name)
    except HubError as error:
        unjudged = {DEFAULT_MODEL: "all text", MULTILINGUAL_MODEL: "all but English text"}.get(name)
        also = f" and {unjudged} counts as private" if unjudged else ""
        warn(f"{str(error).rstrip('.')}. Until it can be had, search is by keyword only{also}.")
        return None


def encoder(name: str = DEFAULT_MODEL) -> Encoder | None:
    """None, with one warning, if the model cannot be had."""
    with _loading:
        return _load(name)


def load_meanwhile() -> None:
    """Starts loading the default model on another core, while the caller goes on importing. It downloads nothing."""
    if not _load.cache_info().currsize and at_hand(DEFAULT_MODEL, _EXPORTS[0]):
        # Two threads that import the same package can each see half of it.
        import onnxruntime  # noqa: F401
        import tokenizers  # noqa: F401

        threading.Thread(target=copy_context().run, args=(encoder,)).start()
