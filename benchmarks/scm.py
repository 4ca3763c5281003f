"""Sparse soft cosine search against gensim's `inner_product` and `SoftCosineSimilarity`."""

from functools import partial

import numpy as np
from common import peak_memory_mb, print_table, timed
from gensim.matutils import Sparse2Corpus
from gensim.similarities import SoftCosineSimilarity, SparseTermSimilarityMatrix
from scipy import sparse
from term_matrix import Task, load_task
from threadpoolctl import threadpool_limits

from termwise import similarity_matrix, soft_cosine_neighbors

K = 19


def best(scores: np.ndarray) -> np.ndarray:
    """Each row's highest K scores, descending."""
    top = np.take_along_axis(scores, np.argpartition(scores, -K)[:, -K:], axis=1)
    return np.sort(top)[:, ::-1]


def compare(task: Task) -> list[dict[str, str]]:
    weights = sparse.csr_matrix(task.counts.multiply(task.idf))
    has_words = weights.getnnz(axis=1) > 0
    queries, train = weights[task.is_test & has_words], weights[~task.is_test & has_words]
    pairs = queries.shape[0] * train.shape[0]
    S = similarity_matrix(task.vectors)
    search = partial(soft_cosine_neighbors, queries, train, K, S=S)
    search()

    def row(job: str, peer: str, peer_seconds: float, seconds: float) -> dict[str, str]:
        return {
            "job": job,
            "peer": peer,
            "peer, M pairs/s": f"{pairs / peer_seconds / 1e6:.1f}",
            "termwise, M pairs/s": f"{pairs / seconds / 1e6:.1f}",
            "speed-up": f"{peer_seconds / seconds:.1f}×",
        }

    matrix = SparseTermSimilarityMatrix(sparse.csc_matrix(S))
    bags = [list(Sparse2Corpus(X, documents_columns=False)) for X in (queries, train)]
    peer_seconds, products = timed(lambda: matrix.inner_product(*bags), repeats=2)
    seconds, (found, _) = timed(partial(search, normalize=False), repeats=3)
    np.testing.assert_allclose(found, best(products.toarray()), rtol=1e-4)
    rows = [row("inner products (ours with top k)", "gensim inner_product", peer_seconds, seconds)]

    index = SoftCosineSimilarity(bags[1], matrix)
    peers = {
        "gensim inner_product": lambda: best(matrix.inner_product(*bags, (True, True)).toarray()),
        "gensim SoftCosineSimilarity": lambda: best(index[bags[0]]),
    }
    runs = {name: timed(run) for name, run in peers.items()}
    faster = min(runs, key=lambda name: runs[name][0])
    seconds, (found, _) = timed(search, repeats=3)
    for _, expected in runs.values():
        np.testing.assert_allclose(found.clip(-1, 1), expected, atol=1e-4)  # gensim clips
    rows.append(row(f"kNN with norms, k = {K}", faster, runs[faster][0], seconds))

    two_threads, (again, _) = timed(partial(search, threads=2), repeats=3)
    np.testing.assert_array_equal(again, found)
    return [*rows, row("the same on two threads", "termwise on one", seconds, two_threads)]


def main() -> None:
    task = load_task()
    with threadpool_limits(1):
        print_table(compare(task))
    print(
        f"\nREUTERS, {len(task.vectors):,} terms, tf-idf, C = 100, every test document against "
        f"every training document. Peak memory, gensim included: {peak_memory_mb():,.0f} MB."
    )


if __name__ == "__main__":
    main()
