"""The word mover's distance, and exact nearest neighbours under it."""

from numbers import Integral
from typing import Any

import numpy as np

from termwise.algorithms.similarity.wmd_documents import bag, prepare
from termwise.algorithms.similarity.wmd_search import Search, distance
from termwise.core.errors import InputError
from termwise.core.threads import run_each


def wmd(X: Any, Y: Any, vectors: Any, *, threads: int = 1) -> np.ndarray:
    """The word mover's distance from each row of X to each row of Y, as a dense array.

    X and Y are documents × terms matrices of weights that are not negative; each row is scaled to
    sum 1. `vectors` (terms × dimensions) is used as given, so a word without a vector sits at the
    origin. An empty document is as far from another as that one's two most distant words are from
    each other, and infinitely far from another empty one.
    """
    _check_count("threads", threads)
    space, (left, right) = prepare(vectors, X=X, Y=Y)
    others = [bag(right, row) for row in range(right.shape[0])]
    distances = np.empty((left.shape[0], len(others)))

    def fill(row: int) -> None:
        query = bag(left, row)
        distances[row] = [distance(space, query, other) for other in others]

    run_each(fill, range(len(distances)), threads)
    return distances


def wmd_neighbors(
    X_query: Any, X_train: Any, vectors: Any, k: int, *, threads: int = 1
) -> tuple[np.ndarray, np.ndarray]:
    """The distances and indices of each query's k nearest training documents, nearest first.

    Both arrays have shape (queries, min(k, training documents)). The distances are exactly those
    of `wmd`, though few pairs are solved, and ties go to the lowest index.
    """
    _check_count("k", k)
    _check_count("threads", threads)
    space, (queries, train) = prepare(vectors, X_query=X_query, X_train=X_train)
    shape = queries.shape[0], min(k, train.shape[0])
    distances, indices = np.empty(shape), np.empty(shape, np.int64)
    search = Search(space, train, shape[1])

    def fill(row: int) -> None:
        distances[row], indices[row] = zip(*search.nearest(bag(queries, row)), strict=True)

    if distances.size:
        run_each(fill, range(len(distances)), threads)
    return distances, indices


def _check_count(name: str, value: Any) -> None:
    if not isinstance(value, Integral) or isinstance(value, bool) or value < 1:
        raise InputError(f"{name} must be a positive integer, but is {value!r}")
