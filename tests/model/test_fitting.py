import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import f1_score

from termwise.data.documents import Documents
from termwise.errors import InputError
from termwise.model import fitting
from termwise.model.file import load_model, save_model
from termwise.model.fitting import fit_model
from termwise.model.holdout import at_most, hold_out, scores
from termwise.model.names import METHODS


def labelled(texts, labels):
    return Documents(texts, labels, [False] * len(texts))


def documents(size=90, classes=3, signal=3):
    """Class c<i> owns the words k<i>x0 to k<i>x3; all share the others."""
    random = np.random.default_rng(0)
    data = Documents()
    for row in range(size):
        own = [f"k{row % classes}x{word}" for word in random.integers(4, size=signal)]
        shared = [f"w{word}" for word in random.integers(200, size=4)]
        data.add(" ".join(own + shared), f"c{row % classes}")
    return data


@pytest.mark.parametrize("method", METHODS)
def test_learns_explains_and_survives_saving(method, tmp_path):
    model = fit_model(documents(), method)
    new = ["k2x0 k2x1 k2x3 unseen", "K0X1 k0x2 k0x0"]
    assert model.predict(new).tolist() == ["c2", "c0"]
    assert set(model.explain(new)[0]) == {"k2x0", "k2x1", "k2x3"}
    assert set(model.info["telling_words"][1][:4]) == {"k1x0", "k1x1", "k1x2", "k1x3"}
    assert model.info["test"]["model"]["accuracy"] > 0.8
    assert model.info["test"]["majority"]["accuracy"] == pytest.approx(1 / 3)

    save_model(tmp_path / "model.zip", model)
    loaded = load_model(tmp_path / "model.zip")
    probabilities = loaded.predict_proba([*new, ""])
    np.testing.assert_array_equal(probabilities, model.predict_proba([*new, ""]))
    np.testing.assert_allclose(probabilities.sum(axis=1), 1)
    assert loaded.predict([]).shape == (0,)
    assert loaded.explain([""]) == [[]]


@pytest.mark.parametrize("method", METHODS)
def test_too_little_data_to_hold_out_still_gives_a_model(method):
    model = fit_model(labelled(["good", "bad", "..."], ["+", "-", "+"]), method)
    assert "test" not in model.info
    assert model.predict(["bad", "good"]).tolist() == ["-", "+"]


def test_bow_is_logistic_regression_on_all_rows():
    data = documents(classes=2)
    model = fit_model(data, "bow")
    X, settings = model._weighted(data.texts), model.info["settings"]
    oracle = LogisticRegression(C=settings["C"], solver="liblinear", tol=1e-8).fit(X, data.labels)
    odds = np.diff(np.log(model.predict_proba(data.texts))).ravel()
    np.testing.assert_allclose(odds / settings["scale"], oracle.decision_function(X), rtol=0.02)


def test_copies_do_not_flatter_the_score():
    noise = documents(200, 2, signal=0)
    info = fit_model(labelled(noise.texts * 5, noise.labels * 5), "bow").info
    assert (info["copies"], info["test"]["rows"]) == (800, 30)
    assert info["test"]["model"]["accuracy"] < 0.75


def test_the_test_rows_choose_nothing():
    data = documents(signal=1)
    before = fit_model(data).info
    for row in hold_out(np.arange(90), np.arange(90) % 3, 0)["test"]:
        data.texts[row] = f"k{(row + 1) % 3}x0 other{row}"
    after = fit_model(data).info
    assert list(after["validation"]) == ["bow", "lsa", "elsa"]
    assert after["validation"] == before["validation"]
    assert after["test"]["model"]["accuracy"] == 0


def test_large_data_chooses_on_a_sample_that_has_every_class(monkeypatch):
    labels = np.array([0] * 900 + [1] * 99 + [2])
    assert np.bincount(labels[at_most(100, np.arange(1000), labels, 0)]).tolist() == [90, 9, 1]
    monkeypatch.setattr(fitting, "_CHOOSING_ROWS", {"train": 20, "valid": 6})
    assert fit_model(documents(), "bow").info["test"]["model"]["accuracy"] == 1


def test_threads_change_nothing():
    one, two = (fit_model(documents(), "bow", threads=n).predict_proba(["w1 w2"]) for n in (1, 2))
    np.testing.assert_array_equal(one, two)


def test_given_vectors_link_words_that_never_meet(tmp_path):
    vectors = tmp_path / "vectors.txt"
    vectors.write_text("cat 1 0 0\nkitten 0.9 0.1 0\ncar 0 0 1\n")
    data = labelled(["cat", "car", "kitten plain"], ["pet", "road", "pet"])
    model = fit_model(data, "wmd", vectors=vectors)
    vectors.unlink()
    assert model.explain(["plain kitten", "plain"]) == [["kitten"], []]
    vectors.write_text("other 1 0 0\n")
    with pytest.raises(InputError, match="none of the"):
        fit_model(data, "scm", vectors=vectors)
    with pytest.raises(InputError, match="--vectors needs --method"):
        fit_model(data, vectors=vectors)


def test_scores_agree_with_the_libraries():
    truth, predicted = np.array([0, 0, 0, 1, 1, 3, 3]), np.array([0, 0, 1, 1, 4, 3, 0])
    interval = binomtest(4, 7).proportion_ci()
    f1 = f1_score(truth, predicted, average="macro")
    assert scores(truth, predicted) == pytest.approx(
        {"accuracy": 4 / 7, "low": interval.low, "high": interval.high, "macro_f1": f1}
    )
