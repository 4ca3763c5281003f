"""A control: the dense soft cosine with the sparse one's threshold, exponent and self-matches."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from termwise.methods.contract import Context, Index, Info, Setting, grid_of
from termwise.methods.similarities import VECTORS, Similarity
from termwise.text.corpus import Texts


class Powered(Similarity):
    info = Info("SCM, tuned t and o", "scm_dense with cosines cut off and raised to a power.")
    needs, saves, transform = VECTORS, False, "unit"
    parameters = ("threshold", "exponent")
    grid = grid_of(threshold=[-1], exponent=[2, 4])

    def prepare(self, documents: Texts, context: Context) -> Callable[[Setting], Index]:
        dense = super().prepare(documents, context)({})
        return lambda setting: _PoweredIndex(dense, setting)


@dataclass(frozen=True, eq=False)
class _PoweredIndex:
    dense: Any
    setting: Setting

    def search(self, queries: Texts, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Only the order is known, so a score is minus the rank."""
        from termwise.algorithms.similarity.powered import powered_neighbors

        X, Y, units = self.dense.weigh(queries), self.dense.documents, self.dense.vectors
        indices = powered_neighbors(X, Y, units, k, **self.setting)
        return -np.indices(indices.shape)[1], indices
