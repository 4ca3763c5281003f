"""The similarities that need no term similarity matrix."""

from collections.abc import Sequence

import numpy as np

from termwise.algorithms.similarity.scm import soft_cosine_neighbors
from termwise.experiments.neighbors.selection import Measure, Search, Setting
from termwise.experiments.neighbors.task import Task


def cosine(task: Task, scheme: str, depth: int, vectors: np.ndarray | None = None) -> Measure:
    """The plain cosine, or with `vectors` the dense soft cosine."""

    def search(seed: int, part: str) -> np.ndarray:
        return soft_cosine_neighbors(*task.weighted(seed, part, scheme), depth, vectors=vectors)[1]

    return Measure([{}], lambda _: search)


def bm25(task: Task, k1s: Sequence[float], depth: int) -> Measure:
    def build(setting: Setting) -> Search:
        def search(seed: int, part: str) -> np.ndarray:
            _, train = task.weighted(seed, part, "bm25", **setting)
            queries = task.part(seed, part).sign()
            return soft_cosine_neighbors(queries, train, depth, normalize=False)[1]

        return search

    return Measure([{"k1": k1} for k1 in k1s], build)
