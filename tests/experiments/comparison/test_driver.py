from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from termwise import Method, Skip
from termwise.algorithms.elsa.checks import Diverged
from termwise.datasets.splits import make_splits
from termwise.experiments.comparison.driver import run_comparison
from termwise.experiments.comparison.widening import edges
from termwise.experiments.fit_store import FitStore
from termwise.experiments.inputs import TaskData
from termwise.methods.selection import Trial, best_trial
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


def run(answers, calls=None, splits=SPLITS, folder=None, metric="accuracy", **options):
    """A method that answers one class, as its setting says, and notes all that it sees."""
    calls = [] if calls is None else calls

    def prepare(train, context):
        training = SimpleNamespace(corpus=train, seed=context.seed)
        if answers == [None]:
            raise Skip("too short")

        def fit(setting):
            if setting["answer"] < 0:
                raise Diverged

            def predict(corpus):
                calls.append((training, corpus, setting["answer"]))
                return np.full(len(corpus), setting["answer"])

            return SimpleNamespace(predict=predict)

        return fit

    method = Method(grid=[{"answer": answer} for answer in answers], prepare=prepare)
    settings = {"per_class": None, "cap": 0, "metric": metric}
    return run_comparison(
        method, TaskData(CORPUS, splits, **options), settings, FitStore(folder)
    ).tables


def test_no_fit_sees_a_test_document_and_each_is_predicted_once():
    calls = []
    run([1, 0], calls)
    for seed, split in SPLITS.by_seed.items():
        of_split = [call for call in calls[1:] if call[0].seed == seed]
        test = [CORPUS.raw[row] for row in split["test"]]
        assert not any({*test} & {*training.corpus.raw} for training, _, _ in of_split)
        ((training, asked, answer),) = [call for call in of_split if {*test} & {*call[1].raw}]
        assert list(asked.raw) == test
        assert {*training.corpus.raw} == {*CORPUS.raw} - {*test}
        assert answer == 0
    assert not any(hasattr(asked, "labels") for _, asked, _ in calls)


def test_scores_search_and_predictions_are_recorded():
    tables = run([1, 0], seconds_per_text=10)
    scores = {(row["split"], row["metric"]): row["value"] for row in tables["scores"]}
    assert scores == pytest.approx(
        {
            ("valid", "accuracy"): 2 / 3,
            ("valid", "balanced_accuracy"): 0.5,
            ("valid", "macro_f1"): 0.4,
            ("test", "accuracy"): 2 / 3,
            ("test", "macro_f1"): 0.4,
            ("test", "balanced_accuracy"): 0.5,
        }
    )
    assert [row["accuracy"] for row in tables["contest_search"]] == pytest.approx(
        [1 / 3, 2 / 3] * 3
    )
    marks = ["." if row % 3 else "0" for row in SPLITS.by_seed[4]["test"]]
    assert tables["predictions"][0]["predicted"].split() == marks
    fit = tables["contest_fits"][0]
    assert (fit["setting"], fit["train_size"], fit["test_size"]) == ("answer=0", 60, 30)
    assert fit["fit_seconds"] >= 600 and fit["predict_seconds"] >= 300


def test_a_failed_setting_is_passed_over_and_a_failed_method_has_no_score():
    assert {row["setting"] for row in run([-1, 1])["contest_fits"]} == {"answer=1"}
    assert {(row["value"], row["status"]) for row in run([-1, -2])["scores"]} == {(None, "failed")}


def test_only_a_range_of_three_or_more_has_edges():
    grid = [{"C": C, "beta": beta, "kind": "a"} for C in (0.1, 1, 10) for beta in (0, 1)]
    assert [edges(setting, grid) for setting in grid[::2]] == [["C"], [], ["C"]]


def test_a_method_may_skip_a_task_with_a_reason():
    assert run([None]) == {"skipped": [{"seed": seed, "reason": "too short"} for seed in (4, 5, 6)]}


def test_a_further_split_alone_is_fitted(tmp_path):
    two, calls = replace(SPLITS, by_seed={s: SPLITS.by_seed[s] for s in (4, 5)}), []
    before = run([1, 0], splits=two, folder=tmp_path)
    after = run([1, 0], calls, folder=tmp_path)
    assert [training.seed for training, _, _ in calls[1:]] == [6] * 3  # after one warm-up
    assert after["contest_fits"][:2] == before["contest_fits"]
    assert after["scores"] == run([1, 0])["scores"]


def test_either_metric_can_choose():
    trials = [Trial({"C": 1}, {"accuracy": 0.9, "macro_f1": 0.4}), Trial({"C": 2})]
    trials += [Trial({"C": C}, {"accuracy": 0.8, "macro_f1": 0.7}) for C in (3, 4)]
    assert [best_trial(trials, metric).setting["C"] for metric in ("accuracy", "macro_f1")] == [
        1,
        3,
    ]
