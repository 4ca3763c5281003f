"""An embedding as a method or a control sees it."""

from dataclasses import replace

import numpy as np

from termwise.algorithms.embeddings.store import Embedding, load_embedding, quantize
from termwise.algorithms.similarity.inputs import unit_rows
from termwise.algorithms.similarity.term_neighbors import TermNeighbors, find_term_neighbors
from termwise.core.errors import InputError
from termwise.core.files import PathLike
from termwise.text.vocabulary import Vocabulary

_SHUFFLE_SEED = 0


def vectors_of(
    embedding: Embedding, vocabulary: Vocabulary, transform: str | None = None
) -> Embedding:
    """The vocabulary's words that have a vector, in its order."""
    ids = vocabulary.ids(embedding.words)
    rows = np.flatnonzero((ids >= 0) & embedding.vectors.any(axis=1))
    if not len(rows):
        raise InputError("no word of the experiment's vocabulary has a vector")
    rows = rows[np.argsort(ids[rows])]
    words = [embedding.words[row] for row in rows]
    return Embedding(words, transformed(embedding.vectors[rows], transform))


def load_vectors_of(
    path: PathLike, vocabulary: Vocabulary, transform: str | None = None
) -> Embedding:
    embedding = load_embedding(path)
    try:
        return vectors_of(embedding, vocabulary, transform)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def transformed(vectors: np.ndarray, transform: str | None) -> np.ndarray:
    match transform:
        case "unit":
            return unit_rows(vectors)
        case "signs":
            return quantize(vectors)
        case "shuffled":
            return np.random.default_rng(_SHUFFLE_SEED).permutation(vectors)
    return vectors


def vocabulary_neighbors(embedding: Embedding, vocabulary: Vocabulary, limit: int) -> TermNeighbors:
    """Neighbour lists over the whole vocabulary, without a zero row for each of its rare words."""
    found = find_term_neighbors(embedding.vectors, limit)
    embedded = vocabulary.ids(embedding.words)[found.embedded]
    return replace(found, n_terms=len(vocabulary.terms), embedded=embedded)


def commonest(embedding: Embedding, vocabulary: Vocabulary, count: int) -> Embedding:
    counts = vocabulary.counts[vocabulary.ids(embedding.words)]
    rows = np.argsort(-counts, kind="stable")[:count]
    return Embedding([embedding.words[row] for row in rows], embedding.vectors[rows])
