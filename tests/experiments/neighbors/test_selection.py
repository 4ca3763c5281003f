from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.metrics import f1_score
from sklearn.neighbors import KNeighborsClassifier

from termwise import Retriever
from termwise.experiments.cells import decode, decode_answers, encode
from termwise.experiments.fit_store import FitStore
from termwise.experiments.neighbors.driver import classify
from termwise.methods.contract import Context, Skip
from termwise.methods.similarities import BM25, DENSE_QUANT, IDENTITY


def run(retriever, task, seeds, ks, metric="accuracy", folder=None, **grid):
    settings = {"seeds": seeds, "k": ks, "metric": metric, "grid": grid}
    return classify(retriever, task, settings, FitStore(folder))


def scores_of(results, split, metric="accuracy"):
    rows = results.tables["scores"]
    return [row for row in rows if (row["split"], row["metric"]) == (split, metric)]


def staged(task, calls):
    """A retriever whose neighbours are right on the parts that a setting names, and else wrong."""

    def search(seed, right, queries):
        part = "valid" if len(queries) == len(task.labels(seed, "valid")) else "test"
        calls.append((part, seed, right))
        train, wanted = (
            task.labels(seed, "train"),
            (task.labels(seed, part) + (part not in right)) % 3,
        )
        return None, np.array([np.flatnonzero(train == label)[:3] for label in wanted])

    def prepare(documents, context):
        return lambda setting: SimpleNamespace(
            search=lambda queries, k: search(context.seed, setting["right"], queries)
        )

    return Retriever(prepare=prepare, parameters=("right",))


def test_validation_chooses_the_earliest_best_and_only_it_is_tested(task):
    calls = []
    results = run(staged(task, calls), task, [0], [3, 1], right=["test", "valid", "valid test"])
    (row,) = scores_of(results, "test")
    assert (row["right"], row["k"], row["value"]) == ("valid", 3, 0)
    assert [call for call in calls if call[0] == "test"] == [("test", 0, "valid")]
    assert [row["accuracy"] for row in results.tables["knn_grid"]] == [0, 1, 1]
    assert scores_of(results, "test", "purity")[0]["value"] == 0


def test_splits_take_each_setting_in_turn_and_a_further_one_runs_alone(task, tmp_path):
    calls, grid = [], {"right": ["", "valid test"], "folder": tmp_path}
    results = run(staged(task, calls), task, [0, 1], [1], right=grid["right"])
    assert [seed for part, seed, _ in calls if part == "valid"] == [0, 1, 0, 1]
    assert [(row["seed"], row["value"]) for row in scores_of(results, "test")] == [(0, 1), (1, 1)]
    run(staged(task, []), task, [0], [1], **grid)
    calls.clear()
    assert (
        run(staged(task, calls), task, [0, 1], [1], **grid).tables["scores"]
        == results.tables["scores"]
    )
    assert {seed for _, seed, _ in calls} == {1}


@pytest.mark.parametrize(("metric", "average"), [("accuracy", "micro"), ("macro_f1", "macro")])
def test_tfidf_cosine_equals_scikit_learn(task, weighted, metric, average):
    ks = [1, 3, 5, 7]
    results = run(IDENTITY, task, [0], ks, metric)

    def predict(k, part):
        queries, train = weighted(0, part, "dtb")
        model = KNeighborsClassifier(k, metric="cosine").fit(
            train.toarray(), task.labels(0, "train")
        )
        return model.predict(queries.toarray())

    valid = [f1_score(task.labels(0, "valid"), predict(k, "valid"), average=average) for k in ks]
    (row,), (stored,) = scores_of(results, "valid", metric), results.tables["predictions"]
    assert (row["k"], row["value"]) == (ks[np.argmax(valid)], pytest.approx(max(valid)))
    truth, answers = decode_answers(stored["label"], stored["predicted"])
    np.testing.assert_array_equal(answers, predict(row["k"], "test"))
    np.testing.assert_array_equal(truth, task.labels(0, "test"))


def test_bm25_ranks_by_the_sum_of_the_query_words_weights(task, weighted):
    index = BM25.prepare(task.texts(0, "train"), task.context(0))({"k1": 1.5})
    nearest = index.search(task.texts(0, "valid"), 1)[1][:, 0]
    _, train = weighted(0, "valid", "bm25", k1=1.5)
    scores = (task.part(0, "valid").toarray() > 0) @ train.toarray().T
    assert scores[np.arange(len(scores)), nearest] == pytest.approx(scores.max(axis=1))


def test_documents_outside_a_sample_have_no_value():
    cell = encode(np.array([12, 0]), np.array([3, 1]), 4)
    np.testing.assert_array_equal(decode(cell), [np.nan, 0, np.nan, 12])


def test_a_one_bit_method_skips_other_vectors_with_or_without_a_vocabulary(embedded):
    prescribed = embedded.context(0)
    for context in (prescribed, Context(vectors=prescribed.vectors)):
        with pytest.raises(Skip, match="one bit per value"):
            DENSE_QUANT.prepare(embedded.texts(0, "train"), context)
