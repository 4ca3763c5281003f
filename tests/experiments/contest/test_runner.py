import numpy as np
import pytest

from termwise.algorithms.elsa.checks import Diverged
from termwise.datasets.splits import make_splits
from termwise.experiments.contest.runner import edges, run_contender
from termwise.methods.pending.contender import Contender
from termwise.text.corpus import tokenize
from termwise.text.documents import Documents

# Each document is one word of its own, whose number is its row. Every third is of class 1.
CORPUS = tokenize(
    Documents([f"w{row}" for row in range(90)], list("baa" * 30), [False] * 90), str.split
)
SPLITS = make_splits(
    CORPUS,
    {"task": "t", "positive": None, "kind": "folds", "seeds": [4, 5, 6], "deduplicate": False},
)


def run(answers, calls=None, **options):
    """A method that answers one class, as its setting says, and notes all that it sees."""
    calls = [] if calls is None else calls

    def prepare(training):
        def fit(setting):
            if setting["answer"] < 0:
                raise Diverged

            def predict(corpus):
                calls.append((training, corpus, setting["answer"]))
                return np.full(len(corpus), setting["answer"])

            return predict

        return fit

    contender = Contender([{"answer": answer} for answer in answers], prepare)
    return run_contender(contender, CORPUS, SPLITS, **options).tables


def test_no_fit_sees_a_test_document_and_each_is_predicted_once():
    calls = []
    run([1, 0], calls)
    for seed, split in SPLITS.by_seed.items():
        own = [call for call in calls if call[0].seed == seed]
        test = set(split["test"])
        assert not any(test & set(training.corpus.tokens) for training, _, _ in own)
        ((training, asked, answer),) = [call for call in own if test & set(call[1].tokens)]
        assert list(asked.tokens) == list(split["test"])
        assert set(training.corpus.tokens) == set(range(90)) - test
        assert answer == 0
        for training, asked, _ in own[-3:-1]:
            assert list(training.corpus.tokens) == list(split["train"])
            assert list(asked.tokens) == list(split["valid"])
    assert not any(asked.labels.any() for _, asked, _ in calls)


def test_scores_search_and_predictions_are_recorded():
    tables = run([1, 0], seconds_per_document=10)
    scores = {(row["split"], row["metric"]): row["value"] for row in tables["scores"]}
    assert scores == pytest.approx(
        {
            ("valid", "accuracy"): 2 / 3,
            ("test", "accuracy"): 2 / 3,
            ("test", "balanced_accuracy"): 0.5,
        }
    )
    assert [row["accuracy"] for row in tables["contest_search"]] == pytest.approx(
        [1 / 3, 2 / 3] * 3
    )
    marks = ["." if row % 3 else "0" for row in SPLITS.by_seed[4]["test"]]
    assert tables["contest_predictions"][0]["predicted"].split() == marks
    fit = tables["contest_fits"][0]
    assert (fit["setting"], fit["train_size"], fit["test_size"]) == ("answer=0", 60, 30)
    assert fit["fit_seconds"] >= 600 and fit["predict_seconds"] >= 300


def test_one_setting_needs_no_search():
    assert "contest_search" not in run([0])


def test_a_failed_setting_is_passed_over_and_a_failed_method_has_no_score():
    assert {row["setting"] for row in run([-1, 1])["contest_fits"]} == {"answer=1"}
    assert {(row["value"], row["status"]) for row in run([-1, -2])["scores"]} == {(None, "failed")}


def test_only_a_range_of_three_or_more_has_edges():
    grid = [{"C": C, "beta": beta, "kind": "a"} for C in (0.1, 1, 10) for beta in (0, 1)]
    assert [edges(setting, grid) for setting in grid[::2]] == [["C"], [], ["C"]]
