from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfTransformer

from termwise.algorithms.latent.formula import FROZEN, class_counts
from termwise.methods.pending import contenders
from termwise.methods.pending.contender import Training
from termwise.methods.pending.contenders import CONTENDERS, GRID
from termwise.methods.pending.latent_names import LABELS
from termwise.methods.pending.unlabelled import (
    labelled_rows,
    weigh_labelled_only,
    weigh_with_unlabelled,
)


def test_every_contender_has_a_label_and_as_many_settings():
    assert list(CONTENDERS) == list(LABELS)
    assert {len(contender.grid) for contender in CONTENDERS.values()} == {3}


@pytest.mark.parametrize(("n_classes", "n_components"), [(2, 200), (3, 20)])
@pytest.mark.parametrize("name", CONTENDERS)
def test_it_learns_and_no_fit_affects_the_next(topics, monkeypatch, name, n_classes, n_components):
    monkeypatch.setattr(contenders, "N_COMPONENTS", n_components)
    fit = CONTENDERS[name].prepare(Training(topics(400, n_classes), seed=0))
    test = topics(200, n_classes, seed=1)
    predicted = fit(GRID[0])(test)
    assert np.mean(predicted == test.labels) > 0.8
    fit(GRID[-1])
    np.testing.assert_array_equal(fit(GRID[0])(test), predicted)


@pytest.mark.parametrize("name", ["bow", "bow_formula"])
def test_bag_of_words_matches_scikit_learn(topics, logistic_oracle, name):
    train, test = topics(40), topics(500, seed=1)
    seen = np.unique(train.tokens)
    counts = train.counts()[:, seen]
    tfidf = TfidfTransformer().fit(counts)
    scales = FROZEN.weights(*class_counts(counts, train.labels)) if "formula" in name else 1
    coef, intercept = logistic_oracle(tfidf.transform(counts).toarray() * scales, train.labels, 20)
    expected = tfidf.transform(test.counts()[:, seen]) @ (scales * coef) + intercept > 0
    predicted = CONTENDERS[name].prepare(Training(train, seed=0))({"C": 20})(test)
    np.testing.assert_array_equal(predicted, expected)


def test_the_control_has_the_same_labelled_rows_and_no_others(topics):
    corpus = topics(120, 3)
    control, full = weigh_labelled_only(corpus, 0), weigh_with_unlabelled(corpus, 0)
    assert np.bincount(control.labels).tolist() == [10, 10, 10]
    np.testing.assert_array_equal(control.labels, full.labels)
    np.testing.assert_array_equal(control.terms[control.M.indices], full.terms[full.M.indices])
    assert control.unlabelled is None
    assert full.unlabelled.shape[0] == 90


@pytest.mark.parametrize(("name", "reads_it"), [("lsa_quarter", False), ("lsa_unlabelled", True)])
def test_only_one_of_the_pair_reads_the_hidden_text(topics, monkeypatch, name, reads_it):
    monkeypatch.setattr(contenders, "N_COMPONENTS", 4)
    corpus, test = topics(200), topics(200, seed=1)
    hidden = np.setdiff1d(np.arange(200), labelled_rows(corpus.labels, 0))
    tokens = corpus.tokens.reshape(200, -1).copy()
    tokens[hidden] = np.random.default_rng(0).permuted(tokens[hidden], axis=0)
    first, second = (
        CONTENDERS[name].prepare(Training(text, seed=0))(GRID[1])(test)
        for text in (corpus, replace(corpus, tokens=tokens.ravel()))
    )
    assert (first != second).any() == reads_it
