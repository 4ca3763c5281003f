"""Linear methods on a weighted bag of words: what BOW, LSA and their relatives share."""

from collections.abc import Callable
from dataclasses import dataclass, field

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
    """This holds the weighted training texts, and how to weigh other texts alike."""

    M: sparse.csr_array  # documents × terms
    labels: np.ndarray
    fitted_bag: Bag | None = None  # None where a study has weighted the test texts already
    scales: np.ndarray | float = 1.0  # by which the columns of M were multiplied after the bag
    unlabelled: sparse.csr_array | None = None  # further documents × terms, for an SVD

    @property
    def bag(self) -> Bag:
        """Return what weighs other texts. Only rows that `weigh` has made have it."""
        assert self.fitted_bag is not None
        return self.fitted_bag


@dataclass(frozen=True, eq=False)
class Solution:
    """A solution's margins are `M @ coef + intercept`, with one column for two classes."""

    coef: np.ndarray
    intercept: np.ndarray
    diagnostics: dict[str, float] = field(default_factory=dict)


Solve = Callable[[Setting], Solution]


class WeightedLinear(Method):
    """This weighs the words by `scheme`. A subclass writes `solve`, which finds a linear model."""

    saves = True
    scheme = "tfidf"
    grid = grid_of(C=(3.0, 20.0, 150.0))

    def weigh(self, train: Corpus, seed: int) -> Weighted:
        """Return the weighted training texts."""
        return weigh(train, self.scheme)

    def solve(self, data: Weighted, context: Context) -> Solve:
        """Do the work that all settings share, and return the function that solves for one."""
        raise NotImplementedError

    def prepare(self, train: Corpus, context: Context) -> Fit:
        """Weigh the texts, and return the function that fits a linear model for one setting."""
        data = self.weigh(train, context.seed)
        solve = self.solve(data, context)

        def fit(setting: Setting) -> LinearScorer:
            solution = solve(setting)
            coef = (solution.coef.T * data.scales).T
            return LinearScorer.from_outputs(data.bag, coef, solution.intercept)

        return fit


def weigh(
    train: Corpus, scheme: str = "tfidf", *, pairs: bool = False, unit: bool = True
) -> Weighted:
    """Return the training texts, weighted by `scheme`, with a column for each term that they hold.

    With `pairs`, pairs of neighbouring words are terms too. With `unit`, each row has length 1.
    """
    columns = Columns.of(train, pairs)
    if not len(columns):
        raise Skip("no training text holds a word")
    counts = columns.counts(train)
    weighting = fit_weighting(scheme, counts, normalize=unit)
    return Weighted(weighting.weigh(counts), train.labels, Bag(columns, weighting))
