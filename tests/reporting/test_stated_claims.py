"""A user's claims and published scores, on answers with planted shares of mistakes."""

from itertools import product
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import stats

from termwise.core.errors import InputError
from termwise.core.workflow_files import shipped_folder
from termwise.experiments.cells import encode_answers
from termwise.experiments.config.claim_checks import check_claim
from termwise.experiments.config.claim_files import stated_in_folder
from termwise.experiments.config.loading import load_study
from termwise.reporting.claims import judge
from termwise.reporting.design import shipped_study
from termwise.reporting.latex import as_latex
from termwise.reporting.outline import sections_of
from termwise.reporting.page import tally
from termwise.reporting.pairs import paired
from termwise.reporting.summary import Summary
from termwise.statistics.metrics import metrics

TASKS = ["CR", "MR", "MPQA", "SUBJ", "TREC"]
DOCUMENTS = 2000
# wordsum's lead over nbsvm is 20 points on CR and none elsewhere. Both lead bow by 10.
WRONG = {"wordsum": 0.3, "nbsvm": 0.3, "bow": 0.4, ("wordsum", "CR"): 0.1}
CLAIM = {"id": "M1", "text": "It leads.", "of": "wordsum", "over": "nbsvm"}


def study_of(claims=(), splits=None, **keys):
    comparison = {"tasks": TASKS, "methods": ["wordsum", "nbsvm", "bow"]}
    comparison |= splits or {"folds": 4}
    return load_study({"comparison": [comparison], "claims": claims, **keys})


def summary_of(study, **options):
    random, scores, answers = np.random.default_rng(0), [], []
    (entry,), truth = study.comparison, np.arange(DOCUMENTS) % 2
    for task, method, seed in product(entry.tasks, entry.methods, range(entry.test_parts)):
        predicted = truth ^ (random.random(DOCUMENTS) < WRONG.get((method, task), WRONG[method]))
        keys = {"experiment": entry.name, "task": task, "method": method, "seed": seed}
        answers.append(keys | encode_answers(predicted, np.arange(DOCUMENTS), truth))
        for split, (metric, value) in product(("valid", "test"), metrics(predicted, truth).items()):
            scores.append(keys | {"split": split, "metric": metric, "value": value, "status": "ok"})
    kind = "folds" if entry.folds else "stratified"
    tables = {
        "scores": pd.DataFrame(scores),
        "predictions": pd.DataFrame(answers),
        "datasets": pd.DataFrame({"task": TASKS, "kind": kind, "test_size": DOCUMENTS}),
    }
    return Summary(Path("nowhere"), {"config": study.portable(), "data": {}}, tables, **options)


def judged(claim, **options):
    summary = summary_of(study_of([claim]), **options)
    return judge(sections_of(summary.study)[0].claims[0], summary)


def tables_of(summary):
    return {name: table for one in sections_of(summary.study) for name, table in one.tables.items()}


@pytest.mark.parametrize(
    ("keys", "verdict"),
    [
        ({"at_least": 1}, "holds"),
        ({"at_least": 10}, "fails"),
        ({"at_least": 10, "can_fail": False}, "inconclusive"),
        ({"at_least": 10, "original": {"tasks": "CR"}}, "holds only under the original protocol"),
        ({"at_most": 10, "metric": "macro_f1"}, "holds"),
        ({"kind": "ours", "of": "bow"}, "no"),
        # One dataset of five makes the lead, which says nothing of others.
        ({"general": True}, "inconclusive"),
        ({"general": True, "of": "nbsvm", "over": "bow"}, "holds"),
        ({"for_every": "task", "at_least": 5}, "fails"),
        ({"for_any": "task", "at_least": 5}, "holds"),
        ({"over": ["nbsvm", "bow"], "at_least": 8}, "fails"),
        ({"any": [{"over": "nbsvm"}, {"over": "bow"}], "at_least": 8}, "holds"),
        ({"at_least": 10, "fails_if": {"for_every": "task", "at_most": 10}}, "inconclusive"),
        # CR counts as much as the other four together.
        ({"tasks": {"CR": "CR", "others": TASKS[1:]}, "at_least": 6}, "holds"),
    ],
)
def test_verdicts(keys, verdict):
    assert judged(CLAIM | keys).verdict == verdict


def test_a_verdict_that_rests_on_one_dataset_says_so():
    judgement = judged(CLAIM | {"at_least": 1})
    row, scores = judgement.row(), judgement.summary.scores(experiment="comparison")
    means = 100 * scores.groupby("method")["value"].mean()
    assert (row["verdict"], row["flips_without"]) == ("holds", "CR")
    assert row["fair"] == pytest.approx(means["wordsum"] - means["nbsvm"])
    assert "for datasets in general it is" in row["detail"]


