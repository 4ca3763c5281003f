"""The held-out study's tables and verdicts, from answers with a planted share of mistakes."""

from itertools import product

import numpy as np
import pandas as pd
import pytest

from termwise.experiments.cells import encode_answers
from termwise.experiments.frames import write_frame
from termwise.experiments.provenance import save_provenance
from termwise.reporting.claims import judge
from termwise.reporting.design import shipped_study
from termwise.reporting.outline import sections_of
from termwise.reporting.page import findings_of
from termwise.reporting.stated_claims import shipped_claims
from termwise.reporting.summary import Summary
from termwise.statistics.metrics import metrics
from termwise.studies.classifier_benchmark import tables
from termwise.studies.classifier_benchmark.design import ALL_SIX
from termwise.studies.classifier_benchmark.opening import OPENING

STUDY = shipped_study("classifier")
CLAIMS = shipped_claims("classifier")
TEXTS = 600


def share_wrong(experiment, task, method):
    """char_svm is the best peer but on ATIS. Suggested labels are worth 1.5 times as many."""
    if experiment.budget:
        return 0.4 - 0.1 * np.log2(experiment.budget * (1.5 if experiment.suggest else 1) / 160)
    if (task, method) == ("ATIS", "nbsvm"):
        return 0.12
    return 0.1 if method.startswith("wordsum") else {"char_svm": 0.2}.get(method, 0.3)


@pytest.fixture(scope="module")
def summary(tmp_path_factory):
    folder = tmp_path_factory.mktemp("study")
    random = np.random.default_rng(0)
    scores, answers = [], []
    for experiment in STUDY.comparison:
        seeds = range(1 if experiment.own_test and not experiment.budget else 3)
        for task, method, seed in product(experiment.tasks, experiment.methods, seeds):
            shape = (TEXTS, 3) if task.startswith("NLUPP") else (TEXTS,)
            truth = np.random.default_rng(1).random(shape) < 0.4
            predicted = truth ^ (random.random(shape) < share_wrong(experiment, task, method))
            if truth.ndim == 1:
                truth, predicted = truth.astype(int), predicted.astype(int)
            key = {"experiment": experiment.name, "task": task, "method": method, "seed": seed}
            for metric, value in metrics(predicted, truth).items():
                scores.append(key | {"metric": metric, "value": value})
            answers.append(key | encode_answers(predicted, np.arange(TEXTS), truth))
    scores = pd.DataFrame(scores).assign(split="test", status="ok")
    save_provenance(folder, {"config": STUDY.portable(), "data": {}, "slices": {}})
    write_frame(folder / "scores.csv", scores)
    write_frame(folder / "summary/predictions.csv", pd.DataFrame(answers))
    write_frame(folder / "summary/contest_fits.csv", scores.assign(settings=8, at_edge="C"))
    return Summary(folder)


def test_planted_gaps_give_their_verdicts(summary):
    verdicts = [judge(claim, summary).verdict for claim in CLAIMS.values()]
    assert verdicts == ["holds", "holds", "fails", "holds", "holds"]
    assert list(judge(CLAIMS["C4"], summary).without) == list(ALL_SIX)
    assert len(findings_of(OPENING, summary)) == 4


def test_each_dataset_has_its_own_best_peer_and_two_domains_count_as_one(summary):
    scores = tables.all_labels(summary).data.set_index("method")[list(ALL_SIX)]
    peers = scores.loc[["nbsvm", "tfidf_svm", "char_svm", "fasttext"]]
    expected = (scores.loc["wordsum"] - peers.max()).mean()
    assert judge(CLAIMS["C4"], summary).finding.fair.value == pytest.approx(expected, 1e-5)

    leads = tables.best_peers(summary).data.set_index("dataset")
    assert set(leads.loc["ATIS", "best peer"]) == {"NBSVM"}
    over_best_mean = (scores.loc["wordsum"] - scores.loc["char_svm"]).mean()
    assert list(leads.loc["mean", "value"]) == pytest.approx([expected, over_best_mean], 1e-5)


def test_every_table_and_the_curve_are_filled(summary):
    sections = sections_of(summary.study)[1:4]
    drawn = {name: build(summary) for part in sections for name, build in part.tables.items()}
    assert drawn["all_labels"].data["mean of six"].count() == 5
    assert drawn["no_labels"].data["mean"].count() == 2
    assert drawn["suggested_labels"].data.count().tolist() == [4, 4, 3, 4, 3]
    leads = drawn["suggested_leads"].data.query("task == 'mean'")["value"]
    assert list(leads > 0) == [True] * 3 + [False] * 3
    assert list(drawn["beside_published"].data["ours, random"]) == pytest.approx([70, 80], abs=3)
    panels = sections[2].figures["label_curve"](summary).figure.axes
    assert [[len(line.get_xdata()) for line in axes.lines] for axes in panels] == [[4, 3]] * 2
