import numpy as np
import pytest
from scipy import sparse
from scipy.special import softmax
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.linear_model import LogisticRegression

from termwise import Context
from termwise.algorithms.wordsum import views
from termwise.algorithms.wordsum.design import make_design
from termwise.algorithms.wordsum.features import Reading, find_features
from termwise.algorithms.wordsum.folds import fit_views
from termwise.algorithms.wordsum.mixing import Goal, learn_mix
from termwise.algorithms.wordsum.problems import Folds
from termwise.algorithms.wordsum.recipe import Recipe
from termwise.datasets.splits import held_out_folds
from termwise.methods.registry import resolve
from termwise.text.corpus import Texts, tokenize
from termwise.text.documents import Documents
from termwise.text.hashes import word_hashes


def train_wordsum(corpus, **context):
    return resolve("wordsum").prepare(corpus, Context(**context))({})


def problems_of(labels, weights):
    corpus = corpus_of(["a"] * len(labels), labels)
    return next(Folds(corpus, np.float32(weights)[:, None], 0, 1).blocks())


def corpus_of(texts, labels):
    return tokenize(Documents(texts, list(map(str, labels)), [False] * len(texts)), str.split)


def reviews(size=400):
    """ "not" flips the label, so no weights of single words fit."""
    random = np.random.default_rng(0)
    good, negated = random.integers(2, size=(2, size))
    filler = random.integers(50, size=size)
    texts = [
        f"w{w} {['very', 'not'][n]} {['horrible', 'wonderful'][g]}"
        for w, n, g in zip(filler, negated, good, strict=True)
    ]
    return corpus_of(texts, good ^ negated)


def margins(table, *texts):
    return table.margins(find_features(Texts.of([text.split() for text in texts]), table.reading))


def test_pairs_learn_negation():
    table = train_wordsum(reviews()).table
    found = margins(table, "very wonderful", "not wonderful", "very horrible", "not horrible")
    assert found.argmax(axis=1).tolist() == [1, 0, 0, 1]


def test_an_unlisted_word_weighs_what_it_would_if_listed():
    texts = ["wonderful film", "horrible film", "wonder of it", "horror of it"]
    texts, labels = [*texts, "wondrous day", "horrid day"], [1, 0] * 3
    corpus = corpus_of(texts, labels)
    unlisted = margins(train_wordsum(corpus).table, "wonderfully", "horribly")
    corpus.terms.extend(["wonderfully", "horribly"])
    listed = margins(train_wordsum(corpus).table, "wonderfully", "horribly")
    assert unlisted.argmax(axis=1).tolist() == [1, 0]
    np.testing.assert_allclose(unlisted, listed, rtol=0.01)


def test_noise_gets_no_confidence_even_when_texts_repeat():
    random = np.random.default_rng(0)
    texts = [" ".join(f"w{w}" for w in row) for row in random.integers(300, size=(700, 8))]
    labels = random.integers(2, size=600).tolist()
    table = train_wordsum(corpus_of(texts[:600] * 3, labels * 3)).table
    assert softmax(margins(table, *texts[600:]), axis=1).max(axis=1).mean() < 0.56


def test_few_rows_that_mislead_every_view_still_give_weights():
    texts = [f"w{row // 2} own{row}" for row in range(20)]  # each shared word has both labels
    trained = train_wordsum(corpus_of(texts, np.arange(20) % 2))
    assert margins(trained.table, *texts).argmax(axis=1).tolist() == [0, 1] * 10
    assert min(trained.learned.values()) > 0.1


def test_the_rarest_pairs_go_first():
    design = make_design(
        corpus_of(["a b", "a b c", "c d"], [0, 1, 0]), Recipe(Reading(), most_pairs=2)
    )
    assert design.pairs.tolist() == [[0, 1]]
    assert design.X.shape == (3, 5)


def test_ratios_by_hand():
    X = sparse.csr_array(np.float32([[1, 1, 0], [1, 0, 0], [0, 2, 0], [9, 9, 9]]))
    ratios = problems_of([1, 1, 0, 0], [1, 1, 1, 0]).ratios(X)[:, :1].T
    # Class 1 has 3 entries and class 0 has 1; with one more each, their shares are 2/3 and 1/3.
    np.testing.assert_allclose(ratios, np.log([[5 / 2, 3.5 / 5, 1]]), atol=1e-6)


@pytest.mark.parametrize("classes", [2, 4])
def test_the_discriminant_is_lda(classes):
    y = np.arange(400) % classes
    X = np.random.default_rng(0).normal(size=(400, 5)).astype(np.float32) + np.eye(5)[y]
    coef, intercept = views.discriminant(X, problems_of(y, np.ones(400)), 0)
    expected = LinearDiscriminantAnalysis(solver="eigen").fit(X, y).predict_proba(X)
    found = (X @ coef + intercept)[:, : 1 if classes == 2 else classes]
    found = np.column_stack([0 * found, found]) if classes == 2 else found
    np.testing.assert_allclose(softmax(found, axis=1), expected, atol=1e-4)


