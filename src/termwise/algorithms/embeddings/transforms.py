"""Cut an embedding to an experiment's vocabulary, and alter its vectors for a control."""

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
    """Return the embedding of the vocabulary's words that have a vector, in its order.

    `transform` is None, or alters the vectors: "unit", "signs" or "shuffled".
    """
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
    """Return a stored embedding, cut to the vocabulary's words and in their order.

    `transform` is None, or alters the vectors: "unit", "signs" or "shuffled".
    """
    embedding = load_embedding(path)
    try:
        return vectors_of(embedding, vocabulary, transform)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def transformed(vectors: np.ndarray, transform: str | None) -> np.ndarray:
    """Return the words × dimensions vectors as `transform` alters them, or else unchanged.

    "unit" scales each to length 1, "signs" quantizes to ±1/3, and "shuffled" deals them to the
    words at random, the same way each time.
    """
    match transform:
        case "unit":
            return unit_rows(vectors)
        case "signs":
            return quantize(vectors)
        case "shuffled":
            return np.random.default_rng(_SHUFFLE_SEED).permutation(vectors)
    return vectors


def vocabulary_neighbors(embedding: Embedding, vocabulary: Vocabulary, limit: int) -> TermNeighbors:
    """Return each embedded word's `limit` nearest words, numbered as the vocabulary's terms.

    This spares the zero rows that vectors aligned to the whole vocabulary would have.
    """
    neighbors = find_term_neighbors(embedding.vectors, limit)
    embedded = vocabulary.ids(embedding.words)[neighbors.embedded]
    return replace(neighbors, n_terms=len(vocabulary.terms), embedded=embedded)


def commonest(embedding: Embedding, vocabulary: Vocabulary, count: int) -> Embedding:
    """Return the embedding of its `count` words that the vocabulary counted most, in order."""
    counts = vocabulary.counts[vocabulary.ids(embedding.words)]
    rows = np.argsort(-counts, kind="stable")[:count]
    return Embedding([embedding.words[row] for row in rows], embedding.vectors[rows])
