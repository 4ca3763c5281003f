import sys

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from termwise import Context, TextClassifier
from termwise.core.errors import InputError
from termwise.core.files import save_arrays
from termwise.experiments.inputs import TaskData
from termwise.methods.registry import resolve
from termwise.methods.selection import prepared
from termwise.text.columns import Columns
from termwise.text.corpus import tokenize
from termwise.text.documents import Documents

TRAIN, TEST = np.arange(120), np.arange(120, 150)


def made_up(classes, step=6):
    """Texts whose classes draw from overlapping ranges of words. The last text is empty."""
    random = np.random.default_rng(0)
    labels = np.arange(150) % classes
    texts = [" ".join(f"w{n + step * y}" for n in random.integers(0, 10, 8)) for y in labels]
    texts[-1] = ""
    return texts, tokenize(Documents(texts, list(map(str, labels)), [False] * 150), str.split)


def test_ngrams_are_scikit_learns():
    texts, corpus = made_up(3)
    theirs = CountVectorizer(ngram_range=(1, 2)).fit(texts[:120])
    ours = Columns.of(corpus.subset(TRAIN), pairs=True)
    # The columns come in another order, which inner products ignore.
    expected = theirs.transform(texts) @ theirs.transform(texts[:120]).T
    assert np.array_equal(
        (ours.counts(corpus) @ ours.counts(corpus.subset(TRAIN)).T).toarray(), expected.toarray()
    )


@pytest.mark.parametrize(("classes", "beta"), [(2, 0.25), (2, 0), (3, 0.25), (3, 1)])
def test_nbsvm_follows_the_papers_equations(classes, beta):
    texts, corpus = made_up(classes, step=2)
    counter = CountVectorizer(ngram_range=(1, 2), binary=True).fit(texts[:120])
    present, C, expected = counter.transform(texts).toarray(), 0.1, []
    for label in [1] if classes == 2 else range(classes):
        y = np.where(corpus.labels[TRAIN] == label, 1, -1)
        p, q = (1 + present[TRAIN][y == side].sum(axis=0) for side in (1, -1))
        x = np.c_[present * np.log((p / p.sum()) / (q / q.sum())), np.ones(150)]

        def objective(w, x=x[TRAIN], y=y):
            slack = np.maximum(0, 1 - y * (x @ w))
            return w @ w / 2 + C * slack @ slack, w - 2 * C * x.T @ (y * slack)

        w = minimize(objective, np.zeros(x.shape[1]), jac=True, method="L-BFGS-B").x
        bayes = np.r_[np.full(len(w) - 1, np.abs(w[:-1]).mean()), 0]
        expected.append(x[TEST] @ ((1 - beta) * bayes + beta * w))
    model = resolve("nbsvm").prepare(corpus.subset(TRAIN), Context())({"C": C, "beta": beta})
    margins = model.margins(corpus.subset(TEST))
    assert (np.diff(margins) if classes == 2 else margins) == pytest.approx(
        np.transpose(expected), abs=0.01
    )


def test_every_peer_has_eight_settings():
    peers = (
        "nbsvm",
        "tfidf_svm",
        "fasttext",
        "mean_vectors",
        "nb_plus_vectors",
        "minilm",
        "char_svm",
    )
    assert {len(resolve(name).grid) for name in peers} == {8}


def test_the_tfidf_svm_is_scikit_learns():
    texts, corpus = made_up(3, step=2)
    theirs = make_pipeline(TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True), LinearSVC(C=3))
    expected = theirs.fit(texts[:120], corpus.labels[TRAIN]).decision_function(texts[120:])
    model = resolve("tfidf_svm").prepare(corpus.subset(TRAIN), Context())({"ngrams": 2, "C": 3})
    assert model.margins(corpus.subset(TEST)) == pytest.approx(expected, abs=0.02)


def test_a_class_that_training_lacks_shifts_no_other():
    _, corpus = made_up(3)
    rows = TRAIN[corpus.labels[TRAIN] > 0]
    fit = prepared(resolve("nbsvm"), corpus.subset(rows), Context(), ())
    predict = fit({"C": 1, "beta": 1}).predict
    assert list(predict(corpus.subset(rows))) == list(corpus.labels[rows])


def test_without_fasttext_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "fasttext", None)
    with pytest.raises(InputError, match="conda install"):
        resolve("fasttext").prepare(made_up(2)[1], Context())


def test_the_ceiling_finds_each_documents_own_row(tmp_path):
    _, corpus = made_up(3)
    rows = {"rows": np.eye(3)[corpus.labels]}
    save_arrays(tmp_path / "rows.npz", "encoded", 1, {"seconds": 0}, rows)
    context = TaskData(corpus, None)._with_encoded(tmp_path / "rows.npz").context(0)
    predict = resolve("minilm").prepare(corpus.subset(TRAIN), context)({"C": 1}).predict
    assert list(predict(corpus.subset(TEST[::-1]))) == list(corpus.labels[TEST[::-1]])


@pytest.mark.parametrize("method", ["nbsvm", "tfidf_svm", "char_svm"])
def test_for_macro_f1_a_peer_is_shifted_as_wordsum_is(method):
    """Of the texts with "maybe", 3 in 10 are of the rare class, and no others are."""
    words = np.random.default_rng(0).integers(20, size=(3000, 3))
    texts = [
        f"{'maybe' if n < 300 else 'plain'} w{a} w{b} w{c}" for n, (a, b, c) in enumerate(words)
    ]
    model = TextClassifier(method, metric="macro_f1", test=False).fit(texts, [1] * 90 + [0] * 2910)
    assert model.predict(texts[:300]).sum() > 100 > model.predict(texts[300:]).sum()
