"""The word mover's distance (WMD), and exact nearest neighbours under it.

A document is a distribution of mass over its words. The distance between two is the least total of
mass times Euclidean distance between word vectors that moves one onto the other.
"""

import numpy as np
from numpy.typing import ArrayLike

from termwise.algorithms.similarity.wmd_documents import bag, prepare
from termwise.algorithms.similarity.wmd_search import WmdSearch
from termwise.core.arrays import MatrixLike
from termwise.core.checks import check_count
from termwise.core.threads import run_each


def wmd(X: MatrixLike, Y: MatrixLike, vectors: ArrayLike, *, threads: int = 1) -> np.ndarray:
    """Return the word mover's distance from each row of X to each row of Y, as a dense array.

    X and Y are documents × terms matrices of weights that are not negative; each row is scaled to
    sum 1. `vectors` (terms × dimensions) is used as given, so a word without a vector sits at the
    origin. An empty document is as far from another as that one's two most distant words are from
    each other, and infinitely far from another empty one.
    """
    check_count("threads", threads, 1)
    space, (left, right) = prepare(vectors, X=X, Y=Y)
    distances = np.empty((left.shape[0], right.shape[0]))
    # The distance is symmetric to the last bit, and each query costs a table: so the side with
    # fewer documents gives the queries.
    if left.shape[0] > right.shape[0]:
        queries, searched, by_query = right, left, distances.T
    else:
        queries, searched, by_query = left, right, distances
    search = WmdSearch(space, searched, k=searched.shape[0])

    def fill(row: int) -> None:
        values, columns = zip(*search.nearest(bag(queries, row)), strict=True)
        by_query[row, columns] = values

    run_each(fill, range(len(by_query)), threads)
    return distances


def wmd_neighbors(
    X_query: MatrixLike, X_train: MatrixLike, vectors: ArrayLike, k: int, *, threads: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """Return the distances and indices of each query's k nearest training documents by WMD.

    Both arrays have shape (queries, min(k, training documents)), nearest first. The distances are
    exactly those of `wmd`, though few pairs are solved, and ties go to the lowest index.
    """
    check_count("k", k, 1)
    check_count("threads", threads, 1)
    space, (queries, train) = prepare(vectors, X_query=X_query, X_train=X_train)
    shape = queries.shape[0], min(int(k), train.shape[0])
    distances, indices = np.empty(shape), np.empty(shape, np.int64)
    search = WmdSearch(space, train, shape[1])

    def fill(row: int) -> None:
        distances[row], indices[row] = zip(*search.nearest(bag(queries, row)), strict=True)

    if distances.size:
        run_each(fill, range(len(distances)), threads)
    return distances, indices
