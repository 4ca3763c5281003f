"""Logistic regression on the weighted words."""

import numpy as np

from termwise.algorithms.logistic import class_targets, minimize_log_loss
from termwise.core.threads import run_each
from termwise.methods.contract import Context, Info, Setting
from termwise.methods.weighted import WIDE_GRID, Solution, Solve, Weighted, WeightedLinear


class Bow(WeightedLinear):
    """This is logistic regression on a bag of words, each class against the rest."""

    tolerance = 1e-11

    def solve(self, data: Weighted, context: Context) -> Solve:
        """Return the function that solves for one C, starting from the previous solution."""
        X = data.M
        targets = class_targets(data.labels, data.labels.max() + 1).T
        squared_norms = np.bincount(X.indices, X.data**2, X.shape[1])
        previous: list[np.ndarray | None] = [None] * len(targets)

        def fit(setting: Setting) -> Solution:
            def fit_output(output: int) -> np.ndarray:
                return minimize_log_loss(
                    X,
                    targets[output],
                    setting["C"],
                    squared_norms,
                    tolerance=self.tolerance,
                    start=previous[output],
                )

            by_output = run_each(fit_output, range(len(targets)), context.threads)
            previous[:] = by_output
            stacked = np.column_stack(by_output)
            return Solution(coef=stacked[:-1], intercept=stacked[-1])

        return fit


BOW = Bow(
    info=Info("BOW", "Logistic regression on a bag of words."),
    scheme="log_smooth",
    grid=WIDE_GRID,
    default={"C": 100},
    tolerance=1e-4,
    linear_parameters=("C",),
)
ON_TFIDF = Bow(
    info=Info("BOW on tf-idf", "bow on the thesis's tf-idf.", family="latent"),
    linear_parameters=("C",),
)
