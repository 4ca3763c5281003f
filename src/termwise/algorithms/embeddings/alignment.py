"""Word vectors in the order of a term matrix's columns."""

import warnings
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import numpy as np

from termwise.algorithms.embeddings.store import Embedding, rows_or_zeros
from termwise.core.errors import InputError

if TYPE_CHECKING:
    from gensim.models import KeyedVectors


def align_vectors(
    keyed_vectors: "KeyedVectors | Embedding", terms: Iterable[str] | Mapping[str, int]
) -> np.ndarray:
    """Return a float32 array with one row per term; a term without a vector gets zeros.

    `terms` lists the columns in order, or maps each term to its column as a scikit-learn
    vectorizer's `vocabulary_` does. Terms match exactly, case included. A FastText model builds
    the vectors of unseen terms from their subwords. Warns if every row is zero.
    """
    ordered = _in_column_order(terms)
    if isinstance(keyed_vectors, Embedding):
        aligned = keyed_vectors.aligned(ordered)
    elif hasattr(keyed_vectors, "key_to_index"):
        aligned = _from_gensim(keyed_vectors, ordered)
    else:
        raise InputError(
            f"expected gensim KeyedVectors, not {type(keyed_vectors).__name__}: "
            "pass load_vectors(path) for a file, or model.wv for a gensim model"
        )
    if ordered and not aligned.any():
        warnings.warn(
            f"none of the {len(ordered):,} terms has a vector (the first is {ordered[0]!r}), so "
            "all rows are zero; terms must match the vectors' words exactly, case included",
            stacklevel=2,
        )
    return aligned


def _from_gensim(keyed_vectors: "KeyedVectors", terms: list[str]) -> np.ndarray:
    """Return terms × dimensions vectors, with zeros for terms that the model cannot give."""
    rows = [keyed_vectors.key_to_index.get(term, -1) for term in terms]
    aligned = rows_or_zeros(keyed_vectors.vectors, rows)
    # Only FastText has buckets of subwords.
    if getattr(keyed_vectors, "bucket", 0):
        for column, (term, row) in enumerate(zip(terms, rows, strict=True)):
            if row < 0:
                aligned[column] = keyed_vectors.get_vector(term)
    return aligned


def _in_column_order(terms: Iterable[str] | Mapping[str, int]) -> list[str]:
    """Return the terms as a list in the order of their columns, or refuse them."""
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
