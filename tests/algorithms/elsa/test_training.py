import numpy as np
import pytest
from scipy.special import expit
from sklearn.metrics import balanced_accuracy_score

from termwise.algorithms.elsa.checks import Diverged
from termwise.algorithms.elsa.learner import Learner
from termwise.algorithms.elsa.training import should_stop, train
from termwise.core.errors import InputError


@pytest.mark.parametrize(
    ("accuracies", "expected"),
    [
        ([0.7] * 99, 32),
        (np.linspace(0.9, 0.1, 99), 32),
        (np.minimum(np.arange(99), 40) / 100, 59),
        ([0.1, 0.2, 0.3, 0.7, 0.6] * 20, 32),
        (np.linspace(0.1, 0.9, 99), None),
    ],
)
def test_the_epoch_at_which_the_rule_stops(accuracies, expected):
    stops = (epoch for epoch in range(99) if should_stop(accuracies[: epoch + 1]))
    assert next(stops, None) == expected


def test_history_describes_each_epoch(corpus):
    M, y = corpus()
    learner = Learner(M[:200], y[:200], n_components=5)
    parts = {"train": (M[:200], y[:200]), "test": (M[201:], y[201:])}
    first, last = train(learner, parts, learning_rate=0.1, max_epochs=1, stop_rule=False)
    p = expit(M[201:] @ learner.coef + learner.intercept)[:, 0]
    assert (first["epoch"], first["weight_change"], last["epoch"]) == (0, 0, 1)
    assert last["test_accuracy"] == np.mean((p > 0.5) == y[201:])
    assert last["test_balanced_accuracy"] == balanced_accuracy_score(y[201:], p > 0.5)
    assert last["test_loss"] == pytest.approx(np.mean((p - y[201:]) ** 2) / 2)
    assert last["weight_change"] == pytest.approx(0.1 * first["gradient_norm"])
    assert last["train_loss"] < first["train_loss"]


def test_only_validation_accuracy_stops_training():
    class Scripted:
        """Gets one more of its first 40 words right each epoch."""

        word_weights, intercept, gradient_norm, seconds = np.ones(41), np.zeros(1), 0, {}

        def __init__(self):
            self.coef = -np.ones((41, 1))

        def step(self, learning_rate, steps):
            self.coef[self.coef[:40].argmin()] = 1

    rising, flat = (np.eye(41)[:40], np.ones(40, int)), (np.eye(41)[40:], np.ones(1, int))
    for valid, other, epochs in [(rising, flat, 59), (flat, rising, 32)]:
        parts = {"train": other, "valid": valid, "test": other}
        assert train(Scripted(), parts, learning_rate=1, max_epochs=99)[-1]["epoch"] == epochs


def test_divergence_is_an_error(corpus):
    part = corpus()
    with pytest.raises(Diverged, match="smaller learning rate"):
        train(Learner(*part, n_components=5), {"valid": part}, learning_rate=1e99, max_epochs=5)


def test_the_stop_rule_needs_validation_data(corpus):
    part = corpus()
    with pytest.raises(InputError, match="'valid'"):
        train(Learner(*part, n_components=5), {"test": part}, learning_rate=0.1, max_epochs=5)
