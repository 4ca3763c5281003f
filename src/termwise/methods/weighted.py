"""Linear methods on a weighted bag of words: the frame that BOW, LSA and their relatives share."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from scipy import sparse

from termwise.algorithms.weighting.schemes import fit_weighting
from termwise.methods.contract import Context, Fit, Method, Setting, Skip, grid_of
from termwise.models.bag import Bag
from termwise.models.linear import LinearScorer
from termwise.text.columns import Columns
from termwise.text.corpus import Corpus

THESIS = "Macko (2018)"
# Rows have unit length, so the useful values of C are large.
WIDE_GRID = grid_of(C=(1, 3, 10, 30, 100, 300, 1000))


@dataclass(frozen=True, eq=False)
class Weighted:
    """The training rows. `bag` weighs other texts, and `scales` then multiplies their columns."""

    M: sparse.csr_array
    labels: np.ndarray
    bag: Any = None
    scales: np.ndarray | float = 1.0
    unlabelled: sparse.csr_array | None = None


@dataclass(frozen=True, eq=False)
class Solution:
    """The margins are `M @ coef + intercept`, with one column for two classes."""

    coef: np.ndarray
    intercept: np.ndarray
    diagnostics: dict[str, float] = field(default_factory=dict)


Solve = Callable[[Setting], Solution]


class WeightedLinear(Method):
    saves = True
    scheme = "tfidf"
    grid = grid_of(C=(3.0, 20.0, 150.0))

    def weigh(self, train: Corpus, seed: int) -> Weighted:
        return weigh(train, self.scheme)

    def solve(self, data: Weighted, context: Context) -> Solve:
        """As `prepare`, on the weighted rows."""
        raise NotImplementedError

    def prepare(self, train: Corpus, context: Context) -> Fit:
        data = self.weigh(train, context.seed)
        solve = self.solve(data, context)

        def fit(setting: Setting) -> LinearScorer:
            found = solve(setting)
            coef = (found.coef.T * data.scales).T
            return LinearScorer.from_outputs(data.bag, coef, found.intercept)

        return fit


def weigh(
    train: Corpus, scheme: str = "tfidf", *, pairs: bool = False, unit: bool = True
) -> Weighted:
    """Over the terms that occur in the training texts."""
    columns = Columns.of(train, pairs)
    if not len(columns):
        raise Skip("no training text holds a word")
    counts = columns.counts(train)
    weighting = fit_weighting(scheme, counts, normalize=unit)
    return Weighted(weighting.weigh(counts), train.labels, Bag(columns, weighting))
