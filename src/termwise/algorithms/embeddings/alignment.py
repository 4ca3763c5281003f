"""Word vectors in the order of a term matrix's columns."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import numpy as np

from termwise.algorithms.embeddings.store import Embedding
from termwise.core.errors import InputError

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


def align_vectors(
    keyed_vectors: "KeyedVectors | Embedding", terms: Iterable[str] | Mapping[str, int]
) -> np.ndarray:
    """Return a float32 array with one row per term; a term without a vector gets zeros.

    `terms` lists the columns in order, or maps each term to its column as a scikit-learn
    vectorizer's `vocabulary_` does. Terms match exactly, case included.
    """
    if isinstance(keyed_vectors, Embedding):
        row_of = {word: row for row, word in enumerate(keyed_vectors.words)}
    elif hasattr(keyed_vectors, "key_to_index"):
        row_of = keyed_vectors.key_to_index
    else:
        raise InputError(
            f"expected gensim KeyedVectors, not {type(keyed_vectors).__name__}: "
            "pass load_vectors(path) for a file, or model.wv for a gensim model"
        )
    rows = np.array([row_of.get(term, -1) for term in _in_column_order(terms)], dtype=np.intp)
    known = rows >= 0
    aligned = np.zeros((len(rows), keyed_vectors.vectors.shape[1]), dtype=np.float32)
    aligned[known] = keyed_vectors.vectors[rows[known]]
    return aligned


def _in_column_order(terms: Iterable[str] | Mapping[str, int]) -> list[str]:
    if isinstance(terms, str | set | frozenset):
        raise InputError(f"terms must list the columns in order, not be a {type(terms).__name__}")
    if isinstance(terms, Mapping):
        if set(terms.values()) != set(range(len(terms))):
            raise InputError("a mapping of terms must give each term its own column, from 0 up")
        ordered = sorted(terms, key=terms.__getitem__)
    else:
        ordered = list(terms)
    for term in ordered:
        if not isinstance(term, str):
            raise InputError(f"terms must be strings, but one is {term!r}")
    return ordered
