import numpy as np
import pytest

from termwise.algorithms.elsa.learner import Learner
from termwise.algorithms.elsa.stochastic import StochasticLearner
from termwise.algorithms.latent.minibatch import LIMIT, train_minibatch
from termwise.algorithms.latent.reweighted import ReweightedLSA
from termwise.algorithms.logistic import predict_classes


@pytest.fixture(scope="module")
def task(topics):
    """Raw counts, where filler words take LSA's first components."""
    train, test = topics(600), topics(600, seed=1)

    def accuracy(model):
        return np.mean(predict_classes(test.counts() @ model.coef + model.intercept) == test.labels)

    return train.counts().astype(float), train.labels, accuracy


@pytest.mark.parametrize("rate", [0.1, 0.3, 1.0])
@pytest.mark.parametrize("seed", range(3))
def test_it_improves_on_lsa_at_every_usual_rate_and_seed(task, rate, seed):
    M, y, accuracy = task
    model = ReweightedLSA(M, y, 2, seed)
    model.classify(1.0)
    before = accuracy(model)
    train_minibatch(model, 1.0, rate, 10, seed)
    assert accuracy(model) > before + 0.1


@pytest.mark.parametrize("rate", 10.0 ** np.arange(-2, 5))
@pytest.mark.parametrize("seed", range(3))
def test_no_rate_leaves_it_with_more_loss_than_lsa(task, rate, seed):
    M, y, accuracy = task
    model = ReweightedLSA(M, y, 10, seed)
    model.classify(1.0)
    loss, before = model.log_loss(M, model.targets), accuracy(model)
    train_minibatch(model, 1.0, rate, 5, seed)
    assert model.log_loss(M, model.targets) < 1.01 * loss
    assert accuracy(model) > before - 0.03
    assert np.abs(np.log(model.word_weights)).max() <= np.log(LIMIT) + 1e-12


def test_a_rate_in_that_range_wrecks_the_thesis_algorithm(task):
    M, y, accuracy = task
    learner = StochasticLearner(Learner(M, y, n_components=10))
    before = accuracy(learner)
    for _ in range(5):
        learner.step(1e4)
    assert accuracy(learner) < before - 0.2
