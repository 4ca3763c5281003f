"""Fit BOW, LSA and eLSA, and try their settings."""

from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy.special import log_softmax
from threadpoolctl import threadpool_limits

from termwise.algorithms.logistic import class_targets, minimize_log_loss
from termwise.algorithms.weighting.schemes import Weighting
from termwise.algorithms.wordsum.mixing import soft_targets
from termwise.methods.method import Part, Settings, Trial
from termwise.models.linear import LinearClassifier

if TYPE_CHECKING:
    from termwise.algorithms.elsa.learner import Learner

# Rows have unit length, so the useful values of C are large.
_C_VALUES = (1, 3, 10, 30, 100, 300, 1000)
_DEFAULT_C = 100
_TOLERANCE = 1e-4
_COMPONENTS = 200
_ELSA_C_VALUES = (10, 100)
_ELSA_EPOCHS = (10, 20, 30)
_SCALES = np.geomspace(1 / 8, 8, 25)


class _LinearMethod:
    def __init__(self, seed: int, threads: int) -> None:
        self._seed, self._threads = seed, threads
        self.trials = len(_C_VALUES)
        self.default: Settings = {"C": _DEFAULT_C, "scale": 1.0}

    def restrict(self, weighting: Weighting) -> Weighting:
        return weighting


class BagOfWords(_LinearMethod):
    def search(self, train: Part, valid: Part) -> Iterator[Trial]:
        for C, solution in zip(_C_VALUES, self._path(train, _C_VALUES), strict=True):
            yield _trial({"C": C}, solution[:-1], solution[-1], valid)

    def fit(self, train: Part, settings: Settings) -> LinearClassifier:
        (solution,) = self._path(train, [settings["C"]])
        return LinearClassifier.from_outputs(solution[:-1], solution[-1], settings["scale"])

    def _path(self, train: Part, values: Sequence[float]) -> Iterator[np.ndarray]:
        """The coefficients and then the intercept, for each C. Each starts from the last."""
        used = np.unique(train.X.indices)
        X = train.X[:, used]
        squared_norms = np.bincount(X.indices, X.data**2, len(used))
        targets = class_targets(train.y, train.y.max() + 1).T

        def solve(C: float, target: np.ndarray, start: np.ndarray | None) -> np.ndarray:
            return minimize_log_loss(X, target, C, squared_norms, tolerance=_TOLERANCE, start=start)

        outputs: list[Any] = [None] * len(targets)
        for C in values:
            with threadpool_limits(1), ThreadPoolExecutor(self._threads) as pool:
                outputs = list(pool.map(partial(solve, C), targets, outputs))
            solution = np.zeros((train.X.shape[1] + 1, len(targets)))
            solution[np.append(used, -1)] = np.column_stack(outputs)
            yield solution


class LSA(_LinearMethod):
    def search(self, train: Part, valid: Part) -> Iterator[Trial]:
        learner = _learner(train, _C_VALUES[0], self._seed)
        for C in _C_VALUES:
            learner.refit_classifier(C)
            yield _trial({"C": C}, learner.coef, learner.intercept, valid)

    def fit(self, train: Part, settings: Settings) -> LinearClassifier:
        learner = _learner(train, settings["C"], self._seed)
        return LinearClassifier.from_outputs(learner.coef, learner.intercept, settings["scale"])


class ELSA(_LinearMethod):
    def __init__(self, seed: int, threads: int) -> None:
        super().__init__(seed, threads)
        self.trials = len(_ELSA_C_VALUES) * len(_ELSA_EPOCHS)
        self.default |= {"epochs": _ELSA_EPOCHS[0]}

    def search(self, train: Part, valid: Part) -> Iterator[Trial]:
        for C in _ELSA_C_VALUES:
            for epochs, outputs in self._checkpoints(train, C):
                yield _trial({"C": C, "epochs": epochs}, *outputs, valid)

    def fit(self, train: Part, settings: Settings) -> LinearClassifier:
        checkpoints = self._checkpoints(train, settings["C"])
        coef, intercept = next(found for at, found in checkpoints if at == settings["epochs"])
        return LinearClassifier.from_outputs(coef, intercept, settings["scale"])

    def _checkpoints(
        self, train: Part, C: float
    ) -> Iterator[tuple[int, tuple[np.ndarray, np.ndarray]]]:
        """Should training diverge, the last sound checkpoint stands for the later ones."""
        from termwise.algorithms.elsa.learner import Diverged

        learner = _learner(train, C, self._seed)
        # The error is a sum over documents, so the step shrinks with their number.
        rate = 1000 / max(len(train.y), 2000)
        outputs, done = (learner.coef, learner.intercept), 0
        for epochs in _ELSA_EPOCHS:
            with suppress(Diverged):
                for _ in range(epochs - done):
                    learner.step(rate)
                outputs = learner.coef, learner.intercept
            done = epochs
            yield epochs, outputs


def _learner(train: Part, C: float, seed: int) -> "Learner":
    from termwise.algorithms.elsa.learner import Learner  # brings in numba, which BOW does without

    return Learner(train.X, train.y, n_components=_COMPONENTS, C=C, seed=seed)


def _trial(settings: Settings, coef: np.ndarray, intercept: np.ndarray, valid: Part) -> Trial:
    """Also finds the scale of the margins that makes the probabilities fit best."""
    margins = LinearClassifier.from_outputs(coef, intercept).margins(valid.X)
    targets = soft_targets(valid.y, margins.shape[1])
    losses = np.array([-np.vdot(targets, log_softmax(s * margins, axis=1)) for s in _SCALES])
    accuracy = float(np.mean(margins.argmax(axis=1) == valid.y))
    scale = round(float(_SCALES[losses.argmin()]), 3)
    return Trial({**settings, "scale": scale}, accuracy, float(losses.min()))
