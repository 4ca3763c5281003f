"""eLSA: word weights learned by gradient descent through LSA."""

from collections.abc import Callable

from termwise.algorithms.elsa.training import train
from termwise.methods.contract import Context, Info, Setting, grid_of
from termwise.methods.lsa import AnyLearner, Lsa, relative, solution_of
from termwise.methods.weighted import THESIS, Solution, Solve, Weighted

LEARNING_RATE = 0.1
EPOCHS = 40
_PARAMETERS = ("dim", "C", "learning_rate", "steps")


class Elsa(Lsa):
    """This is LSA with a weight for each word, which gradient descent learns from the labels."""

    learning_rate: float | None = LEARNING_RATE  # None suits it to the number of documents
    epochs = EPOCHS

    def solve(self, data: Weighted, context: Context) -> Solve:
        """Return the function that trains for a setting's C and number of epochs."""
        start = self.start(data, context)
        # The error is a sum over documents, so the step shrinks with their number.
        rate = self.learning_rate or 1000 / max(len(data.labels), 2000)
        # By its C, the latest learner and its epochs. A setting with more epochs goes on from it.
        latest: dict[float, tuple[int, AnyLearner]] = {}

        def fit(setting: Setting) -> Solution:
            epochs = setting.get("epochs", self.epochs)
            done, learner = latest.pop(setting["C"], (0, None))
            latest.clear()
            if learner is None or done > epochs:
                done = 0
                learner = start(setting)
            train(learner, {}, learning_rate=rate, max_epochs=epochs - done, stop_rule=False)
            latest[setting["C"]] = epochs, learner
            return solution_of(learner)

        return fit


class Stochastic(Elsa):
    """This is eLSA that learns from a few documents at a time, and updates its SVD as it goes."""

    epochs = 4

    def start(self, data: Weighted, context: Context) -> Callable[[Setting], AnyLearner]:
        """Return the function that gives a setting's untrained stochastic learner."""
        from termwise.algorithms.elsa.stochastic import StochasticLearner

        batch_learner = self._batch_learners(data, context)
        return lambda setting: StochasticLearner(
            batch_learner(setting),
            seed=context.seed,
            classifier_rate=setting.get("classifier_rate", 0.01),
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
