"""Texts as vectors of a sentence encoder. It needs the `encoder` extra.

An encoder cuts a text into pieces, which are words or parts of words. A transformer turns those
into a vector each, and they are pooled into one for the text.
"""

import json
import posixpath
import re
import time
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from tqdm import tqdm

from termwise.algorithms.embeddings.encoder_files import Find, external_weights, in_folder, on_hub
from termwise.algorithms.embeddings.encoder_steps import WHOLE_MODEL, Steps, read_steps
from termwise.algorithms.embeddings.encoder_torch import SAFE_WEIGHTS, TorchSession, model_files
from termwise.core.errors import InputError
from termwise.core.files import PathLike, file_sha256, load_arrays, save_arrays

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

# What runs the transformer.
_Session: TypeAlias = "InferenceSession | TorchSession"

MINILM = "minilm"
PACKAGES = ("huggingface_hub", "onnxruntime", "tokenizers")
MOST_PIECES = 256  # the rest of a longer text is not read

_MINILM_ON_HUB = "Xenova/all-MiniLM-L6-v2"
_MINILM_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
# Passages are many and long, and these weights read them 1.6 times as fast.
_MINILM_IN_8_BITS = "onnx/model_quantized.onnx"
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_WEIGHTS = ("onnx/model.onnx", "model.onnx")
_TOKENIZER = "tokenizer.json"
# Small batches stay in the processor's cache.
_PIECES_PER_BATCH = 512
# No word piece is longer, so what follows would be cut anyway.
_CHARACTERS_PER_PIECE = 20
_FORMAT = ("encoded", 1)

Encode = Callable[[Sequence[str]], np.ndarray]  # from raw texts to a row for each


def is_encoder(name: object) -> bool:
    """Return whether `name` stands for a sentence encoder, and not for word vectors.

    A file or folder that exists comes before `minilm` and the names of the Hugging Face hub.
    """
    if not isinstance(name, str | Path):
        return False
    path = Path(name).expanduser()
    if path.exists():
        return (path / _TOKENIZER).is_file()
    is_mistyped_file = path.parent.is_dir() or path.suffix[1:].isalpha()
    return name == MINILM or (bool(_HUB_NAME.fullmatch(str(name))) and not is_mistyped_file)


@dataclass(frozen=True, eq=False)
class Encoder:
    """A sentence encoder, loaded and ready to turn texts into vectors."""

    name: str
    files: tuple[Path, ...]  # its weights and its vocabulary
    tokenizer: "_PieceTokenizer"
    session: _Session
    steps: Steps
    pieces_per_batch: int

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """Return texts × dimensions float32 vectors of length 1.

        Texts are batched by their number of pieces, so nothing is padded.
        """
        most_characters = _CHARACTERS_PER_PIECE * self.tokenizer.most_pieces
        # JSON can hold half of a surrogate pair, which the tokenizer refuses.
        readable = (text[:most_characters].encode(errors="ignore").decode() for text in texts)
        pieces = [self.tokenizer(self.steps.before(text)) for text in readable]
        lengths = np.array([len(ids) for ids in pieces])
        rows_by_length, vectors_by_batch = [], []
        with tqdm(total=lengths.sum(), desc="encoding", delay=2, leave=False, disable=None) as bar:
            for length in np.unique(lengths):
                rows = np.flatnonzero(lengths == length)
                rows_by_length.append(rows)
                batch_size = max(1, self.pieces_per_batch // length)
                for batch in np.split(rows, range(batch_size, len(rows), batch_size)):
                    ids = np.array([pieces[row] for row in batch], np.int64)
                    vectors_by_batch.append(self._encode_batch(ids))
                    bar.update(len(batch) * length)
        text_order = np.argsort(np.concatenate(rows_by_length))
        vectors = np.concatenate(vectors_by_batch)[text_order]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True).clip(1e-12)

    @cached_property
    def checksum(self) -> str:
        """Return a short hash of everything that a text's vector depends on."""
        settings = self.steps, self.tokenizer.most_pieces, self.pieces_per_batch
        return sha256(str([*map(file_sha256, self.files), *settings]).encode()).hexdigest()[:16]

    def _encode_batch(self, ids: np.ndarray) -> np.ndarray:
        """Return texts × dimensions vectors, not yet of length 1, for texts × pieces `ids`."""
        offered = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        try:
            inputs = {wanted.name: offered[wanted.name] for wanted in self.session.get_inputs()}
            (states,) = self.session.run([_output_name(self.session)], inputs)
        except Exception as error:  # onnxruntime's errors share no other base.
            raise InputError(f"{self.name}: does not run as a sentence encoder: {error}") from None
        return self.steps.after(states.astype(np.float32))


