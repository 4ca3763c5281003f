"""The latent contenders. All start from the same matrix and try three values of C."""

from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import partial

import numpy as np

from termwise.algorithms.elsa.learner import Learner
from termwise.algorithms.latent.exact import train_exact
from termwise.algorithms.latent.formula import weigh_by_formula
from termwise.algorithms.latent.minibatch import train_minibatch
from termwise.algorithms.latent.regularized import tamed_weights
from termwise.algorithms.latent.reweighted import ReweightedLSA
from termwise.algorithms.latent.sprinkling import sprinkled_basis
from termwise.algorithms.latent.supervised_lsi import supervised_basis
from termwise.algorithms.logistic import class_targets, fit_logistic
from termwise.datasets.splits import stratified_split
from termwise.methods.pending.contender import Contender, Predictor, Setting, Training
from termwise.methods.pending.unlabelled import weigh_labelled_only, weigh_with_unlabelled
from termwise.methods.pending.weighted import Weighted, weigh
from termwise.text.corpus import Corpus

GRID = tuple({"C": C} for C in (3.0, 20.0, 150.0))
# Without the class terms, the directions that they shaped are short and need a weaker penalty.
SPRINKLING_GRID = tuple({"C": C} for C in (20.0, 150.0, 1000.0))
N_COMPONENTS = 200
LEARNING_RATE = 0.1
EPOCHS = 40
EXACT_EPOCHS = 15
PASSES = 10
SPRINKLING_STRENGTH = 0.1

# From C to terms x outputs coefficients, and intercepts.
_Fit = Callable[[float], tuple[np.ndarray, np.ndarray]]


def _bow(data: Weighted, seed: int) -> _Fit:
    return partial(fit_logistic, data.M, data.labels)


def _elsa(data: Weighted, seed: int, epochs: int = EPOCHS) -> _Fit:
    start = Learner(
        data.M, data.labels, n_components=N_COMPONENTS, seed=seed, unlabelled=data.unlabelled
    )

    def fit(C: float) -> tuple[np.ndarray, np.ndarray]:
        learner = deepcopy(start)
        learner.refit_classifier(C)
        for _ in range(epochs):
            learner.step(LEARNING_RATE)
        return learner.coef, learner.intercept

    return fit


_lsa = partial(_elsa, epochs=0)


def _sprinkling(data: Weighted, seed: int) -> _Fit:
    basis = sprinkled_basis(data.M, data.labels, N_COMPONENTS, SPRINKLING_STRENGTH, seed)
    return _projected(data, basis)


def _supervised_lsi(data: Weighted, seed: int) -> _Fit:
    return _projected(data, supervised_basis(data.M, data.labels, N_COMPONENTS, seed))


def _projected(data: Weighted, basis: np.ndarray) -> _Fit:
    features = data.M @ basis

    def fit(C: float) -> tuple[np.ndarray, np.ndarray]:
        theta, intercept = fit_logistic(features, data.labels, C)
        return basis @ theta, intercept

    return fit


def _exact(data: Weighted, seed: int) -> _Fit:
    train = partial(train_exact, learning_rate=LEARNING_RATE, epochs=EXACT_EPOCHS)
    return _trained(data, seed, train)


def _minibatch(data: Weighted, seed: int) -> _Fit:
    train = partial(train_minibatch, learning_rate=LEARNING_RATE, passes=PASSES, seed=seed)
    return _trained(data, seed, train)


def _tamed(data: Weighted, seed: int) -> _Fit:
    """Learn w' with a tenth of the documents held out, then fit LSA on them all."""
    held = stratified_split(data.labels, seed)["valid"]
    kept = np.setdiff1d(np.arange(len(data.labels)), held)
    start = ReweightedLSA(data.M[kept], data.labels[kept], N_COMPONENTS, seed)
    targets = class_targets(data.labels, int(data.labels.max()) + 1)

    def fit(C: float) -> tuple[np.ndarray, np.ndarray]:
        weights = tamed_weights(deepcopy(start), C, data.M[held], targets[held])
        model = ReweightedLSA(data.M, data.labels, N_COMPONENTS, seed, weights)
        model.classify(C)
        return model.coef, model.intercept

    return fit


def _trained(data: Weighted, seed: int, train: Callable[[ReweightedLSA, float], None]) -> _Fit:
    start = ReweightedLSA(data.M, data.labels, N_COMPONENTS, seed)

    def fit(C: float) -> tuple[np.ndarray, np.ndarray]:
        model = deepcopy(start)
        train(model, C)
        return model.coef, model.intercept

    return fit


def _contender(
    method: Callable[[Weighted, int], _Fit],
    weigher: Callable[[Corpus, int], Weighted] = lambda corpus, seed: weigh(corpus),
) -> Contender:
    def prepare(training: Training) -> Callable[[Setting], Predictor]:
        data = weigher(training.corpus, training.seed)
        fit = method(data, training.seed)
        return lambda setting: data.predictor(*fit(setting["C"]))

    return Contender(GRID, prepare)


CONTENDERS: dict[str, Contender] = {
    "bow": _contender(_bow),
    "lsa": _contender(_lsa),
    "elsa": _contender(_elsa),
    "sprinkling": replace(_contender(_sprinkling), grid=SPRINKLING_GRID),
    "supervised_lsi": _contender(_supervised_lsi),
    "elsa_exact": _contender(_exact),
    "elsa_minibatch": _contender(_minibatch),
    "elsa_tamed": _contender(_tamed),
    "lsa_quarter": _contender(_lsa, weigh_labelled_only),
    "lsa_unlabelled": _contender(_lsa, weigh_with_unlabelled),
    "elsa_quarter": _contender(_elsa, weigh_labelled_only),
    "elsa_unlabelled": _contender(_elsa, weigh_with_unlabelled),
    "bow_formula": _contender(_bow, lambda corpus, seed: weigh_by_formula(corpus)),
    "lsa_formula": _contender(_lsa, lambda corpus, seed: weigh_by_formula(corpus)),
}
