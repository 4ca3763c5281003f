import inspect
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import get_scorer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.multiclass import OneVsRestClassifier
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import LinearSVC

import termwise
from termwise import TextClassifier
from termwise.cli.main import main

NOTES = Path(__file__).parents[1] / "models" / "fixtures" / "notes.csv"
FRAME = pd.read_csv(NOTES)
TEXTS, LABELS = FRAME["text"], FRAME["label"]


@pytest.mark.parametrize("method", ["wordsum", "nbsvm", "bm25"])
def test_it_saves_the_file_that_fit_saves(method, tmp_path):
    assert main(["fit", str(NOTES), "--method", method, "--out", str(tmp_path / "cli.zip")]) == 0
    fitted = TextClassifier(method).fit(TEXTS, LABELS)
    fitted.info_.update(text_column="text", label_column="label")
    fitted.save(tmp_path / "python.zip")
    assert (tmp_path / "python.zip").read_bytes() == (tmp_path / "cli.zip").read_bytes()


@pytest.mark.parametrize("labels", [(10, 2, -1), (2.0, 10.0, 1.0), (True, False, True), "cab"])
def test_labels_keep_their_type_and_order(labels):
    y = LABELS.map(dict(zip(sorted(set(LABELS)), labels, strict=True))).to_numpy()
    fitted = TextClassifier().fit(TEXTS, y)
    assert fitted.classes_.tolist() == sorted(set(labels))
    assert fitted.predict(TEXTS).dtype == y.dtype
    np.testing.assert_array_equal(fitted.predict(TEXTS), y)
    np.testing.assert_array_equal(fitted.classes_[fitted.predict_proba(TEXTS).argmax(axis=1)], y)


@pytest.mark.parametrize(
    "form", [list, np.array, lambda s: s.set_axis(s.index[::-1]), pd.DataFrame]
)
def test_any_container_of_texts_will_do(form):
    texts = form(TEXTS.tolist() if form is np.array else TEXTS)
    assert TextClassifier("bow").fit(texts, LABELS).score(texts, LABELS) == 1


def test_it_works_in_scikit_learns_tools():
    lower = FunctionTransformer(lambda texts: [text.upper() for text in texts])
    pipeline = make_pipeline(lower, TextClassifier(test=False))
    assert cross_val_score(pipeline, TEXTS, LABELS, cv=3, scoring="f1_macro").mean() > 0.6
    grid = [{"method": ["constant"]}, {"method": ["bow"], "setting": [{"C": 1}, {"C": 30}]}]
    search = GridSearchCV(TextClassifier(), grid, cv=3, scoring="neg_log_loss").fit(TEXTS, LABELS)
    assert search.best_estimator_.info_["settings"] == {"C": 30}
    with pytest.raises(NotFittedError):
        clone(search.best_estimator_).predict(TEXTS)


MARKS = (np.random.default_rng(0).random((120, 3)) < 0.4).astype(int)
MARKED = [
    " ".join([*np.array(["ox", "elk", "yak"])[row > 0], f"w{n % 17}"])
    for n, row in enumerate(MARKS)
]
OF_SEVERAL = ["f1_micro", "f1_macro", "roc_auc", "average_precision"]


@pytest.mark.parametrize(
    ("y", "scorers"),
    [
        (MARKS, OF_SEVERAL),
        (MARKS[:, :2] > 0, OF_SEVERAL),
        (pd.DataFrame(MARKS[:, :2], columns=["ox", "elk"]), OF_SEVERAL),
        (MARKS[:, 0], ["f1", "roc_auc", "average_precision"]),
        (np.array([10, 2, 7])[MARKS.argmax(axis=1)], ["roc_auc_ovr", "top_k_accuracy"]),
    ],
)
def test_it_answers_and_is_scored_as_one_vs_rest_is(y, scorers):
    peer = OneVsRestClassifier(make_pipeline(CountVectorizer(), LogisticRegression(C=100)))
    ours, peer = TextClassifier(test=False).fit(X=MARKED, y=y), peer.fit(X=MARKED, y=y)
    np.testing.assert_array_equal(ours.classes_, peer.classes_)
    np.testing.assert_array_equal(ours.predict(X=MARKED), peer.predict(X=MARKED))
    assert ours.predict_proba(X=MARKED).shape == peer.predict_proba(X=MARKED).shape
    signs = (model.decision_function(X=MARKED) > 0 for model in (ours, peer))
    np.testing.assert_array_equal(*signs)
    for scorer in map(get_scorer, ["accuracy", *scorers]):
        assert scorer(ours, MARKED, y) == pytest.approx(scorer(peer, MARKED, y))
    assert not hasattr(ours, "set_predict_request")  # the texts are no metadata


