import sys

import numpy as np
import pytest
from scipy.optimize import minimize
from sklearn.feature_extraction.text import CountVectorizer

from termwise.algorithms.embeddings.encoder import mean_states
from termwise.core.errors import InputError
from termwise.methods.pending.ceiling import on_encoded
from termwise.methods.pending.contender import Training
from termwise.methods.pending.names import FAMILIES
from termwise.methods.pending.ngrams import NGrams
from termwise.methods.pending.peers import CONTENDERS, nbsvm_margins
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
    ours = NGrams(corpus.subset(TRAIN))
    # The columns come in another order, which inner products ignore.
    expected = theirs.transform(texts) @ theirs.transform(texts[:120]).T
    assert np.array_equal(
        (ours.counts(corpus) @ ours.training_counts.T).toarray(), expected.toarray()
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
    margins = nbsvm_margins(Training(corpus.subset(TRAIN), 0))({"C": C, "beta": beta})
    assert margins(corpus.subset(TEST)) == pytest.approx(np.transpose(expected), abs=0.01)


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("name", FAMILIES["peers"])
def test_every_peer_has_eight_settings_and_repeatably_learns(name, classes):
    if name == "fasttext":
        pytest.importorskip("fasttext")
    _, corpus = made_up(classes)
    vectors = np.eye(len(corpus.terms), dtype=np.float32)
    contender, training = CONTENDERS[name], Training(corpus.subset(TRAIN), 0, vectors)
    first, second = (
        contender.prepare(training)(contender.grid[-1])(corpus.subset(TEST)) for _ in range(2)
    )
    assert len(contender.grid) == 8
    assert list(first) == list(second)
    assert np.mean(first == corpus.labels[TEST]) >= 0.9


def test_a_class_that_training_lacks_shifts_no_other():
    _, corpus = made_up(3)
    rows = TRAIN[corpus.labels[TRAIN] > 0]
    predict = CONTENDERS["nbsvm"].prepare(Training(corpus.subset(rows), 0))({"C": 1, "beta": 1})
    assert list(predict(corpus.subset(rows))) == list(corpus.labels[rows])


def test_without_fasttext_the_error_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "fasttext", None)
    with pytest.raises(InputError, match="conda install"):
        CONTENDERS["fasttext"].prepare(Training(made_up(2)[1], 0))


def test_encoded_documents_come_back_in_their_order():
    pieces = [[3] * 300, [4], [6] * 300, [0, 0], [8] * 300]
    rows = mean_states(pieces, lambda ids: np.stack([ids, np.ones_like(ids)], axis=2))
    assert rows[:, 0] / rows[:, 1] == pytest.approx([3, 4, 6, 0, 8])
    assert np.linalg.norm(rows, axis=1) == pytest.approx(1)


def test_the_ceiling_finds_each_documents_own_row():
    _, corpus = made_up(3)
    contender = on_encoded(corpus, np.eye(3)[corpus.labels])
    predict = contender.prepare(Training(corpus.subset(TRAIN), 0))({"C": 1})
    assert list(predict(corpus.subset(TEST[::-1]))) == list(corpus.labels[TEST[::-1]])
