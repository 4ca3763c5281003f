"""Latent semantic analysis: logistic regression on a truncated SVD. eLSA starts from it."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import lru_cache
from itertools import takewhile
from typing import TYPE_CHECKING, TypeAlias, Union

from termwise.methods.contract import Context, Info, Setting
from termwise.methods.weighted import WIDE_GRID, Solution, Solve, Weighted, WeightedLinear

if TYPE_CHECKING:
    from termwise.algorithms.elsa.learner import Learner
    from termwise.algorithms.elsa.stochastic import StochasticLearner

AnyLearner: TypeAlias = Union["Learner", "StochasticLearner"]
DIMENSIONS = 200


class Lsa(WeightedLinear):
    """This is logistic regression on the first `dim` singular directions of the weighted words."""

    dim = DIMENSIONS
    solver = "warm"
    shared_scale = False  # whether training learns one weight for all words, as a control
    # Values of C. The classifier of each starts from that of the one before it.
    path: Sequence[float] = ()

    def start(self, data: Weighted, context: Context) -> Callable[[Setting], AnyLearner]:
        """Return the function that gives a setting's untrained learner, for eLSA to train."""
        return self._batch_learners(data, context)

    def _batch_learners(self, data: Weighted, context: Context) -> Callable[[Setting], "Learner"]:
        """Return the function that gives a setting a new learner. Those of a `dim` share an SVD."""
        from termwise.algorithms.elsa.learner import Learner

        @lru_cache(1)
        def decomposed(dim: int) -> Learner:
            return Learner(
                data.M,
                data.labels,
                n_components=dim,
                solver=self.solver,
                seed=context.seed,
                shared_scale=self.shared_scale,
                unlabelled=data.unlabelled,
            )

        def learner_of(setting: Setting) -> Learner:
            learner = deepcopy(decomposed(setting.get("dim", self.dim)))
            if setting["C"] != learner.C:
                learner.refit_classifier(setting["C"])
            return learner

        return learner_of

    def solve(self, data: Weighted, context: Context) -> Solve:
        """Return the function that fits the classifier for a setting's `dim` and C."""
        start = self._batch_learners(data, context)

        @lru_cache(1)
        def fitted_along(dim: int, path: tuple[float, ...]) -> "Learner":
            """Return a learner whose classifier was fitted for each C of `path` in turn."""
            learner = fitted_along(dim, path[:-1]) if path[:-1] else start({"dim": dim, "C": 1})
            learner.refit_classifier(path[-1])
            return learner

        def fit(setting: Setting) -> Solution:
            before = takewhile(lambda C: setting["C"] != C, self.path)
            return solution_of(fitted_along(setting.get("dim", self.dim), (*before, setting["C"])))

        return fit


def solution_of(learner: AnyLearner) -> Solution:
    """Return the learner's coefficients, with its time and the number of dimensions it found."""
    diagnostics = {
        "seconds": sum(learner.seconds.values()),
        "dims_found": len(learner.singular_values),
    }
    return Solution(learner.coef, learner.intercept, diagnostics)


_SOURCE = "Deerwester et al. (1990)"
LSA = Lsa(
    info=Info("LSA", "Logistic regression on 200 latent dimensions of the words.", _SOURCE),
    scheme="log_smooth",
    grid=WIDE_GRID,
    default={"C": 100},
    linear_parameters=("dim", "C"),
)
ON_TFIDF = Lsa(
    info=Info("LSA on tf-idf", "lsa on the thesis's tf-idf.", _SOURCE, "latent", base="bow_tfidf"),
    linear_parameters=("dim", "C"),
)


def relative(label: str, about: str, citation: str = "", base: str = "lsa_tfidf") -> Info:
    """Return the `Info` of a minor relative of LSA, which is measured against `base`."""
    return Info(label, about, citation, "latent", base, minor=True)
