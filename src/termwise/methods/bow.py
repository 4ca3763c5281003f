"""Logistic regression on the weighted words."""

from typing import Any

import numpy as np

from termwise.algorithms.logistic import class_targets, minimize_log_loss
from termwise.core.threads import run_each
from termwise.methods.contract import Context, Info, Setting
from termwise.methods.weighted import WIDE_GRID, Solution, Solve, Weighted, WeightedLinear


class Bow(WeightedLinear):
    tolerance = 1e-11

    def solve(self, data: Weighted, context: Context) -> Solve:
        X, targets = data.M, class_targets(data.labels, data.labels.max() + 1).T
        squared_norms = np.bincount(X.indices, X.data**2, X.shape[1])
        last: list[Any] = [None] * len(targets)

        def fit(setting: Setting) -> Solution:
            def fit_one(output: int) -> np.ndarray:
                problem = X, targets[output], setting["C"], squared_norms
                return minimize_log_loss(*problem, tolerance=self.tolerance, start=last[output])

            # Each C starts from the last one's answer.
            last[:] = run_each(fit_one, range(len(targets)), context.threads)
            solution = np.column_stack(last)
            return Solution(solution[:-1], solution[-1])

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
