from dataclasses import astuple

import numpy as np
import pytest
from scipy import sparse, stats

from termwise.algorithms.elsa.learner import Learner
from termwise.algorithms.latent.formula import (
    FROZEN,
    STATISTICS,
    Formula,
    documents_by_class,
    search,
)
from termwise.datasets.splits import stratified_split
from termwise.methods.elsa import EPOCHS, LEARNING_RATE
from termwise.methods.lsa import DIMENSIONS
from termwise.methods.weighted import weigh


def test_the_frozen_formula_by_hand():
    M = sparse.csr_matrix([[2, 1], [1, 1], [0, 1], [0, 1]])
    weights = FROZEN.weights(*documents_by_class(M, np.array([0, 0, 1, 1])))
    telling = 1 + 0.087 * np.log(3 / 2) ** 1.5 * np.sqrt(2) - 0.25 * 2 / 102
    np.testing.assert_allclose(weights, [telling, 1 - 0.25 * 4 / 104])


@pytest.mark.parametrize(("name", "kind"), [("chi2", "pearson"), ("g", "log-likelihood")])
def test_statistics_match_scipy(name, kind):
    seen, chance = np.array([[5.0, 0, 3], [1, 1, 6]]), np.array([[2.0, 2, 4]] * 2)
    expected = stats.power_divergence(seen, chance, axis=1, lambda_=kind).statistic
    np.testing.assert_allclose(STATISTICS[name](seen, chance), expected)


def test_the_search_finds_a_planted_formula(topics):
    planted = Formula("g", 0.5, -0.25, 10, gain=0.3, drop=0.1)
    counts = [
        documents_by_class(data.M, data.labels) for data in map(weigh, (topics(99), topics(99, 3)))
    ]
    best, explained = search([(*task, planted.weights(*task)) for task in counts])[0]
    assert astuple(best) == pytest.approx(astuple(planted))
    assert explained == pytest.approx([1, 1])


def test_the_search_on_the_development_data_gives_the_frozen_formula(real_corpus):
    """With `pytest -s`, this prints how much variance each candidate explains."""
    tasks = []
    for corpus in map(real_corpus, ("CR", "MR", "TREC")):
        rows = np.flatnonzero(~corpus.is_test)
        data = weigh(corpus.subset(rows[stratified_split(corpus.labels[rows], 0)["train"]]))
        learner = Learner(data.M, data.labels, n_components=DIMENSIONS, C=20.0)
        for _ in range(EPOCHS):
            learner.step(LEARNING_RATE)
        tasks.append((*documents_by_class(data.M, data.labels), learner.word_weights))
    fits = search(tasks)
    print("\nR^2 on CR, MR and TREC")
    for formula, explained in fits:
        print(*(f"{share:6.3f}" for share in explained), formula)
    best, explained = fits[0]
    assert astuple(best)[:4] == astuple(FROZEN)[:4]
    assert (best.gain, best.drop) == pytest.approx((FROZEN.gain, FROZEN.drop), rel=0.1)
    assert explained == pytest.approx([0.09, 0.21, 0.35], abs=0.03)
