import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.metrics import f1_score

from termwise.algorithms.logistic import fit_logistic
from termwise.core.errors import InputError
from termwise.datasets.splits import make_splits
from termwise.methods import fitting, holdout
from termwise.methods.holdout import at_most, hold_out, scores
from termwise.methods.registry import resolve
from termwise.models import text_model
from termwise.models.file import load_model, save_model
from termwise.text.copies import with_groups
from termwise.text.corpus import Texts, tokenize
from termwise.text.documents import Documents

METHODS = ("wordsum", "bow", "lsa", "elsa", "scm", "wmd", "nbsvm", "tfidf_svm", "bm25")


def fit_model(data, method="wordsum", **options):
    usable = fitting.usable(resolve(method), method, "vectors" in options)
    rows = holdout.read_rows(data.texts, data.labels, 0, usable)
    return fitting.Training(usable, method, rows, **options).model()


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
    X, settings = (
        model._scorer.bag.weigh(Texts.of([text.split() for text in data.texts])),
        model.info["settings"],
    )
    coef, intercept = fit_logistic(X.tocsr(), np.arange(90) % 2, settings["C"])
    odds = np.diff(np.log(model.predict_proba(data.texts))).ravel()
    np.testing.assert_allclose(odds / settings["scale"], X @ coef[:, 0] + intercept, rtol=0.02)


def test_copies_do_not_flatter_the_score():
    noise = documents(200, 2, signal=0)
    info = fit_model(labelled(noise.texts * 5, noise.labels * 5), "bow").info
    assert (info["copies"], info["test"]["rows"]) == (800, 30)
    assert info["test"]["model"]["accuracy"] < 0.75


@pytest.mark.parametrize("method", ["wordsum", "bow", "elsa"])
def test_the_test_rows_choose_nothing(method):
    data = documents(signal=1)
    before = fit_model(data, method).info
    for row in hold_out(np.arange(90), np.arange(90) % 3, np.arange(90), 0)["test"]:
        data.texts[row] = f"k{(row + 1) % 3}x0 other{row}"
    after = fit_model(data, method).info
    assert after.get("validation") == before.get("validation")
    assert after["test"]["model"]["accuracy"] == 0


