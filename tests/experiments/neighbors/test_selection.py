import numpy as np
import pytest
from sklearn.neighbors import KNeighborsClassifier
from termwise.experiments.neighbors.measures import bm25, cosine

from termwise.experiments.cells import decode, encode
from termwise.experiments.neighbors.selection import Measure, evaluate


def scores_of(results, split, metric="accuracy"):
    rows = results.tables["scores"]
    return [row for row in rows if (row["split"], row["metric"]) == (split, metric)]


def staged(task, settings, calls):
    """A measure whose neighbours are right on the parts that a setting names, and else wrong."""

    def build(setting):
        calls.append(("build", setting["name"]))

        def search(seed, part):
            calls.append((part, setting["name"]))
            shift = 0 if part in setting["right"] else 1
            train = task.labels(seed, "train")
            wanted = (task.labels(seed, part) + shift) % 3
            return np.array([np.flatnonzero(train == label)[:3] for label in wanted])

        return search

    return Measure([{"name": name, "right": right} for name, right in settings], build)


def test_validation_chooses_the_earliest_best_and_only_it_is_tested(task):
    settings = [("a", "test"), ("b", "valid"), ("c", "valid test")]
    calls = []
    results = evaluate(task, [0], staged(task, settings, calls), [3, 1])
    (row,) = scores_of(results, "test")
    assert (row["name"], row["k"], row["value"]) == ("b", 3, 0)
    assert [call for call in calls if call[0] == "test"] == [("test", "b")]
    assert [row["accuracy"] for row in results.tables["knn_grid"]] == [0, 1, 1]
    assert scores_of(results, "test", "purity")[0]["value"] == 0


def test_splits_share_each_built_setting(task):
    calls = []
    results = evaluate(task, [0, 1], staged(task, [("a", ""), ("b", "valid test")], calls), [1])
    assert calls.count(("build", "a")) == 1
    assert [(row["seed"], row["value"]) for row in scores_of(results, "test")] == [(0, 1), (1, 1)]


def test_tfidf_cosine_equals_scikit_learn(task):
    ks = [1, 3, 5, 7]
    results = evaluate(task, [0], cosine(task, "dtb", max(ks)), ks)

    def predict(k, part):
        queries, train = task.weighted(0, part, "dtb")
        model = KNeighborsClassifier(k, metric="cosine").fit(train, task.labels(0, "train"))
        return model.predict(queries)

    best = ks[np.argmax([np.mean(predict(k, "valid") == task.labels(0, "valid")) for k in ks])]
    (stored,) = results.tables["knn_predictions"]
    assert scores_of(results, "test")[0]["k"] == best
    np.testing.assert_array_equal(decode(stored["predicted"]), predict(best, "test"))
    np.testing.assert_array_equal(decode(stored["label"]), task.labels(0, "test"))


def test_bm25_ranks_by_the_sum_of_the_query_words_weights(task):
    measure = bm25(task, [1.5], 1)
    nearest = measure.build(measure.settings[0])(0, "valid")[:, 0]
    _, train = task.weighted(0, "valid", "bm25", k1=1.5)
    scores = (task.part(0, "valid").toarray() > 0) @ train.toarray().T
    assert scores[np.arange(len(scores)), nearest] == pytest.approx(scores.max(axis=1))


def test_documents_outside_a_sample_have_no_value():
    cell = encode(np.array([12, 0]), np.array([3, 1]), 4)
    np.testing.assert_array_equal(decode(cell), [np.nan, 0, np.nan, 12])
