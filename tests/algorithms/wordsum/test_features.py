import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

from termwise.algorithms.wordsum.features import Reading, find_features
from termwise.algorithms.wordsum.table import WeightTable
from termwise.text.columns import Columns, HashedColumns
from termwise.text.corpus import Texts
from termwise.text.hashes import word_hashes

pieces_of = Reading().pieces_of


def features_of(texts, **reading):
    return find_features(Texts.of(texts), Reading(**reading))


def test_features_are_unit_rows_of_log_counts():
    texts = ["not good not good at all", "", "good", "all good"]
    features = features_of([text.split() for text in texts])
    names = [*features.words, *(" ".join(features.words[i] for i in p) for p in features.pairs)]
    oracle = TfidfVectorizer(ngram_range=(1, 2), use_idf=False, sublinear_tf=True).fit(texts)
    assert sorted(names) == sorted(oracle.vocabulary_)
    expected = oracle.transform(texts)[:, [oracle.vocabulary_[name] for name in names]]
    np.testing.assert_allclose(features.matrix.tocsr().toarray(), expected.toarray(), atol=1e-6)


def test_pieces():
    assert pieces_of("good") == [" goo", "good", "ood "]
    assert (pieces_of("of"), pieces_of("a")) == ([" of "], [])
    assert len(pieces_of("x" * 1000)) == 29


def test_edges_pair_with_the_outer_words_and_short_texts_are_not_scaled_up():
    features = features_of([["a", "b"], [], ["b"]], edges=True, least_length=2)
    assert features.pairs.tolist() == [[0, 1], [1, 2], [2, 0], [2, 1]]
    expected = [np.array([1, 1, 0, 1, 1, 1, 0]) / 5**0.5, [0] * 7, [0, 0.5, 0, 0, 0.5, 0, 0.5]]
    np.testing.assert_allclose(features.matrix.tocsr().toarray(), expected)


def test_a_margin_by_hand():
    weights = np.float16([[-1], [2], [-8], [0.5], [0.25]])
    listed = Columns(["not", "good"], np.array([[0, 1]]))
    table = WeightTable(listed, HashedColumns(word_hashes([" goo", "ness"])), weights, [0, 1])
    texts = [["not", "good"], ["good", "not"], ["goodness", "good"], []]
    margins = table.margins(features_of(texts))
    expected = np.array([-1 + 2 - 8, 2 - 1, 0.5 + 0.25 + 2, 0]) / np.sqrt(3) + 1
    np.testing.assert_allclose(np.diff(margins).ravel(), expected, atol=1e-6)
