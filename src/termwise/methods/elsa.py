"""eLSA: word weights learned by gradient descent through LSA."""

from collections.abc import Callable
from typing import Any

from termwise.algorithms.elsa.training import train
from termwise.methods.contract import Context, Info, Setting, grid_of
from termwise.methods.lsa import Lsa, relative, solution_of
from termwise.methods.weighted import THESIS, Solution, Solve, Weighted

LEARNING_RATE, EPOCHS = 0.1, 40
_PARAMETERS = ("dim", "C", "learning_rate", "steps")


class Elsa(Lsa):
    learning_rate: float | None = LEARNING_RATE  # None suits it to the number of documents
    epochs = EPOCHS

    def solve(self, data: Weighted, context: Context) -> Solve:
        start = self.start(data, context)
        # The error is a sum over documents, so the step shrinks with their number.
        rate = self.learning_rate or 1000 / max(len(data.labels), 2000)
        trained: dict[float, tuple[int, Any]] = {}

        def fit(setting: Setting) -> Solution:
            """A setting with more epochs goes on from the last one."""
            epochs = setting.get("epochs", self.epochs)
            done, learner = trained.pop(setting["C"], (0, None))
            trained.clear()
            if learner is None or done > epochs:
                done, learner = 0, start(setting)
            train(learner, {}, learning_rate=rate, max_epochs=epochs - done, stop_rule=False)
            trained[setting["C"]] = epochs, learner
            return solution_of(learner)

        return fit


class Stochastic(Elsa):
    epochs = 4

    def start(self, data: Weighted, context: Context) -> Callable[[Setting], Any]:
        from termwise.algorithms.elsa.stochastic import StochasticLearner

        lsa = super().start(data, context)
        return lambda setting: StochasticLearner(
            lsa(setting), seed=context.seed, classifier_rate=setting.get("classifier_rate", 0.01)
        )


ELSA = Elsa(
    info=Info("eLSA", "LSA with a learned weight for every word.", THESIS),
    scheme="log_smooth",
    grid=grid_of(C=(10, 100), epochs=(10, 20, 30)),
    default={"C": 100, "epochs": 10},
    learning_rate=None,
    linear_parameters=_PARAMETERS,
)
ON_TFIDF = Elsa(
    info=Info("eLSA on tf-idf", "elsa on the thesis's tf-idf.", THESIS, "latent", base="lsa_tfidf"),
    linear_parameters=_PARAMETERS,
)
SCALED = ON_TFIDF.but(
    info=relative("LSA, one learned scale", "A control: eLSA with one weight for all words."),
    shared_scale=True,
)
STOCHASTIC = Stochastic(
    info=relative("eLSA, stochastic", "The thesis's Algorithm 2.", THESIS, "elsa_tfidf"),
    linear_parameters=(*_PARAMETERS, "classifier_rate"),
)
