import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.special import expit
from sklearn.decomposition import TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator

from termwise import ELSAClassifier
from termwise.core.errors import InputError


def test_follows_scikit_learn():
    check_estimator(ELSAClassifier(max_epochs=3), on_skip=None)


def test_zero_epochs_is_plain_lsa(corpus, logistic_oracle):
    X, y = corpus()
    peer = make_pipeline(
        TfidfTransformer(norm=None),
        TruncatedSVD(5, algorithm="arpack", random_state=0),
    )
    features = peer.fit_transform(X)
    coef, intercept = logistic_oracle(features, y)
    model = ELSAClassifier(n_components=5, max_epochs=0, random_state=0).fit(X, y)
    assert_allclose(model.predict_proba(X)[:, 1], expit(features @ coef + intercept), atol=0.01)
    assert model.n_epochs_ == 0
    assert (model.word_weights_ == 1).all()


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.csr_array, sparse.csc_array])
@pytest.mark.parametrize(
    ("part", "value"), [("indices", 10**9), ("indices", -1), ("indptr", 10**9)]
)
def test_a_damaged_matrix_is_refused(corpus, kind, part, value):
    X, y = corpus()
    model = ELSAClassifier(n_components=3, max_epochs=1).fit(kind(X), y)
    damaged = kind(X, copy=True)
    getattr(damaged, part)[5] = value
    with pytest.raises(InputError, match="X is a damaged"):
        model.predict(damaged)
    with pytest.raises(InputError, match="X is a damaged"):
        model.fit(damaged, y)
    with pytest.raises(InputError, match="X_val is a damaged"):
        model.fit(X, y, X_val=damaged, y_val=y)


def test_grid_search_over_text_with_fewer_terms_than_components():
    texts = ["a fine film", "a dull film", "what a film"] * 6
    labels = ["good", "bad", "unsure"] * 6
    pipeline = make_pipeline(CountVectorizer(), ELSAClassifier(max_epochs=2, random_state=0))
    grid = {"elsaclassifier__scheme": ["tfidf", "tfrf"]}
    search = GridSearchCV(pipeline, grid, cv=2).fit(texts, labels)
    assert search.predict(["fine", "dull"]).tolist() == ["good", "bad"]
    assert search.best_estimator_[-1].n_components_ == 3
    assert search.best_estimator_[-1].coef_.shape == (3, 4)


def test_a_class_of_one_document_stays_in_training():
    X, y = 5 * np.eye(3)[[0, 0, 0, 0, 1, 1, 2]], [0, 0, 0, 0, 1, 1, 2]
    model = ELSAClassifier(validation_fraction=0.9, max_epochs=2, random_state=0).fit(X, y)
    assert_array_equal(model.predict(X), y)


def test_given_validation_data_drives_the_stop_rule(corpus):
    X, y = corpus()
    names = np.array(["no", "yes"])[y]
    model = ELSAClassifier(n_components=5, learning_rate=0, random_state=0)
    model.fit(X[:200], names[:200], X_val=X[200:], y_val=names[200:])
    assert model.n_epochs_ == 32
    assert model.history_[-1]["valid_accuracy"] == model.score(X[200:], names[200:])
    assert model.history_[-1]["train_accuracy"] == model.score(X[:200], names[:200])


@pytest.mark.parametrize(
    ("parameters", "validation", "message"),
    [
        ({"solver": "worm"}, {}, "Did you mean 'warm'"),
        ({"n_components": 0}, {}, "n_components"),
        ({"max_epochs": 1.5}, {}, "max_epochs"),
        ({"learning_rate": -1}, {}, "learning_rate"),
        ({"C": 0}, {}, "C must"),
        ({"validation_fraction": 1}, {}, "validation_fraction"),
        ({}, {"X_val": np.eye(2)}, "together"),
        ({}, {"X_val": np.eye(2), "y_val": [0, 7]}, "label 7"),
    ],
)
def test_bad_input(parameters, validation, message):
    with pytest.raises(InputError, match=message):
        ELSAClassifier(**parameters).fit(np.eye(2), [0, 1], **validation)
