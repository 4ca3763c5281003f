import numpy as np
import pandas as pd
import pytest
from scipy import stats

from termwise.experiments.config.loading import load_study
from termwise.experiments.frames import write_frame
from termwise.experiments.provenance import save_provenance
from termwise.reporting.contest import costs, roles
from termwise.reporting.contest.standings import Standings
from termwise.reporting.data_section import warnings_of
from termwise.reporting.summary import Summary
from termwise.studies.classifier_benchmark import tables

FOLDS = {"CR": 10, "MPQA": 10, "REUTERS": 1}
DOCUMENTS = 1000
PEERS = {"nbsvm": 800, "tfidf_svm": 790, "fasttext": 780, "nb_plus_vectors": 820}


@pytest.fixture
def summary_of(tmp_path):
    """From each method's right answers per fold: one number, or a function of task and fold."""

    def build(right):
        experiment = {"tasks": list(FOLDS), "development": ["CR"], "optional": True}
        experiment |= {"methods": [*PEERS, "wordsum", "wordsum_vectors"], "vectors": "v"}
        config = load_study({"contest": [experiment], "vectors": {"v": "v.txt"}})
        save_provenance(tmp_path, {"config": config.portable(), "data": {}})
        rows = [
            {"task": task, "method": method, "seed": fold, "right": count}
            for method, own in right.items()
            for task, folds in FOLDS.items()
            for fold in range(folds)
            if (count := own(task, fold) if callable(own) else own) is not None
        ]
        rows = pd.DataFrame(rows).assign(experiment="contest")
        scores = rows.assign(split="test", metric="accuracy", value=rows["right"] / DOCUMENTS)
        write_frame(tmp_path / "scores.csv", scores.assign(status="ok"))
        marks = [
            " ".join("." * n + "1" * (DOCUMENTS - n)) for n in rows["right"].fillna(0).map(int)
        ]
        write_frame(tmp_path / "summary/predictions.csv", rows.assign(predicted=marks))
        fits = rows.assign(setting="C=1", settings=8, at_edge=np.where(rows["seed"] < 3, "C", ""))
        fits = fits.assign(search_seconds=3, fit_seconds=1, predict_seconds=0.5, test_size=1000)
        write_frame(tmp_path / "summary/contest_fits.csv", fits)
        return Summary(tmp_path)

    return build


def test_folds_pair_by_nadeau_and_bengio_and_a_test_set_by_document(summary_of):
    standings = Standings(summary_of({"nbsvm": 800, "wordsum": lambda _, fold: 820 + 10 * fold}))
    by_fold = standings.gap("wordsum", "nbsvm", ["MPQA"])
    assert by_fold.value == pytest.approx(6.5)
    assert by_fold.variance == pytest.approx(np.var(range(10), ddof=1) * (1 / 10 + 1 / 9))
    by_document = standings.gap("wordsum", "nbsvm", ["REUTERS"]).estimate()
    paired = stats.ttest_rel(*(100.0 * (np.arange(DOCUMENTS) < n) for n in (820, 800)))
    assert (by_document.low, by_document.high) == pytest.approx(tuple(paired.confidence_interval()))


def test_tables_keep_the_groups_apart_and_name_a_partial_mean(summary_of):
    by_task = {"CR": 700, "MPQA": 800, "REUTERS": 900}
    partial = {"nbsvm": lambda task, _: 790 if task == "MPQA" else None}
    summary = summary_of({"wordsum": lambda task, _: by_task[task]} | partial)
    accuracy = tables.accuracy(summary).cells
    assert list(accuracy)[2:] == ["MPQA", "REUTERS", "held-out mean", "CR"]
    assert accuracy.iloc[:, 2:].to_numpy().tolist() == [
        ["80.0", "90.0", "85.0", "70.0"],
        ["79.0", "", "", ""],
    ]
    assert tables.against_peers(summary).cells["held-out mean"][0] == "+1.00 [+0.80, +1.20] (MPQA)"
    assert "fastText is optional, and this run left it out." in warnings_of(summary)
    assert costs.seconds(summary).cells["MPQA"][0] == "4 (1)"
    assert costs.prediction_speed(summary).cells["MPQA"][0] == "2,000"
    assert costs.chosen_settings(summary).cells["folds at an edge"][0] == "3 (C)"


def test_a_variant_meets_its_base_if_both_ran():
    names = ["wordsum", "lsa_tfidf", "elsa_tfidf", "lda", "mine.py:lsa_vectors"]
    assert roles.with_bases(names, "latent") == [("elsa_tfidf", "lsa_tfidf"), ("lda", "lsa_tfidf")]
    assert roles.against_peers(names) == [("wordsum", "mine.py:lsa_vectors")]
    assert roles.pretraining("mine.py:lsa_vectors") == "nothing"
