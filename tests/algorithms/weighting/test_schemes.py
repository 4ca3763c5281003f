from math import log, log2

import numpy as np
import pytest
from gensim.matutils import Sparse2Corpus, corpus2dense
from gensim.models import OkapiBM25Model, TfidfModel
from numpy.testing import assert_allclose
from scipy import sparse
from scipy.stats import chi2_contingency, entropy
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import mutual_info_score
from sklearn.preprocessing import normalize

from termwise.algorithms.weighting.schemes import SCHEMES, SUPERVISED_SCHEMES, fit_weighting
from termwise.core.errors import InputError

COUNTS = np.array([[4, 1, 0, 0], [1, 0, 0, 0], [1, 2, 1, 0], [0, 0, 0, 0], [2, 0, 0, 0]])
LABELS = np.array([1, 0, 1, 0, 0])
TABLE = np.array([[3, 1], [1, 4]])  # a, b, c, d of term 1


def weigh(scheme, counts=COUNTS, y=LABELS, **options):
    return fit_weighting(scheme, counts, y, **options).apply(counts).toarray()


@pytest.fixture
def counts():
    return np.random.default_rng(0).poisson(np.linspace(0.2, 2, 12), (40, 12))


def through_gensim(model_class, counts, **options):
    corpus = list(Sparse2Corpus(sparse.csr_matrix(counts), documents_columns=False))
    return corpus2dense(model_class(corpus, **options)[corpus], counts.shape[1], dtype=float).T


@pytest.mark.parametrize(
    ("scheme", "expected"),
    [
        ("tfchi2", chi2_contingency(TABLE, correction=False).statistic),
        ("tfig", mutual_info_score(None, None, contingency=TABLE)),
        ("tfgr", mutual_info_score(None, None, contingency=TABLE) / entropy([4, 5])),
        ("tfor", log(12)),
        ("tfrf", log(5)),
    ],
)
def test_supervised_weight(scheme, expected):
    weighting = fit_weighting(scheme, COUNTS, LABELS)
    assert weighting.weights[1] == pytest.approx(expected)
    assert_allclose(weigh(scheme), normalize(COUNTS * weighting.weights))


@pytest.mark.parametrize(
    ("scheme", "expected"),
    [
        ("none", 4),
        ("nbow", 4 / 5),
        ("binary_unary", 1),
        ("raw_idf", 4 * log(5 / 4)),
        ("relative_smooth", 4 / 5 * log(1 + 5 / 4)),
        ("log_prob", (1 + log(4)) * log(1 / 4)),
        ("dtb", (1 + log2(3)) * log2(5 / 4) / 2.4),
        ("bm25_thesis", log(1.5 / 4.5) * 2.2 * 4 / (4 + 1.2 * (0.25 + 0.75 * 5 / 2.4))),
    ],
)
def test_first_entry_by_hand(scheme, expected):
    assert weigh(scheme)[0, 0] == pytest.approx(expected)


def test_max_idf():
    assert_allclose(fit_weighting("raw_max", COUNTS).weights, [0, log(2), log(4), 0])


def test_dtb_pivots_on_tokens():
    weighted = weigh("dtb", slope=0.25)
    assert weighted[2, 1] == pytest.approx(2 * log2(5 / 2) / (0.75 * 2.4 + 0.25 * 4))


def test_tfidf_equals_scikit_learn(counts):
    for norm in (None, "l2"):
        expected = TfidfTransformer(norm=norm).fit_transform(counts).toarray()
        assert_allclose(weigh("tfidf", counts, normalize=bool(norm)), expected)


def test_dtb_equals_gensim(counts):
    expected = through_gensim(TfidfModel, counts, smartirs="dfc")
    assert_allclose(weigh("dtb", counts, normalize=True), expected)


def test_bm25_equals_gensim(counts):
    def okapi(corpus):
        model = OkapiBM25Model(corpus, k1=1.7)
        model.avgdl = counts.sum(axis=1).mean()  # gensim averages distinct terms, not tokens
        return model

    expected = through_gensim(okapi, counts)
    assert_allclose(weigh("bm25", counts, k1=1.7), expected, rtol=1e-6)


def test_tfig_and_tfgr_give_one_matrix():
    assert_allclose(weigh("tfig"), weigh("tfgr"))


def test_an_independent_term_gains_exactly_nothing():
    counts = np.array([[1, 0, 0, 0, 0, 0, 0, 0, 0, 0] * 2]).T
    assert not weigh("tfig", counts, np.repeat([0, 1], 10)).any()


@pytest.mark.parametrize("scheme", SUPERVISED_SCHEMES)
def test_many_classes_take_the_largest_weight(scheme, counts):
    y = np.arange(40) % 3
    each = [fit_weighting(scheme, counts, y == label).weights for label in range(3)]
    assert_allclose(fit_weighting(scheme, counts, y).weights, np.max(each, axis=0))


@pytest.mark.parametrize("scheme", SCHEMES)
def test_unseen_terms_and_empty_documents_stay_finite(scheme):
    new = sparse.csr_matrix([[0, 0, 0, 0], [0.3, 0, 1, 5]])
    weighted = fit_weighting(scheme, COUNTS, LABELS).apply(new).toarray()
    assert np.isfinite(weighted).all()
    assert not weighted[0].any()
    assert new.data.tolist() == [0.3, 1, 5]


def test_signed_counts_keep_their_sign():
    assert_allclose(weigh("tfidf", -COUNTS), -weigh("tfidf"))


def test_stored_zeros_and_repeated_entries_are_not_documents():
    untidy = sparse.csr_matrix(([1, 1, 0, 1], [0, 0, 1, 1], [0, 3, 4]))
    assert_allclose(weigh("log_idf", untidy), weigh("log_idf", untidy.toarray()))


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fit_weighting("tfidff", COUNTS), "Did you mean 'tfidf'"),
        (lambda: fit_weighting("tfig", COUNTS), "needs y"),
        (lambda: fit_weighting("dtb", [[1, 0], [0, -2]]), "row 1, column 1 holds -2"),
        (lambda: fit_weighting("none", [[np.nan]]), "row 0, column 0 holds nan"),
        (lambda: fit_weighting("dtb", COUNTS, slope=2), "slope"),
        (lambda: fit_weighting("none", COUNTS).apply(COUNTS[:, :2]), "have 2 terms"),
    ],
)
def test_bad_input(call, message):
    with pytest.raises(InputError, match=message):
        call()
