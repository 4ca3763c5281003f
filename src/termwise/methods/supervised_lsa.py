"""LSA whose directions the labels help to choose."""

from collections.abc import Callable
from functools import partial

import numpy as np

from termwise.algorithms.latent.sprinkling import sprinkled_basis
from termwise.algorithms.latent.supervised_lsi import supervised_basis
from termwise.algorithms.logistic import fit_logistic
from termwise.methods.contract import Context, Setting, grid_of
from termwise.methods.lsa import DIMENSIONS, relative
from termwise.methods.weighted import Solution, Solve, Weighted, WeightedLinear


class Projected(WeightedLinear):
    """This is logistic regression on the directions that the function `basis` finds."""

    dim = DIMENSIONS
    basis: Callable[..., np.ndarray]  # from the rows, their labels and `dim` to terms × dimensions

    def solve(self, data: Weighted, context: Context) -> Solve:
        """Find the directions, and return the function that fits the regression for one C."""
        basis = self.basis(data.M, data.labels, self.dim, seed=context.seed)
        features = data.M @ basis

        def fit(setting: Setting) -> Solution:
            theta, intercept = fit_logistic(features, data.labels, setting["C"])
            return Solution(basis @ theta, intercept)

        return fit


SPRINKLING = Projected(
    info=relative(
        "Sprinkled LSA", "LSA with the labels as extra terms.", "Chakraborti et al. (2006)"
    ),
    basis=partial(sprinkled_basis, strength=0.1),
    # Without the class terms, the directions that they shaped are short and need a weaker penalty.
    grid=grid_of(C=(20.0, 150.0, 1000.0)),
)
SUPERVISED_LSI = Projected(
    info=relative(
        "Supervised LSI", "LSA on directions that part the classes.", "Sun et al. (2004)"
    ),
    basis=supervised_basis,
)
