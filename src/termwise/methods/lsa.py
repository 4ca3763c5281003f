"""Latent semantic analysis: logistic regression on a truncated SVD. eLSA starts from it."""

from collections.abc import Callable, Sequence
from copy import deepcopy
from functools import lru_cache
from itertools import takewhile
from typing import TYPE_CHECKING, Any

from termwise.methods.contract import Context, Info, Setting
from termwise.methods.weighted import WIDE_GRID, Solution, Solve, Weighted, WeightedLinear

if TYPE_CHECKING:
    from termwise.algorithms.elsa.learner import Learner

DIMENSIONS = 200


class Lsa(WeightedLinear):
    dim, solver, shared_scale = DIMENSIONS, "warm", False
    path: Sequence[float] = ()  # values of C, of which each one's classifier starts from the last

    def start(self, data: Weighted, context: Context) -> Callable[[Setting], Any]:
        """From a setting to its own learner at epoch 0. All with one `dim` share the first SVD."""
        from termwise.algorithms.elsa.learner import Learner

        @lru_cache(1)
        def first(dim: int) -> Learner:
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
            learner = deepcopy(first(setting.get("dim", self.dim)))
            if setting["C"] != learner.C:
                learner.refit_classifier(setting["C"])
            return learner

        return learner_of

    def solve(self, data: Weighted, context: Context) -> Solve:
        start = self.start(data, context)

        @lru_cache(1)
        def along(dim: int, path: tuple[float, ...]) -> Any:
            learner = along(dim, path[:-1]) if path[:-1] else start({"dim": dim, "C": 1})
            learner.refit_classifier(path[-1])
            return learner

        def fit(setting: Setting) -> Solution:
            before = takewhile(lambda C: setting["C"] != C, self.path)
            return solution_of(along(setting.get("dim", self.dim), (*before, setting["C"])))

        return fit


def solution_of(learner: "Learner") -> Solution:
    found = {"seconds": sum(learner.seconds.values()), "dims_found": len(learner.singular_values)}
    return Solution(learner.coef, learner.intercept, found)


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
    """Of a method that the thesis describes or proposes."""
    return Info(label, about, citation, "latent", base, minor=True)
