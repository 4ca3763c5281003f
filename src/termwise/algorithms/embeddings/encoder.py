"""Documents as vectors of the transformer all-MiniLM-L6-v2, which needs the `encoder` extra."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from termwise.core.errors import InputError
from termwise.core.files import PathLike, load_arrays, save_arrays
from termwise.text.corpus import Texts

_MODEL = "Xenova/all-MiniLM-L6-v2"
_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_MOST_PIECES = 128
# Small batches stay in the processor's cache.
_PIECES_PER_BATCH = 512
_FORMAT = ("encoded", 1)


@dataclass(frozen=True, eq=False)
class Encoded:
    """One unit row per document, and the CPU time that all of them took."""

    rows: np.ndarray
    seconds: float


def encode(corpus: Texts) -> Encoded:
    """The model reads a document's tokens, joined by spaces, up to 128 word pieces."""
    tokenizer, model = _load()
    start = time.process_time()
    # Every token makes a piece or more, so later ones would be cut anyway.
    texts = (" ".join(words[:_MOST_PIECES]) for words in corpus)
    pieces = [tokenizer.encode(text).ids for text in texts]
    return Encoded(mean_states(pieces, model), time.process_time() - start)


def mean_states(pieces: list[list[int]], model: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
    """Each document's mean state, at unit length. A batch has one length, so nothing is padded."""
    lengths = np.array([len(ids) for ids in pieces])
    order, means = [], []
    for length in np.unique(lengths):
        rows, size = np.flatnonzero(lengths == length), max(1, _PIECES_PER_BATCH // length)
        order.append(rows)
        for batch in np.split(rows, range(size, len(rows), size)):
            means.append(model(np.array([pieces[row] for row in batch], np.int64)).mean(axis=1))
    states = np.concatenate(means)[np.argsort(np.concatenate(order))]
    return states / np.linalg.norm(states, axis=1, keepdims=True)


@cache
def _load() -> tuple[Any, Callable[[np.ndarray], np.ndarray]]:
    try:
        import onnxruntime
        from huggingface_hub import hf_hub_download
        from tokenizers import Tokenizer, Truncation
    except ImportError as error:
        raise InputError(f"minilm needs {error.name}: pip install 'termwise[encoder]'") from None
    try:
        vocabulary, weights = (
            hf_hub_download(_MODEL, name, revision=_REVISION)
            for name in ("tokenizer.json", "onnx/model.onnx")
        )
    except Exception as error:  # Their kinds vary with the client's version.
        raise InputError(f"{_MODEL}: cannot fetch the model: {error}") from None
    tokenizer = Tokenizer.from_file(vocabulary)
    tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=_MOST_PIECES)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])

    def model(ids: np.ndarray) -> np.ndarray:
        inputs = {"attention_mask": np.ones_like(ids), "token_type_ids": np.zeros_like(ids)}
        return session.run(["last_hidden_state"], {"input_ids": ids, **inputs})[0]

    return tokenizer.compile(), model


def save_encoded(path: PathLike, encoded: Encoded) -> None:
    header = {"model": _MODEL, "seconds": encoded.seconds}
    save_arrays(path, *_FORMAT, header, {"rows": encoded.rows})


def load_encoded(path: PathLike) -> Encoded:
    header, arrays = load_arrays(path, *_FORMAT)
    return Encoded(arrays["rows"], header["seconds"])
