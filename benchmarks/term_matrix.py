"""Term similarity matrices against gensim's `SparseTermSimilarityMatrix`, on one thread."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from types import SimpleNamespace
from typing import Any

import numpy as np
from common import corpus, peak_memory_mb, pretrained_path, print_table, timed
from gensim.corpora import Dictionary
from gensim.parsing.preprocessing import STOPWORDS
from gensim.similarities import SparseTermSimilarityMatrix, WordEmbeddingSimilarityIndex
from scipy import sparse
from sklearn.preprocessing import normalize
from threadpoolctl import threadpool_limits

from termwise import align_vectors, similarity_matrix
from termwise.embeddings.loading import read_embedding
from termwise.embeddings.store import Embedding
from termwise.similarity.term_matrix import MatrixBuilder
from termwise.similarity.term_neighbors import find_term_neighbors

LIMITS = (100, 200, 400, 800)
# Rounding reorders nearly equal cosines, and the greedy pass spreads each such difference.
LEAST_AGREEMENT = 0.995


@dataclass
class Task:
    counts: sparse.csr_matrix
    is_test: np.ndarray
    vectors: np.ndarray
    idf: np.ndarray


def load_task() -> Task:
    """REUTERS without stop words and words that lack a vector, with vectors at unit length."""
    data = corpus("REUTERS")
    vectors = align_vectors(read_embedding(pretrained_path(), only=data.terms), data.terms)
    kept = vectors.any(axis=1) & [term not in STOPWORDS for term in data.terms]
    counts = data.counts()[:, kept]
    idf = np.log2(len(data) / counts.getnnz(axis=0))
    return Task(counts, data.is_test, normalize(vectors[kept]), idf)


def gensim_matrix(
    vectors: np.ndarray, threshold: float = 0, exponent: float = 2, idf: Any = None, **flags: bool
) -> tuple[float, sparse.csc_array]:
    """The seconds that gensim takes, and its matrix."""
    terms = [f"{term:09}" for term in range(len(vectors))]
    keyed, dictionary = Embedding(terms, vectors).to_keyed_vectors(), Dictionary([terms])
    index = WordEmbeddingSimilarityIndex(keyed, threshold, exponent)
    tfidf = None if idf is None else SimpleNamespace(idfs=dict(enumerate(idf.tolist())))
    seconds, built = timed(lambda: SparseTermSimilarityMatrix(index, dictionary, tfidf, **flags))
    return seconds, sparse.csc_array(built.matrix)


def equal_entries(ours: sparse.csc_array, theirs: sparse.csc_array) -> str:
    agreement = 1 - (abs(ours - theirs) > 1e-5).nnz / ((ours != 0) + (theirs != 0)).nnz
    assert agreement >= LEAST_AGREEMENT, agreement
    return f"{agreement:.3%} of entries"


def equal_values(ours: sparse.csc_array, theirs: sparse.csc_array) -> str:
    """One-bit cosines tie often, and gensim breaks ties by rounding noise: compare values only."""
    for column in range(ours.shape[1]):
        values = (np.sort(S.data[S.indptr[column] : S.indptr[column + 1]]) for S in (ours, theirs))
        np.testing.assert_allclose(*values, atol=1e-5)
    return "each column's values"


def grid(task: Task) -> Iterator[sparse.csc_array]:
    neighbors = find_term_neighbors(task.vectors, max(LIMITS))
    for limit, idf in product(LIMITS, (task.idf, None)):
        builder = MatrixBuilder(neighbors, limit, idf)
        for symmetric, dominant, threshold in product((True, False), (True, False), (-1, 0.5)):
            for exponent in 1, 2, 3, 4:
                yield builder.build(
                    threshold=threshold, exponent=exponent, symmetric=symmetric, dominant=dominant
                )


def row(job: str, peer: float, seconds: float, agreement: str) -> dict[str, str]:
    return {
        "job": job,
        "gensim, s": f"{peer:,.1f}",
        "termwise, s": f"{seconds:.2f}",
        "speed-up": f"{peer / seconds:,.0f}×",
        "equal": agreement,
    }


def compare(task: Task) -> list[dict[str, str]]:
    signs = np.where(task.vectors >= 0, np.float32(1 / 3), np.float32(-1 / 3))
    for vectors in task.vectors, signs:
        similarity_matrix(vectors[:600])

    default_peer, expected = gensim_matrix(task.vectors)
    seconds, S = timed(lambda: similarity_matrix(task.vectors), repeats=2)
    rows = [row("one matrix, C = 100", default_peer, seconds, equal_entries(S, expected))]

    peer, expected = gensim_matrix(signs, symmetric=False)
    seconds, S = timed(lambda: similarity_matrix(signs, symmetric=False), repeats=2)
    rows.append(row("one matrix from 1-bit vectors", peer, seconds, equal_values(S, expected)))

    sample = {"threshold": 0.5, "exponent": 1, "symmetric": False, "dominant": True}
    peer, expected = gensim_matrix(task.vectors, idf=task.idf, **sample)
    agreement = equal_entries(similarity_matrix(task.vectors, idf=task.idf, **sample), expected)
    seconds, count = timed(lambda: sum(1 for _ in grid(task)))
    peer = count * (peer + default_peer) / 2
    return [*rows, row(f"the grid's {count} matrices", peer, seconds, agreement)]


def main() -> None:
    task = load_task()
    with threadpool_limits(1):
        print_table(compare(task))
    terms, dimensions = task.vectors.shape
    print(
        f"\nREUTERS, {terms:,} terms, {dimensions} dimensions. The 1-bit vectors are their signs, "
        "and that matrix is asymmetric. gensim's grid is extrapolated from two matrices at "
        "C = 100, its cheapest limit: the default one, and one with Dom, Idf, t = 0.5 and o = 1. "
        f"Peak memory, gensim included: {peak_memory_mb():,.0f} MB."
    )


if __name__ == "__main__":
    main()
