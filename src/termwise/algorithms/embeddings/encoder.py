"""Texts as vectors of a sentence encoder. It needs the `encoder` extra."""

import json
import posixpath
import re
import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from termwise.algorithms.embeddings.encoder_files import external_weights, in_folder, on_hub
from termwise.algorithms.embeddings.encoder_steps import WHOLE_MODEL, Steps, read_steps
from termwise.algorithms.embeddings.encoder_torch import SAFE_WEIGHTS, TorchSession, model_files
from termwise.core.errors import InputError
from termwise.core.files import PathLike, file_sha256, load_arrays, save_arrays

MINILM = "minilm"
PACKAGES = ("huggingface_hub", "onnxruntime", "tokenizers")
MOST_PIECES = 256

_MINILM = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
# Passages are many and long, and these weights read them 1.6 times as fast.
_MINILM_IN_8_BITS = "onnx/model_quantized.onnx"
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_WEIGHTS, _TOKENIZER = ("onnx/model.onnx", "model.onnx"), "tokenizer.json"
# Small batches stay in the processor's cache.
_PIECES_PER_BATCH = 512
# No word piece is longer, so what follows would be cut anyway.
_CHARACTERS_PER_PIECE = 20
_FORMAT = ("encoded", 1)

Encode = Callable[[Sequence[str]], np.ndarray]  # from raw texts to a row for each


def is_encoder(name: Any) -> bool:
    """Else it can only be word vectors. A file or folder comes before a name."""
    if not isinstance(name, str | Path):
        return False
    path = Path(name).expanduser()
    if path.exists():
        return (path / _TOKENIZER).is_file()
    is_mistyped_file = path.parent.is_dir() or path.suffix[1:].isalpha()
    return name == MINILM or (bool(_HUB_NAME.fullmatch(str(name))) and not is_mistyped_file)


@dataclass(frozen=True, eq=False)
class Encoder:
    name: str
    files: tuple[Path, ...]
    tokenizer: Any
    session: Any
    steps: Steps
    pieces_per_batch: int

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """A unit row for each text. A batch has one length, so nothing is padded."""
        most = _CHARACTERS_PER_PIECE * self.tokenizer.most_pieces
        # JSON can hold half of a surrogate pair, which the tokenizer refuses.
        readable = (text[:most].encode(errors="ignore").decode() for text in texts)
        pieces = [self.tokenizer(self.steps.before(text)) for text in readable]
        lengths = np.array([len(ids) for ids in pieces])
        order, states = [], []
        with tqdm(total=lengths.sum(), desc="encoding", delay=2, leave=False, disable=None) as bar:
            for length in np.unique(lengths):
                rows = np.flatnonzero(lengths == length)
                size = max(1, self.pieces_per_batch // length)
                order.append(rows)
                for batch in np.split(rows, range(size, len(rows), size)):
                    states.append(self._pooled(np.array([pieces[row] for row in batch], np.int64)))
                    bar.update(len(batch) * length)
        vectors = np.concatenate(states)[np.argsort(np.concatenate(order))]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)

    @cached_property
    def checksum(self) -> str:
        """A short hash of everything that a text's vector depends on."""
        settings = self.steps, self.tokenizer.most_pieces, self.pieces_per_batch
        return sha256(str([*map(file_sha256, self.files), *settings]).encode()).hexdigest()[:16]

    def _pooled(self, ids: np.ndarray) -> np.ndarray:
        offered = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        try:
            inputs = {wanted.name: offered[wanted.name] for wanted in self.session.get_inputs()}
            (states,) = self.session.run([_output(self.session)], inputs)
        except Exception as error:  # onnxruntime's share no other base.
            raise InputError(f"{self.name}: does not run as a sentence encoder: {error}") from None
        return self.steps.after(states.astype(np.float32))


def _output(session: Any) -> str:
    """Return the name of the graph's output for whole texts, or else of its first."""
    names = [str(output.name) for output in session.get_outputs()]
    return WHOLE_MODEL if WHOLE_MODEL in names else names[0]


class _Pieces:
    def __init__(self, path: Path, most_pieces: int) -> None:
        from tokenizers import Tokenizer

        # transformers needs tokenizers 0.23, which shares with 1.0 the file, but not the setters.
        cut: dict[str, int | str] = {"max_length": most_pieces, "stride": 0}
        cut |= {"strategy": "LongestFirst", "direction": "Right"}
        config = json.loads(path.read_bytes()) | {"padding": None, "truncation": cut}
        tokenizer = Tokenizer.from_str(json.dumps(config))
        self.compiled: Any = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        self.most_pieces = most_pieces

    def __call__(self, text: str) -> list[int]:
        return list(self.compiled.encode(text).ids) or [0]