def test_each_part_has_a_verdict_of_its_own():
    judgement = judged(CLAIM | {"over": ["nbsvm", "bow"], "at_least": 8})
    assert [part["verdict"] for part in judgement.parts] == ["contradicted", "supported"]
    assert judgement.reach == "parts: 1 supported, 1 contradicted"
    assert f"{judgement.parts[1]['figure']}, supported." in judgement.row()["detail"]


def test_a_claim_that_cannot_fail_is_marked_wherever_it_is_counted():
    judgement = judged(CLAIM | {"over": ["nbsvm", "bow"], "at_least": 8, "can_fail": False})
    assert judgement.reach == "parts: 1 supported, 1 open; no result could have contradicted it"
    assert judgement.row()["detail"].startswith("No result could have contradicted it.")
    assert tally([judgement]) == "inconclusive: 1; no result could have contradicted M1"
    table = tables_of(judgement.summary)["verdicts"](judgement.summary)
    assert list(table.cells["can fail"]) == ["no"]


def test_a_claim_reads_only_its_methods_and_tasks():
    reads = judged(CLAIM | {"tasks": ["CR", "MR"]}).claim.reads
    result = {"experiment": "comparison", "method": "nbsvm", "task": "MR"}
    assert reads.includes(result)
    assert not any(
        reads.includes(result | other) for other in ({"method": "bow"}, {"task": "TREC"})
    )


@pytest.mark.parametrize(
    ("returned", "keys", "verdict"),
    [
        ("len(results.rows('scores', method='bow')) > 0", {}, "holds"),
        ("[1, 1.1, 0.9]", {"at_least": 2}, "fails"),
    ],
)
def test_a_function_decides_only_in_the_run_that_names_it(returned, keys, verdict, tmp_path):
    (tmp_path / "checks.py").write_text(f"def check(results):\n    return {returned}\n")
    claim = {"id": "M1", "text": "It is so.", "test": f"{tmp_path}/checks.py:check"} | keys
    assert judged(claim, code_folder=".").verdict == verdict
    assert judged(claim).verdict == "not tested"


@pytest.mark.parametrize("splits", [{"splits": 1}, {"splits": 2}, {"splits": 3}, {"folds": 2}])
def test_any_comparison_has_intervals_and_no_word_of_other_methods(splits):
    summary = summary_of(study_of(splits=splits, baseline="bow", labels={"nbsvm": "Theirs & co"}))
    tables = tables_of(summary)
    differences, comparison = (tables[name](summary) for name in ("differences", "comparison"))
    data = differences.data
    assert set(data["minus"]) == {"bow"} and len(data) == 2 * (len(TASKS) + 2)
    assert (data["low"] < data["value"]).all() and (data["p"] <= data["p_holm"]).all()
    assert comparison.data.query("method != 'bow'").eval("difference_low < difference_value").all()
    for table in (differences, comparison):
        latex = as_latex(table, "label")
        assert r"Theirs \& co" in latex and "WMD" not in latex


