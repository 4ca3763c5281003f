import numpy as np
from scipy import sparse

from termwise.algorithms.latent import regularized
from termwise.algorithms.latent.reweighted import ReweightedLSA
from termwise.methods.weighted import weigh


def fitted(M, y, C=20.0, weights=None):
    model = ReweightedLSA(M, y, 6, 0, weights)
    model.classify(C)
    return model


def test_the_step_descends_the_penalised_log_loss(topics):
    data = weigh(topics(200, 3))
    logs = np.random.default_rng(0).normal(0, 0.3, data.M.shape[1])
    model = fitted(data.M, data.labels, weights=np.exp(logs))

    def objective(u):
        margins = data.M @ (np.exp(u)[:, None] * model.direction) + model.intercept
        return np.sum(np.logaddexp(0, margins) - model.targets * margins) + 3 * (u @ u) / 2

    slopes = [objective(logs + h) - objective(logs - h) for h in 1e-5 * np.eye(len(logs))]
    step = regularized.newton_step(model, 3)
    np.testing.assert_array_equal(np.sign(step), -np.sign(slopes))
    assert objective(logs + step) < objective(logs)


def test_the_step_does_not_grow_with_the_number_of_documents(topics):
    data = weigh(topics(200))
    once = fitted(data.M, data.labels)
    tenfold = fitted(sparse.vstack([data.M] * 10, format="csr"), np.tile(data.labels, 10), C=2.0)
    step = regularized.newton_step(once, 3)
    assert 0.01 < np.abs(step).max() < regularized.MAX_STEP
    np.testing.assert_allclose(regularized.newton_step(tenfold, 30), step, atol=1e-3)


def test_it_returns_to_the_best_epoch(topics):
    data = weigh(topics(400))
    model = fitted(data.M, data.labels)
    learned = regularized.regularized_weights(model, 20, data.M, model.targets)
    assert learned.min() > 0
    cues = np.array([20 <= int(term[1:]) < 40 for term in data.bag.columns.terms])
    assert learned[cues].mean() > learned[~cues].mean() + 0.05

    # Against flipped labels, every epoch is worse than none.
    model = fitted(data.M, data.labels)
    assert (regularized.regularized_weights(model, 20, data.M, 1 - model.targets) == 1).all()
    assert (model.word_weights != 1).any()