def test_the_mix_is_logistic_regression_without_negative_weights():
    random = np.random.default_rng(0)
    X = random.normal(size=(20_000, 3))
    y = (X @ [1, 0.2, -1] + random.logistic(size=len(X)) > 0.5).astype(int)
    weights, intercept = learn_mix(
        np.stack([-X.T / 2, X.T / 2], axis=2),
        Goal(np.eye(2)[y], np.ones(len(y)), True, np.zeros(2)),
    )
    oracle = LogisticRegression().fit(X[:, :2], y)  # so many rows outweigh its penalty
    np.testing.assert_allclose(weights, [*oracle.coef_[0], 0], atol=0.005)
    assert np.diff(intercept) == pytest.approx(oracle.intercept_, abs=0.005)


def test_folds_keep_copies_together_and_every_class_in_training():
    labels = np.array([0] * 20 + [1] * 10 + [2, 2, 3])
    originals = np.array([*range(10), *range(10), *range(20, 30), 30, 30, 0])
    folds = list(held_out_folds(labels, originals, 0))
    assert np.sum(folds, axis=0).tolist() == ([0] + [1] * 9) * 2 + [1] * 10 + [0] * 3
    for held in folds:
        assert set(labels[~held]) == {0, 1, 2, 3}
        assert set(originals[held]).isdisjoint(originals[~held])


def test_large_data_needs_one_fold():
    corpus = corpus_of([f"w{row}" for row in range(12_000)], np.arange(12_000) % 2)
    bayes = views.View(make_design(corpus, Recipe()).X, views.naive_bayes)
    assert len(fit_views(corpus, {"bayes": bayes}, Recipe(), 0, 1).rows) == 12_000 / 5


@pytest.mark.parametrize("part", ["pairs", "pieces", "bayes", "svm", "class_ratios"])
def test_an_ablation_changes_the_model_and_only_pairs_learn_negation(part):
    corpus = reviews()
    train, test = corpus.subset(np.arange(300)), corpus.subset(np.arange(300, 400))
    whole, ablated = (
        resolve("wordsum").but(**changes).prepare(train, Context())({})
        for changes in ({}, {part: False})
    )
    assert not np.allclose(whole.margins(test), ablated.margins(test))
    assert (np.mean(ablated.predict(test) == test.labels) > 0.95) == (part != "pairs")


@pytest.mark.parametrize("reading", [Reading(), Recipe().reading])
def test_the_compiled_design_is_what_prediction_finds(reading):
    corpus = corpus_of(
        ["a bb a bb c", "", "é日本語x " + "long" * 20, "c", "bb bb bb"], [0, 1, 0, 1, 0]
    )
    design = make_design(corpus, Recipe(reading, short_share=0.5))
    features = find_features(corpus, design.reading)
    assert design.pairs.tolist() == features.pairs.tolist()
    np.testing.assert_allclose(design.X.toarray(), features.matrix.tocsr().toarray(), atol=1e-6)
    for word, row in zip(design.terms, design.piece_basis.toarray(), strict=True):
        assert sorted(np.repeat(design.pieces, row.astype(int))) == sorted(
            word_hashes(reading.pieces_of(word))
        )


def test_past_the_budget_pieces_have_one_length_and_the_commonest_words_none():
    corpus = corpus_of(["common rare", "common", "common"], [0, 1, 0])
    pieces = make_design(corpus, Recipe(most_running_pieces=10)).pieces
    np.testing.assert_array_equal(pieces, word_hashes([" rar", "rare", "are "]))


def test_a_handful_of_rows_gives_no_confidence(topics):
    test, gaps = topics(600, seed=99), []
    for seed in range(12):
        shares = train_wordsum(topics(8, seed=seed)).predict_proba(test)
        gaps.append(shares.max(axis=1).mean() - np.mean(shares.argmax(axis=1) == test.labels))
    assert np.mean(gaps) < 0.05


def test_a_single_word_is_less_sure_than_a_text(real_corpus):
    reviews = real_corpus("CR")
    test, train = (
        reviews.subset(np.flatnonzero((np.arange(len(reviews)) % 3 > 0) == side)) for side in (0, 1)
    )
    shares = train_wordsum(train).predict_proba(
        Texts.of([own[len(own) // 2 :][:1] for own in test])
    )
    assert shares.max(axis=1).mean() < np.mean(shares.argmax(axis=1) == test.labels) + 0.06


def test_for_macro_f1_a_rare_class_is_given_more_often():
    """Of the texts with "maybe", 3 in 10 are of the rare class, and no others are."""
    words = np.random.default_rng(0).integers(40, size=(2000, 3))
    texts = [
        f"{'maybe' if n < 200 else 'plain'} w{a} w{b} w{c}" for n, (a, b, c) in enumerate(words)
    ]
    corpus = corpus_of(texts, [1] * 60 + [0] * 1940)
    new = Texts.of([[first, "w1", "w2", "w3"] for first in ("maybe", "plain")])
    found = [
        train_wordsum(corpus, metric=m).predict(new).tolist() for m in ("accuracy", "macro_f1")
    ]
    assert found == [[0, 0], [1, 0]]


def test_many_classes_are_stored_in_bytes(topics):
    model, test = train_wordsum(topics(600, 6)), topics(300, 6, seed=1)
    assert model.table.weights.dtype == np.int8
    assert np.mean(model.predict(test) == test.labels) > 0.85