def _output_name(session: _Session) -> str:
    """Return the name of the graph's output for whole texts, or else of its first."""
    names = [str(output.name) for output in session.get_outputs()]
    return WHOLE_MODEL if WHOLE_MODEL in names else names[0]


class _PieceTokenizer:
    """An encoder's tokenizer, set to stop after `most_pieces` pieces and never to pad."""

    def __init__(self, path: Path, most_pieces: int) -> None:
        from tokenizers import Tokenizer

        # transformers needs tokenizers 0.23, which shares with 1.0 the file, but not the setters.
        truncation = {
            "max_length": most_pieces,
            "stride": 0,
            "strategy": "LongestFirst",
            "direction": "Right",
        }
        config = json.loads(path.read_bytes()) | {"padding": None, "truncation": truncation}
        tokenizer = Tokenizer.from_str(json.dumps(config))
        # Its type depends on that version too.
        self.compiled: Any = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        self.most_pieces = most_pieces

    def __call__(self, text: str) -> list[int]:
        """Return the ids of the text's pieces. A transformer needs at least one."""
        return list(self.compiled.encode(text).ids) or [0]


def load_encoder(
    name: str | Path, threads: int = 1, most_pieces: int = MOST_PIECES, for_search: bool = False
) -> Encoder:
    """Return `minilm`, or the encoder of a hub name or a folder. No Python of its own is run.

    With `for_search`, `minilm` gets its faster 8-bit weights, and any encoder reads each text
    alone, since 8-bit weights make a vector depend on its batch.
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
    """Return the encoder, run by onnxruntime if it has an ONNX file and else by PyTorch.

    `versions` only keys the cache.
    """
    import onnxruntime

    folder = Path(name).expanduser()
    is_minilm = name == MINILM and not folder.exists()
    if folder.exists():
        find = in_folder(folder)
    elif is_minilm:
        find = on_hub(_MINILM_ON_HUB, _MINILM_REVISION)
    else:
        find = on_hub(name, None)
    graph_names = [_MINILM_IN_8_BITS] if is_minilm and for_search else _WEIGHTS
    graph_name, graph = _first_present(graph_names, find)
    has_weights = graph or find(SAFE_WEIGHTS)
    vocabulary = find(_TOKENIZER) if has_weights else None
    if not vocabulary:
        raise InputError(
            f"{name}: no encoder was found. It takes a folder, or a model on the Hugging Face "
            f"hub, with {_TOKENIZER} and {', '.join(_WEIGHTS)} or {SAFE_WEIGHTS}."
        )
    further_files: Sequence[Path | None]
    if graph:
        weights = graph
        external_names = [] if is_minilm else external_weights(graph)
        graph_folder = posixpath.dirname(graph_name)
        further_files = [find(posixpath.join(graph_folder, file)) for file in external_names]
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.inter_op_num_threads = 1
        session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    else:
        weights, *further_files = model_files(name, find)
        session = TorchSession(name, weights.parent, threads)
    steps = Steps() if is_minilm else read_steps(name, find, _output_name(session) == WHOLE_MODEL)
    tokenizer = _PieceTokenizer(vocabulary, min(most_pieces, steps.most_pieces or most_pieces))
    files = weights, vocabulary, *filter(None, further_files)
    return Encoder(name, files, tokenizer, session, steps, 1 if for_search else _PIECES_PER_BATCH)


def _first_present(names: Sequence[str], find: Find) -> tuple[str, Path | None]:
    """Return the first of these files that the encoder has, by name and by path, or ("", None)."""
    for name in names:
        if path := find(name):
            return name, path
    return "", None


def remembering(encoder: str | Path, threads: int = 1) -> Encode:
    """Return a function from texts to vectors that encodes each text only once.

    The vectors stay in memory, however many fits ask for them. The encoder loads on first use.
    """
    vector_of: dict[str, np.ndarray] = {}

    def rows(texts: Sequence[str]) -> np.ndarray:
        if new_texts := [text for text in dict.fromkeys(texts) if text not in vector_of]:
            vector_of.update(
                zip(new_texts, load_encoder(encoder, threads).encode(new_texts), strict=True)
            )
        return np.array([vector_of[text] for text in texts])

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
    """Encode the texts, and write their vectors with the CPU time that this took."""
    start = time.process_time()
    rows = encode(texts)
    header = {"model": _MINILM_ON_HUB, "seconds": time.process_time() - start}
    save_arrays(path, *_FORMAT, header, {"rows": rows})


def load_encoded(path: PathLike) -> Encoded:
    """Return the vectors and the time that `save_encoded` wrote."""
    header, arrays = load_arrays(path, *_FORMAT)
    return Encoded(arrays["rows"], header["seconds"])