def test_a_linear_fit_is_paired_with_its_own_predictions_on_the_documents_both_answered():
    study = load_study({"linear": [{"tasks": ["CR"], "C": [1, 10], "splits": 1}]})
    keys = {"experiment": "main", "task": "CR", "seed": 0}
    fits = [("lsa", 1, 0.5, "1 1 1 1 1"), ("lsa", 10, 0.9, ". . . 1 ."), ("bow", 1, 1, "1 . 1 1 ?")]
    scores = [
        keys | {"method": method, "C": C, "split": split, "metric": "accuracy", "value": value}
        for method, C, value, _ in fits
        for split in ("valid", "test")
    ]
    answers = [keys | {"method": method, "C": C, "predicted": row} for method, C, _, row in fits]
    tables = {"scores": pd.DataFrame(scores), "predictions": pd.DataFrame(answers)}
    summary = Summary(Path("nowhere"), {"config": study.portable()}, tables)
    lead = paired(summary, keys | {"method": "lsa"}, keys | {"method": "bow"}).difference()
    expected = stats.ttest_1samp([100, 0, 100, 0], 0)
    assert (lead.value, lead.p_value) == pytest.approx((50, expected.pvalue))


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (
            "task,method,metric,value,source\nCR,nbsvm,accuracy,0.818,Ž\nCR,BERT,accuracy,0.9,Ž\n",
            "utf-8",
        ),
        (
            "Task;Method;Metric;Value;Source\r\nCR;nbsvm;accuracy;0,818;Ž\r\nCR;BERT;accuracy;0,9;Ž\r\n",
            "utf-16",
        ),
    ],
)
def test_published_scores_stand_beside_ours(content, encoding, tmp_path):
    (tmp_path / "paper.csv").write_bytes(content.encode(encoding))
    summary = summary_of(study_of(published=str(tmp_path / "paper.csv")))
    table = tables_of(summary)["published_scores"](summary)
    ours = (
        100 * summary.rows("scores", task="CR", method="nbsvm", metric="accuracy")["value"].mean()
    )
    assert table.cells["CR"].tolist()[:2] == [f"{ours:.1f} (81.8)", "– (90.0)"]
    assert table.cells["method"].tolist()[:3] == ["NBSVM", "BERT", "wordsum"]
    assert table.note.endswith("Published in: Ž.")


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"over": "nbsvn"}, r"claims\[0\] \(M1\): unknown method 'nbsvn'. Did you mean 'nbsvm'"),
        ({"over": None}, "name two methods"),
        ({"over": {"scheme": "tfidf"}}, "must name one `method`"),
        ({"over": "wordsum"}, "are the same"),
        ({"at_lest": 1}, "unknown key 'at_lest'. Did you mean 'at_least'"),
        ({"at_least": "one"}, r"claims\[0\].at_least: should be a valid number"),
        ({"at_least": 1, "at_most": 2}, "give `at_least` or `at_most`"),
        ({"tasks": ["REUTERS"]}, "wordsum does not run on REUTERS"),
        ({"metric": "map"}, "unknown metric 'map'"),
        ({"experiment": "other"}, "unknown experiment 'other'"),
        ({"general": True, "tasks": ["CR", "MR"]}, "5 or more datasets"),
        ({"for_every": "dataset"}, "unknown column 'dataset'"),
        ({"of": "lsa"}, "split CR differently"),
        ({"of": "elsa", "over": {"method": "lsa", "dim": 50}}, "unknown dim 50"),
        ({"of": "bow", "over": "identity"}, "runs in the experiments main, comparison"),
        ({"test": "nowhere.py:check", "of": None, "over": None}, "nowhere.py: no such file"),
        ({"test": "nowhere.py:check"}, "give either `test`"),
    ],
)
def test_a_bad_claim_is_refused(keys, cause):
    others = {"linear": [{"tasks": ["CR"]}], "knn": [{"tasks": ["CR"]}]}
    with pytest.raises(InputError, match=cause):
        study_of([CLAIM | keys], **others)


@pytest.mark.parametrize(
    ("key", "content", "cause"),
    [
        ("claims", None, "file: cannot read"),
        ("claims", "id: M1", "file: expected a list"),
        ("claims", "- id: [M1", "file: not valid YAML"),
        (
            "claims",
            "- {id: M1, of: wordsum, over: nbsvm}",
            r"file: \[0\].text: this key is required",
        ),
        ("claims", yaml.safe_dump([CLAIM, dict(CLAIM)]), "the id is already taken"),
        ("published", None, "file: cannot read"),
        ("published", "task,method,value\nCR,nbsvm,0.8\n", "file: no column 'metric'"),
        (
            "published",
            "task,method,metric,value\nCR,nbsvm,accuracy,81.8\n",
            "line 2: .*no fraction",
        ),
        ("published", "task,method,metric,value\nCR,nbsvm,acuracy,0.8\n", "line 2: .*'accuracy'"),
        ("published", "task,method,metric,value\nCr,nbsvm,accuracy,0.8\n", "Did you mean 'CR'"),
        ("published", "task,method,metric,value\n" + "CR,bow,accuracy,0.8\n" * 2, "there 2 times"),
        ("published", "task,method,metric,value\nCR,NBSVM,accuracy,0.8\n", "names it: nbsvm"),
    ],
)
def test_a_bad_file_is_refused(key, content, cause, tmp_path):
    if content:
        (tmp_path / "file").write_text(content)
    with pytest.raises(InputError, match=cause):
        study_of(**{key: str(tmp_path / "file")})


@pytest.mark.parametrize("keys", [{"baseline": "lsa"}, {"labels": {"nbsvn": "Theirs"}}])
def test_a_baseline_or_label_must_name_a_method_of_the_study(keys):
    with pytest.raises(InputError, match=f"{next(iter(keys))}: unknown method"):
        study_of(**keys)


@pytest.mark.parametrize(
    "name", [path.parent.name for path in shipped_folder("").glob("*/claims.yaml")]
)
def test_a_shipped_study_can_test_its_claims_and_has_their_evidence(name):
    study = shipped_study(name)
    outputs = {
        name for section in sections_of(study) for name in (*section.tables, *section.figures)
    }
    for claim in stated_in_folder(name):
        check_claim(claim, study)
        assert set(claim.evidence) <= outputs
