"""The held-out study's tables and verdicts, from answers with a planted share of mistakes."""

import numpy as np
import pandas as pd
import pytest
import yaml

from termwise.core.workflow_files import workflow_root
from termwise.experiments.cells import encode_answers
from termwise.experiments.config.loading import load_study
from termwise.experiments.frames import write_frame
from termwise.experiments.provenance import save_provenance
from termwise.reporting.claims import judge
from termwise.reporting.outline import sections_of
from termwise.reporting.page import findings_of
from termwise.reporting.pairs import difference
from termwise.reporting.stated_claims import shipped_claims
from termwise.reporting.summary import Summary
from termwise.statistics.metrics import metrics
from termwise.studies.classifier_benchmark.opening import OPENING
from termwise.studies.classifier_benchmark.tables import SEVEN

CONFIG = load_study(
    yaml.safe_load((workflow_root() / "workflow/studies/classifier.yaml").read_bytes())
)
GOALS = list(shipped_claims("classifier").values())
WRONG = {"wordsum": 0.1, "wordsum_taught": 0.3}  # the others have 0.2


@pytest.fixture(scope="module")
def summary(tmp_path_factory):
    folder, random, scores, answers = (
        tmp_path_factory.mktemp("study"),
        np.random.default_rng(0),
        [],
        [],
    )
    for own in map(dict, CONFIG.comparison):
        seeds = 1 if own["own_test"] and not own["per_class"] else 5
        for task, method, seed in pd.MultiIndex.from_product(
            [own["tasks"], own["methods"], range(seeds)]
        ):
            shape = (400, 3) if task in ("OHSUMED-all", "GOEMOTIONS") else (400,)
            truth = np.random.default_rng(1).random(shape) < 0.4
            given = truth ^ (random.random(shape) < WRONG.get(method, 0.2))
            truth, given = (a if a.ndim == 2 else a.astype(int) for a in (truth, given))
            key = {"experiment": own["name"], "task": task, "method": method, "seed": seed}
            scores.append(key | {"value": metrics(given, truth)["macro_f1"]})
            answers.append(key | encode_answers(given, np.arange(400), truth))
    scores = pd.DataFrame(scores).assign(split="test", metric="macro_f1", status="ok")
    save_provenance(folder, {"config": CONFIG.portable(), "data": {}, "slices": {}})
    write_frame(folder / "scores.csv", scores)
    write_frame(folder / "summary/predictions.csv", pd.DataFrame(answers))
    write_frame(folder / "summary/contest_fits.csv", scores.assign(settings=8, at_edge="C"))
    return Summary(folder)


def test_planted_gaps_give_their_verdicts(summary):
    assert [judge(goal, summary).verdict for goal in GOALS] == ["holds", "fails", "holds"]
    assert list(judge(GOALS[0], summary).without) == list(SEVEN)
    assert len(findings_of(OPENING, summary)) == 4


def test_six_languages_count_as_one_set(summary):
    scores = summary.rows("scores", experiment="all-labels")
    by_task = 100 * scores.groupby(["method", "task"])["value"].mean()
    gaps = by_task["wordsum"] - by_task["nbsvm"]
    expected = np.mean([gaps[tasks].mean() for tasks in SEVEN.values()])
    lead = difference(summary, "all-labels", "wordsum", "nbsvm", "macro_f1", SEVEN)
    assert lead.value == pytest.approx(expected, 1e-5)


def test_every_table_is_filled(summary):
    tables = {name: build(summary) for name, build in sections_of(summary.study)[1].tables.items()}
    assert len(tables["few_labels"].cells) == 8
    assert tables["all_labels"].data.set_index("method")["mean of seven"].count() == 10
    beside = tables["beside_published"].data.set_index(["task", "measure"])["wordsum"]
    assert beside["CLINC150", "out-of-scope recall"] == pytest.approx(90, abs=5)
    assert len(beside) == 6
