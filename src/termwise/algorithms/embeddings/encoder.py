"""Texts as vectors of a sentence encoder in ONNX format. It needs the `encoder` extra."""

import json
import re
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from termwise.core.errors import InputError
from termwise.core.files import PathLike, file_sha256, load_arrays, save_arrays

MINILM = "minilm"
PACKAGES = ("huggingface_hub", "onnxruntime", "tokenizers")
MOST_PIECES = 256

_MINILM = "Xenova/all-MiniLM-L6-v2", "751bff37182d3f1213fa05d7196b954e230abad9"
_HUB_NAME = re.compile(r"\w[\w.-]*/\w[\w.-]*", re.ASCII)
_WEIGHTS, _TOKENIZER = ("onnx/model.onnx", "model.onnx"), "tokenizer.json"
_POOLING = "1_Pooling/config.json"
# Small batches stay in the processor's cache.
_PIECES_PER_BATCH = 512
# No word piece is longer, so what follows would be cut anyway.
_CHARACTERS_PER_PIECE = 20
_FORMAT = ("encoded", 1)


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
    takes_first: bool  # the first piece's state stands for the text, and not the mean of all

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        """A unit row for each text. A batch has one length, so nothing is padded."""
        most = _CHARACTERS_PER_PIECE * self.tokenizer.most_pieces
        # JSON can hold half of a surrogate pair, which the tokenizer refuses.
        pieces = [self.tokenizer(t[:most].encode(errors="ignore").decode()) for t in texts]
        lengths = np.array([len(ids) for ids in pieces])
        order, states = [], []
        with tqdm(total=lengths.sum(), desc="encoding", delay=2, leave=False, disable=None) as bar:
            for length in np.unique(lengths):
                rows, size = np.flatnonzero(lengths == length), max(1, _PIECES_PER_BATCH // length)
                order.append(rows)
                for batch in np.split(rows, range(size, len(rows), size)):
                    states.append(self._pooled(np.array([pieces[row] for row in batch], np.int64)))
                    bar.update(len(batch) * length)
        found = np.concatenate(states)[np.argsort(np.concatenate(order))]
        return found / np.linalg.norm(found, axis=1, keepdims=True).clip(1e-12)

    def checksum(self) -> str:
        return sha256(str([*map(file_sha256, self.files), self.takes_first]).encode()).hexdigest()[
            :16
        ]

    def _pooled(self, ids: np.ndarray) -> np.ndarray:
        offered = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        outputs = [own.name for own in self.session.get_outputs()]
        wanted = "sentence_embedding" if "sentence_embedding" in outputs else outputs[0]
        try:
            inputs = {own.name: offered[own.name] for own in self.session.get_inputs()}
            states = self.session.run([wanted], inputs)[0].astype(np.float32)
        except Exception as error:  # onnxruntime's share no other base.
            raise InputError(f"{self.name}: does not run as a sentence encoder: {error}") from None
        return states if states.ndim == 2 else states[:, 0] if self.takes_first else states.mean(1)


class _Pieces:
    def __init__(self, path: Path, most_pieces: int) -> None:
        from tokenizers import Tokenizer, Truncation

        tokenizer = Tokenizer.from_file(str(path))
        tokenizer.padding, tokenizer.truncation = None, Truncation(max_length=most_pieces)
        self.compiled, self.most_pieces = tokenizer.compile(), most_pieces

    def __call__(self, text: str) -> list[int]:
        return list(self.compiled.encode(text).ids) or [0]


@cache
def load_encoder(name: str | Path, threads: int = 1, most_pieces: int = MOST_PIECES) -> Encoder:
    """From `minilm`, a name on the Hugging Face hub, or a folder. No Python of its own is run."""
    try:
        import onnxruntime

        find = _in_folder(name) if Path(name).expanduser().exists() else _on_hub(str(name))
        place, weights = next(((own, path) for own in _WEIGHTS if (path := find(own))), ("", None))
        if not weights or not (vocabulary := find(_TOKENIZER)):
            raise InputError(
                f"{name}: no encoder was found. It takes a folder, or a model on the Hugging Face "
                f"hub that can be reached, with {_TOKENIZER} and {' or '.join(_WEIGHTS)}."
            )
        # A large model keeps its weights beside its graph.
        more, pooling = (
            None if name == MINILM else find(own) for own in (f"{place}_data", _POOLING)
        )
        takes_first = bool(
            pooling and json.loads(pooling.read_bytes()).get("pooling_mode_cls_token")
        )
        files = weights, vocabulary, *filter(None, [more])
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.inter_op_num_threads = threads, 1
        session = onnxruntime.InferenceSession(weights, options, providers=["CPUExecutionProvider"])
        return Encoder(str(name), files, _Pieces(vocabulary, most_pieces), session, takes_first)
    except ImportError as error:
        raise InputError(f"{name} needs {error.name}: pip install 'termwise[encoder]'") from None
    except InputError:
        raise
    except Exception as error:  # Their kinds vary with the three libraries' versions.
        raise InputError(f"{name}: cannot load the encoder: {error}") from None


def _in_folder(name: str | Path) -> Callable[[str], Path | None]:
    folder = Path(name).expanduser()
    return lambda file: folder / file if (folder / file).is_file() else None


def _on_hub(name: str) -> Callable[[str], Path | None]:
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    model, revision = _MINILM if name == MINILM else (name, None)

    def find(file: str) -> Path | None:
        try:
            return Path(hf_hub_download(model, file, revision=revision))
        except EntryNotFoundError:
            return None

    return find


def remembering(encoder: str | Path, threads: int = 1) -> Callable[[Sequence[str]], np.ndarray]:
    """Encodes each text once, however many fits ask for it."""
    known: dict[str, np.ndarray] = {}

    def rows(texts: Sequence[str]) -> np.ndarray:
        if new := [text for text in dict.fromkeys(texts) if text not in known]:
            known.update(zip(new, load_encoder(encoder, threads).encode(new), strict=True))
        return np.array([known[text] for text in texts])

    return rows


@dataclass(frozen=True, eq=False)
class Encoded:
    """One unit row per document, and the CPU time that all of them took."""

    rows: np.ndarray
    seconds: float

    def looking_up(self, documents: Sequence[str]) -> Callable[[Sequence[str]], np.ndarray]:
        """Return the function that gives the rows of some of the `documents` that were encoded."""
        row_of = {text: row for row, text in enumerate(documents)}
        return lambda texts: self.rows[[row_of[text] for text in texts]]


def save_encoded(path: PathLike, texts: Sequence[str], most_pieces: int = MOST_PIECES) -> None:
    loaded, start = load_encoder(MINILM, 1, most_pieces), time.process_time()
    rows = loaded.encode(texts)
    header = {"model": _MINILM[0], "seconds": time.process_time() - start}
    save_arrays(path, *_FORMAT, header, {"rows": rows})


def load_encoded(path: PathLike) -> Encoded:
    header, arrays = load_arrays(path, *_FORMAT)
    return Encoded(arrays["rows"], header["seconds"])