def load_encoder(
    name: str | Path, threads: int = 1, most_pieces: int = MOST_PIECES, for_search: bool = False
) -> Encoder:
    """Return `minilm`, or the encoder of a hub name or a folder. No Python of its own is run.

    `for_search`, it reads each text alone: 8-bit weights make a vector depend on its batch.
    """
    # A folder's files may change while we run, as when a notebook trains the encoder further.
    files = [path.resolve() for path in Path(name).expanduser().rglob("*") if path.is_file()]
    versions = frozenset((path, path.stat().st_size, path.stat().st_ctime_ns) for path in files)
    try:
        return _loaded(str(name), threads, most_pieces, for_search, versions)
    except ImportError as error:
        raise InputError(f"{name} needs {error.name}: pip install 'termwise[encoder]'") from None
    except InputError:
        raise
    except Exception as error:  # Their kinds vary with the three libraries' versions.
        raise InputError(f"{name}: cannot load the encoder: {error}") from None


@lru_cache(maxsize=4)
def _loaded(
    name: str, threads: int, most_pieces: int, for_search: bool, versions: Hashable
) -> Encoder:
    """Return the encoder. `versions` only keys the cache."""
    import onnxruntime

    folder = Path(name).expanduser()
    is_minilm = name == MINILM and not folder.exists()
    model, revision = _MINILM if is_minilm else (name, None)
    find = in_folder(folder) if folder.exists() else on_hub(model, revision)
    places = [_MINILM_IN_8_BITS] if is_minilm and for_search else _WEIGHTS
    place, graph = next(((place, path) for place in places if (path := find(place))), ("", None))
    if not (graph or find(SAFE_WEIGHTS)) or not (vocabulary := find(_TOKENIZER)):
        raise InputError(
            f"{name}: no encoder was found. It takes a folder, or a model on the Hugging Face "
            f"hub, with {_TOKENIZER} and {', '.join(_WEIGHTS)} or {SAFE_WEIGHTS}."
        )
    others: Sequence[Path | None]
    if graph:
        beside = [] if is_minilm else external_weights(graph)
        others = [find(posixpath.join(posixpath.dirname(place), file)) for file in beside]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
        session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    else:
        graph, *others = model_files(name, find)
        session = TorchSession(name, graph.parent, threads)
    steps = Steps() if is_minilm else read_steps(name, find, _output(session) == WHOLE_MODEL)
    tokenizer = _Pieces(vocabulary, min(most_pieces, steps.most_pieces or most_pieces))
    files = graph, vocabulary, *filter(None, others)
    return Encoder(name, files, tokenizer, session, steps, 1 if for_search else _PIECES_PER_BATCH)


def remembering(encoder: str | Path, threads: int = 1) -> Encode:
    """Encodes each text once, however many fits ask for it."""
    known: dict[str, np.ndarray] = {}

    def rows(texts: Sequence[str]) -> np.ndarray:
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(new, load_encoder(encoder, threads).encode(new), strict=True))
        return np.array([known[text] for text in texts])

    return rows


def passage_reader(name: PathLike, threads: int = 1) -> Encode:
    """Return the function that gives a search its vectors of passages, through the user's cache."""
    from termwise.algorithms.embeddings.encoder_cache import cached_vectors

    def rows(texts: Sequence[str]) -> np.ndarray:
        encoder = load_encoder(str(name), threads, for_search=True)
        return cached_vectors(encoder, texts, "passages").astype(np.float32)

    return rows


@dataclass(frozen=True, eq=False)
class Encoded:
    """One unit row per document, and the CPU time that all of them took."""

    rows: np.ndarray
    seconds: float

    def looking_up(self, documents: Sequence[str]) -> Encode:
        """Return the function that gives the rows of some of the `documents` that were encoded."""
        row_of = {text: row for row, text in enumerate(documents)}
        return lambda texts: self.rows[[row_of[text] for text in texts]]


def save_encoded(path: PathLike, texts: Sequence[str], encode: Encode) -> None:
    start, rows = time.process_time(), encode(texts)
    header = {"model": _MINILM[0], "seconds": time.process_time() - start}
    save_arrays(path, *_FORMAT, header, {"rows": rows})


def load_encoded(path: PathLike) -> Encoded:
    header, arrays = load_arrays(path, *_FORMAT)
    return Encoded(arrays["rows"], header["seconds"])