def test_near_copies_stay_on_one_side_of_every_split():
    noise = documents(100, 2, signal=0)
    texts = [
        f"{text} http://t.co/{row}x{n}" for row, text in enumerate(noise.texts) for n in range(4)
    ]
    data = labelled(texts, np.repeat(noise.labels, 4).tolist())
    info = fit_model(data).info
    assert info["copies"] == 300 and info["test"]["model"]["accuracy"] < 0.8
    corpus = with_groups(tokenize(data, str.split))
    for kind in ("stratified", "folds", "paper"):
        settings = {"task": "t", "positive": None, "seeds": [0, 1], "deduplicate": False}
        for split in make_splits(corpus, settings | {"kind": kind, "draw": None}).by_seed.values():
            assert sum(map(len, split.values())) == 400
            assert sum(len(set(rows // 4)) for rows in split.values()) == 100


def test_new_models_fold_spellings_and_so_do_their_vectors(tmp_path):
    (tmp_path / "v.txt").write_text("Süß 1 0\nsauer 0 1\nLecker 1 0.1\n", encoding="utf-8")
    data = labelled(["süß", "sauer didn't"], ["good", "bad"])
    model = fit_model(data, vectors=tmp_path / "v.txt")
    assert model.predict(["SÜSS", "didn&#39;t", "lecker"]).tolist() == ["good", "bad", "good"]
    assert model.explain(["didn&#39;t"]) == [["didn't"]]
    assert fit_model(data, "wmd", vectors=tmp_path / "v.txt").explain(["SÜSS"]) == [["süss"]]


@pytest.mark.parametrize("method", ["wordsum", "bow"])
@pytest.mark.parametrize("form", ["@a{}", "https://a{}.com/x1", "me@a{}.com", "0800{}"])
def test_a_label_that_follows_from_a_shared_address_is_learned(method, form, tmp_path):
    noise = documents(200, 2, signal=0)
    numbers = [1000 + row * (label == "c1") for row, label in enumerate(noise.labels)]
    texts = [f"{form.format(n)} {text}" for n, text in zip(numbers, noise.texts, strict=True)]
    save_model(tmp_path / "model.zip", fit_model(labelled(texts, noise.labels), method))
    model, new = load_model(tmp_path / "model.zip"), [form.format(1000), form.format(9999)]
    assert model.info["test"]["model"]["accuracy"] > 0.9
    assert model.predict(new).tolist() == ["c0", "c1"]
    assert any("1000" in word for word in model.explain(new)[0])
    model._until_compiled = 0
    assert model.predict(new).tolist() == ["c0", "c1"]


def test_a_text_under_two_labels_is_not_tested_against_its_twin():
    texts = [f"w{row} v{row}" for row in range(20)]
    info = fit_model(labelled(texts * 2, ["a"] * 20 + ["b"] * 20)).info
    assert (info["conflicts"], info["test"]["model"]["accuracy"]) == (20, 0.5)


@pytest.mark.parametrize("seed", range(6))
def test_a_class_that_only_a_twin_has_is_trained(seed):
    split = hold_out(np.arange(4), np.array([0, 0, 0, 1]), np.array([0, 1, 2, 0]), seed)
    assert {0, 3} <= set(split["train"])
    assert sorted(np.concatenate(list(split.values()))) == [0, 1, 2, 3]


def test_large_data_chooses_on_a_sample_that_has_every_class(monkeypatch):
    labels = np.array([0] * 900 + [1] * 99 + [2])
    assert np.bincount(labels[at_most(100, np.arange(1000), labels, 0)]).tolist() == [90, 9, 1]
    monkeypatch.setattr(holdout, "_CHOOSING_ROWS", {"train": 20, "valid": 6})
    assert fit_model(documents(), "bow").info["test"]["model"]["accuracy"] == 1


@pytest.mark.parametrize("method", ["wordsum", "bow"])
def test_threads_change_nothing(method):
    one, two = (fit_model(documents(), method, threads=n).predict_proba(["w1 w2"]) for n in (1, 2))
    np.testing.assert_array_equal(one, two)


def test_given_vectors_link_words_that_never_meet(tmp_path):
    vectors = tmp_path / "vectors.txt"
    vectors.write_text("cat 1 0 0\nkitten 0.9 0.1 0\ncar 0 0 1\n")
    data = labelled(["cat", "car", "kitten plain"], ["pet", "road", "pet"])
    model = fit_model(data, "wmd", vectors=vectors)
    vectors.unlink()
    assert model.explain(["kitten", "plain", "unseen"]) == [["kitten"], ["plain"], []]
    vectors.write_text("other 1 0 0\n")
    for method in ("wordsum", "scm"):
        with pytest.raises(InputError, match="none of the"):
            fit_model(data, method, vectors=vectors)
    with pytest.raises(InputError, match="bow uses no --vectors"):
        fit_model(data, "bow", vectors=vectors)


def test_wordsum_is_the_default_and_knows_the_words_of_its_vectors(tmp_path):
    vectors = tmp_path / "vectors.txt"
    vectors.write_text("cat 1 0\nkitten 0.9 0.1\ncar 0 1\nlorry 0.1 0.9\nLorry 1 0\n")
    model = fit_model(labelled(["cat", "car"], ["pet", "road"]), vectors=vectors)
    assert model.method == "wordsum"
    assert model.predict(["kitten", "Lorry"]).tolist() == ["pet", "road"]
    model = fit_model(
        labelled(["cat", "kitten too", "car"], ["pet", "pet", "road"]), vectors=vectors
    )
    assert model.predict(["cat", "kitten", "car"]).tolist() == ["pet", "pet", "road"]
    assert model.info["vector_coverage"] == 0.75


@pytest.mark.parametrize("classes", [2, 3])
@pytest.mark.parametrize("method", ["wordsum", "bow", "nbsvm"])
def test_word_scores_add_up_to_the_decision(method, classes):
    data = documents(classes=classes)
    model = fit_model(data, method)
    texts = [*data.texts[:9], "k0x1 k0x1 k1x2 k1x2zz unseen"]
    *logs, empty = np.log(model.predict_proba([*texts, ""]))
    for log, by_word in zip(logs, model.word_scores(texts), strict=True):
        first, second = np.argsort(-log)[:2]
        lead = (log - empty)[first] - (log - empty)[second]
        assert sum(by_word.values()) == pytest.approx(lead, abs=1e-4)
        assert list(by_word.values()) == sorted(by_word.values(), reverse=True)


def test_batches_change_no_answer(monkeypatch):
    data = documents()
    model = fit_model(data)
    whole, words = model.predict_proba(data.texts), model.explain(data.texts)
    monkeypatch.setattr(text_model, "_BATCH_CHARACTERS", 100)
    np.testing.assert_allclose(model.predict_proba(iter(data.texts)), whole, atol=1e-5)
    assert model.explain(data.texts) == words


def test_scores_agree_with_the_libraries():
    truth, predicted = np.array([0, 0, 0, 1, 1, 3, 3]), np.array([0, 0, 1, 1, 4, 3, 0])
    interval = binomtest(4, 7).proportion_ci()
    f1 = f1_score(truth, predicted, average="macro")
    assert scores(truth, predicted) == pytest.approx(
        {"accuracy": 4 / 7, "low": interval.low, "high": interval.high, "macro_f1": f1}
    )
