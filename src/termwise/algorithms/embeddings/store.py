"""Word vectors in memory and in termwise's own file format, without gensim."""

from collections.abc import Container, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from termwise.core.errors import InputError
from termwise.core.files import PathLike, load_arrays, reading, save_arrays

if TYPE_CHECKING:
    from gensim.models import KeyedVectors

ONE_BIT_LEVEL = np.float32(1 / 3)
MOST_DIMENSIONS = 100_000

_KIND = "embedding"
_VERSION = 1


@dataclass(frozen=True, eq=False)
class Embedding:
    """Words, and their float32 `vectors` as words × dimensions."""

    words: list[str]
    vectors: np.ndarray
    bits: int = 32  # with 1, every value is +1/3 or -1/3
    counts: np.ndarray | None = None  # how often each word occurred in training
    # The name of the encoder that made the vectors, and that can give any other word one.
    encoder: str | None = None
    # The first so many words are the general vocabulary. The rest were added for certain texts.
    general: int | None = None

    def __post_init__(self) -> None:
        if self.vectors.ndim != 2 or len(self.vectors) != len(self.words):
            raise ValueError(f"{len(self.words)} words, but vectors of shape {self.vectors.shape}")
        if self.vectors.dtype != np.float32:
            raise ValueError(f"vectors must be float32, not {self.vectors.dtype}")
        if self.counts is not None and len(self.counts) != len(self.words):
            raise ValueError(f"{len(self.words)} words, but {len(self.counts)} counts")
        if self.bits not in (1, 32):
            raise ValueError(f"bits must be 1 or 32, not {self.bits!r}")

    def restricted_to(self, words: Container[str]) -> "Embedding":
        """Return an embedding of only those of its words that are in `words`, in their order."""
        wanted = set(words) if isinstance(words, list) else words
        rows = [row for row, word in enumerate(self.words) if word in wanted]
        counts = None if self.counts is None else self.counts[rows]
        return Embedding([self.words[row] for row in rows], self.vectors[rows], self.bits, counts)

    def aligned(self, terms: Iterable[str]) -> np.ndarray:
        """Return terms × dimensions vectors, with zeros for a term that has none."""
        row_of = {word: row for row, word in enumerate(self.words)}
        return rows_or_zeros(self.vectors, [row_of.get(term, -1) for term in terms])

    def to_keyed_vectors(self) -> "KeyedVectors":
        """Return the same vectors for gensim. The array is shared, not copied."""
        from gensim.models import KeyedVectors

        keyed = KeyedVectors(self.vectors.shape[1])
        keyed.index_to_key = list(self.words)
        keyed.key_to_index = {word: row for row, word in enumerate(self.words)}
        keyed.next_index = len(self.words)
        keyed.vectors = self.vectors
        if self.counts is not None:
            keyed.expandos["count"] = self.counts.copy()
        return keyed


def rows_or_zeros(vectors: np.ndarray, rows: list[int]) -> np.ndarray:
    """Return a float32 copy of these rows of `vectors`, with zeros for a row of -1."""
    wanted = np.array(rows, dtype=np.intp)
    has_row = wanted >= 0
    taken = np.zeros((len(wanted), vectors.shape[1]), dtype=np.float32)
    taken[has_row] = vectors[wanted[has_row]]
    return taken


def quantize(values: np.ndarray) -> np.ndarray:
    """Return +1/3 where a value is at least zero, and -1/3 elsewhere."""
    return np.where(values >= 0, ONE_BIT_LEVEL, -ONE_BIT_LEVEL)


def save_embedding(path: PathLike, embedding: Embedding) -> None:
    """Write `embedding`; one-bit vectors take one bit per value."""
    vectors = embedding.vectors
    if embedding.bits == 32:
        arrays = {"vectors": vectors}
    elif np.array_equal(vectors, quantize(vectors)):
        arrays = {"signs": np.packbits(vectors > 0, axis=1)}
    else:
        raise ValueError("one-bit vectors may hold only +1/3 and -1/3")
    if embedding.counts is not None:
        arrays["counts"] = embedding.counts
    header = {"bits": embedding.bits, "dimensions": vectors.shape[1], "words": embedding.words}
    if embedding.encoder:
        header["encoder"] = embedding.encoder
    save_arrays(path, _KIND, _VERSION, header, arrays)


def load_embedding(path: PathLike) -> Embedding:
    """Return the embedding that `save_embedding` wrote, after checking the file."""
    header, arrays = load_arrays(path, _KIND, _VERSION)
    with reading(path, _KIND):
        words = header["words"]
        dimensions = header["dimensions"]
        counts = arrays.get("counts")
        if not isinstance(words, list) or not all(isinstance(word, str) for word in words):
            raise ValueError("the words must be a list of strings")
        if type(dimensions) is not int or not 0 < dimensions <= MOST_DIMENSIONS:
            raise ValueError(f"the dimensions must be a number from 1 to {MOST_DIMENSIONS:,}")
        if counts is not None and (counts.ndim != 1 or counts.dtype.kind not in "iuf"):
            raise ValueError("the counts must be a list of numbers")
        is_packed = header["bits"] == 1
        vectors = arrays["signs" if is_packed else "vectors"]
        shape = (len(words), (dimensions + 7) // 8 if is_packed else dimensions)
        if vectors.shape != shape:
            raise ValueError(f"expected an array of shape {shape}, found {vectors.shape}")
        if is_packed:
            positive = np.unpackbits(vectors, axis=1, count=dimensions)
            vectors = np.where(positive.view(bool), ONE_BIT_LEVEL, -ONE_BIT_LEVEL)
        embedding = Embedding(words, vectors, header["bits"], counts, header.get("encoder"))
    require_finite(path, embedding)
    return embedding


def require_finite(path: PathLike, embedding: Embedding) -> None:
    """Refuse an embedding with NaN or infinity, naming the word and the file at `path`."""
    # A float64 sum of float32 values cannot overflow, so it is finite exactly when they all are.
    with np.errstate(invalid="ignore"):
        broken = np.flatnonzero(~np.isfinite(embedding.vectors.sum(axis=1, dtype=np.float64)))
    if broken.size:
        word = embedding.words[broken[0]]
        raise InputError(f"{path}: the vector of {word!r} holds NaN or infinity")