def test_an_estimator_of_raw_text_is_tuned_but_not_saved(tmp_path):
    own = make_pipeline(CountVectorizer(), MultinomialNB())
    own.grid = {"multinomialnb__alpha": [1e9, 0.1], "countvectorizer__max_features": [1, None]}
    fitted = TextClassifier(own).fit(TEXTS, LABELS)
    expected = clone(own).set_params(**fitted.info_["settings"]).fit(TEXTS, LABELS)
    assert fitted.info_["settings"]["countvectorizer__max_features"] is None
    np.testing.assert_allclose(fitted.predict_proba(TEXTS), expected.predict_proba(TEXTS))
    with pytest.raises(ValueError, match="neither saved nor explained"):
        fitted.save(tmp_path / "model.zip")
    assert not list(tmp_path.iterdir())


def test_an_estimator_keeps_its_grid_when_cloned_and_sees_the_labels_as_given():
    own = make_pipeline(CountVectorizer(), LinearSVC(class_weight={0: 1, 1: 2}))
    own.grid, y = {"linearsvc__C": [1e-6, 10]}, pd.Series(LABELS == "travel", dtype="Int64")
    fitted = clone(TextClassifier(own)).fit(TEXTS, y)
    assert set(fitted.info_["settings"]) == {"linearsvc__C"}
    assert fitted.predict(TEXTS).dtype.kind == "i"
    setting = {"countvectorizer__binary": True}
    assert (
        TextClassifier(own, setting=setting).fit(TEXTS, y).info_["settings"].items()
        > setting.items()
    )


def test_a_numpy_setting_is_saved(tmp_path):
    TextClassifier("identity", setting={"k": np.int64(3)}).fit(TEXTS, LABELS).save(tmp_path / "m")
    assert termwise.load_model(tmp_path / "m").info["settings"] == {"k": 3}


@pytest.mark.parametrize(
    ("options", "texts", "y", "message"),
    [
        ({"method": "wordsun"}, TEXTS, LABELS, "Did you mean 'wordsum'"),
        ({"method": "bow", "setting": {"c": 1}}, TEXTS, LABELS, "Did you mean 'C'"),
        ({"method": "mean_vectors"}, TEXTS, LABELS, "needs --vectors"),
        ({"metric": "f1"}, TEXTS, LABELS, "macro_f1"),
        ({"precision": 95}, TEXTS, LABELS, "from 0 to 1"),
        ({"precision": 0.9}, MARKED, MARKS, "one label a text"),
        ({}, TEXTS[1:], LABELS, "29 texts, but 30 labels"),
        ({}, ["a", None], [0, 1], "text 1 is None"),
        ({}, ["a", "b"], ["x", None], "label 1 is missing"),
        ({}, ["a", "b"], [1, 1], "two classes"),
        ({}, "ab", [0, 1], "list of texts"),
    ],
)
def test_bad_input_is_named(options, texts, y, message):
    with pytest.raises(ValueError, match=message):
        TextClassifier(**options).fit(texts, y)


@pytest.mark.parametrize("name", termwise.__all__)
def test_everything_public_has_a_docstring(name):
    public = getattr(termwise, name)
    assert public.__doc__
    for attribute, member in inspect.getmembers(public, inspect.isfunction):
        if member.__module__.startswith("termwise") and not attribute.startswith("_"):
            assert inspect.getdoc(member), attribute
