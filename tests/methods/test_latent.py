from dataclasses import replace

import numpy as np
import pytest
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.neural_network import MLPClassifier

from termwise import Context
from termwise.algorithms.latent.formula import FROZEN, documents_by_class
from termwise.algorithms.logistic import fit_logistic
from termwise.methods.elsa_network import gradient_through_network
from termwise.methods.few_labels import labelled_rows, weigh_labelled_only, weigh_with_unlabelled
from termwise.methods.registry import METHODS, resolve
from termwise.methods.weighted import weigh


def test_every_relative_has_as_many_settings():
    relatives = [method for method in map(resolve, METHODS) if method.info.family == "latent"]
    assert {len(method.grid) for method in relatives} == {3}


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
@pytest.mark.parametrize("classes", [2, 3])
def test_the_gradient_through_the_network_is_that_of_the_squared_error(topics, classes):
    data, random = weigh(topics(40, classes)), np.random.default_rng(0)
    M, y = data.M, data.labels
    w, U = random.uniform(0.5, 2, M.shape[1]), random.normal(size=(M.shape[1], 4))
    net = MLPClassifier((3,), "tanh", max_iter=5, random_state=0).fit(M @ U, y)

    def error(w):
        errors = net.predict_proba(M @ (w[:, None] * U)) - np.eye(classes)[y]
        return np.sum(errors[:, 1:] ** 2 if classes == 2 else errors**2) / 2

    expected = [(error(w + h) - error(w - h)) / 2e-6 for h in 1e-6 * np.eye(len(w))]
    np.testing.assert_allclose(gradient_through_network(net, M, w, U, y), expected, atol=1e-6)


@pytest.mark.parametrize("name", ["bow_tfidf", "bow_formula"])
def test_bag_of_words_is_logistic_regression_on_scikit_learns_tfidf(topics, name):
    train, test = topics(40), topics(500, seed=1)
    seen = np.unique(train.tokens)
    counts = train.counts()[:, seen]
    tfidf = TfidfTransformer().fit(counts)
    scales = FROZEN.weights(*documents_by_class(counts, train.labels)) if "formula" in name else 1
    coef, intercept = fit_logistic(tfidf.transform(counts).toarray() * scales, train.labels, 20)
    expected = tfidf.transform(test.counts()[:, seen]).toarray() * scales @ coef + intercept > 0
    predicted = resolve(name).prepare(train, Context())({"C": 20}).predict(test)
    np.testing.assert_array_equal(predicted, expected.ravel())


def test_the_control_has_the_same_labelled_rows_and_no_others(topics):
    corpus = topics(120, 3)
    control, full = weigh_labelled_only(corpus, 0), weigh_with_unlabelled(corpus, 0)
    assert np.bincount(control.labels).tolist() == [10, 10, 10]
    np.testing.assert_array_equal(control.labels, full.labels)
    ours, theirs = (np.array(own.bag.columns.terms)[own.M.indices] for own in (control, full))
    np.testing.assert_array_equal(ours, theirs)
    assert control.unlabelled is None
    assert full.unlabelled.shape[0] == 90


@pytest.mark.parametrize(("name", "reads_it"), [("lsa_quarter", False), ("lsa_unlabelled", True)])
def test_only_one_of_the_pair_reads_the_hidden_text(topics, name, reads_it):
    corpus, test = topics(200), topics(200, seed=1)
    hidden = np.setdiff1d(np.arange(200), labelled_rows(corpus.labels, 0))
    tokens = corpus.tokens.reshape(200, -1).copy()
    tokens[hidden] = np.random.default_rng(0).permuted(tokens[hidden], axis=0)
    first, second = (
        resolve(name).but(dim=4).prepare(text, Context())({"C": 20}).predict(test)
        for text in (corpus, replace(corpus, tokens=tokens.ravel()))
    )
    assert (first != second).any() == reads_it
