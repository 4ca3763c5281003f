import numpy as np
import pytest
from scipy import sparse
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.model_selection import GridSearchCV
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

from termwise import SoftCosineClassifier, WMDClassifier, similarity_matrix, wmd_neighbors
from termwise.core.errors import InputError

WORDS = ["cat", "dog", "cow", "fox", "bus", "car", "van", "cab"]
LABELS = ["animal"] * 4 + ["vehicle"] * 4
VECTORS = np.repeat(np.eye(2), 4, axis=0) + np.random.default_rng(0).normal(0, 0.05, (8, 2))


@parametrize_with_checks([SoftCosineClassifier(), WMDClassifier()])
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    "classifier",
    [
        SoftCosineClassifier(S=similarity_matrix(VECTORS)),
        SoftCosineClassifier(vectors=VECTORS),
        WMDClassifier(vectors=VECTORS),
    ],
)
def test_classifies_words_it_never_saw_in_a_grid_search(classifier):
    pipeline = make_pipeline(CountVectorizer(vocabulary=WORDS), clone(classifier))
    name = f"{pipeline.steps[-1][0]}__n_neighbors"
    search = GridSearchCV(pipeline, {name: [100, 1]}, cv=2).fit(WORDS, LABELS)
    assert search.cv_results_["mean_test_score"].tolist() == [0.5, 1]
    assert search.predict(["a van", "a cat, a cow and a car"]).tolist() == ["vehicle", "animal"]


def test_plain_cosine_equals_scikit_learns():
    rng = np.random.default_rng(0)
    X, y = rng.normal(size=(90, 6)), rng.choice(["a", "b", "c"], 60)
    ours = SoftCosineClassifier(4).fit(X[:60], y)
    theirs = KNeighborsClassifier(4, metric="cosine").fit(X[:60], y)
    np.testing.assert_allclose(ours.kneighbors(X[60:], 7), theirs.kneighbors(X[60:], 7), atol=1e-6)
    np.testing.assert_array_equal(ours.predict_proba(X[60:]), theirs.predict_proba(X[60:]))
    np.testing.assert_array_equal(ours.predict(X[60:]), theirs.predict(X[60:]))


def test_wmd_without_vectors_has_one_hot_words():
    X = sparse.random_array((40, 8), density=0.25, rng=0).tocsr()
    assert {0, 1, 2} <= set(np.diff(X[:20].indptr)) & set(np.diff(X[20:].indptr))
    distances, _ = WMDClassifier().fit(X[:20], np.arange(20) % 2).kneighbors(X[20:], 20)
    expected, _ = wmd_neighbors(X[20:], X[:20], np.eye(8), 20)
    np.testing.assert_allclose(distances, expected, atol=1e-6)


@pytest.mark.parametrize(
    ("classifier", "message"),
    [
        (SoftCosineClassifier(0), "n_neighbors must be"),
        (SoftCosineClassifier(S=np.eye(3)), "S must be"),
        (SoftCosineClassifier(S=np.eye(2), vectors=np.eye(2)), "not both"),
        (WMDClassifier(vectors=VECTORS), "vectors has 8 rows"),
    ],
)
def test_fit_rejects_bad_settings(classifier, message):
    with pytest.raises(InputError, match=message):
        classifier.fit(np.eye(2), [0, 1])
