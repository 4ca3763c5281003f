from dataclasses import replace
from math import nan

import pytest

from termwise.experiments.config.study import Study
from termwise.experiments.csv_rows import write_rows
from termwise.experiments.provenance import environment, save_provenance
from termwise.experiments.slices import merge_slices
from termwise.reporting.claims import Claim, Finding
from termwise.reporting.summary import Summary
from termwise.reporting.verification import verify
from termwise.statistics.intervals import Mean
from termwise.statistics.verdicts import above


@pytest.fixture
def verified(tmp_path):
    """Takes the rows of the run's scores, then the reference's, each as what sets it apart."""

    def stored(name, rows):
        folder = tmp_path / name / "CR"
        usual = {"task": "CR", "experiment": "main", "method": "bow", "seed": 0, "split": "test"}
        write_rows(folder / "scores.csv.gz", [usual | {"metric": "accuracy"} | r for r in rows])
        record = {"slice": "CR", "config": Study().portable(), "data": {}, "inputs": {}, "jobs": {}}
        save_provenance(folder, record | environment())
        return folder

    def verification(run, reference, claims=()):
        merge_slices([stored("run", run)], tmp_path)
        return verify(Summary(tmp_path), claims, [stored("reference", reference)])

    return verification


@pytest.mark.parametrize(
    ("method", "run", "reference", "outcome"),
    [
        ("bow", 0.8, 0.8, "equal"),
        ("bow", 0.803, 0.8, "within tolerance"),
        ("bow", 0.796, 0.8, "beyond tolerance"),
        ("elsa", 0.814, 0.8, "within tolerance"),
        ("elsa", 0.816, 0.8, "beyond tolerance"),
        ("bow", nan, nan, "equal"),
        ("bow", nan, 0.8, "beyond tolerance"),
        ("bow", 0.8, nan, "beyond tolerance"),
    ],
)
def test_a_score_is_held_to_its_methods_tolerance(verified, method, run, reference, outcome):
    result = verified([{"method": method, "value": run}], [{"method": method, "value": reference}])
    assert result.rows["outcome"].tolist() == [outcome]
    assert result.has_passed == (outcome != "beyond tolerance")


def test_elsa_may_not_drift_as_a_whole(verified):
    fits = [{"method": "elsa", "seed": seed, "value": 0.8} for seed in range(9)]
    result = verified([fit | {"value": 0.81} for fit in fits], fits)
    assert "9 within tolerance, 0 beyond" in result.in_words() and not result.has_passed


def test_scores_are_matched_by_setting_and_training_run_but_not_by_what_was_chosen(verified):
    runs = [{"training_run": run, "k": 3, "value": 0.5 + run / 10} for run in range(2)]
    reference = [row | {"k": 5} for row in runs] + [{"C": 10, "value": 0.9}]
    result = verified([*runs, {"C": 1, "value": 0.9}], reference)
    assert result.rows["outcome"].tolist() == ["equal", "equal", "not in the reference"]


def test_nothing_in_common_does_not_pass(verified):
    assert not verified([{"value": 0.8}], [{"seed": 1, "value": 0.8}]).has_passed


def test_a_verdict_that_differs_is_named(verified):
    def above_80(summary):
        mean = Mean(100 * summary.scores()["value"].item() - 80, 1e-6, 9)
        return Finding(nan, False, mean.estimate(), above(mean))

    claim = Claim("M1", "main", "", "BOW is above 80.", "", nan, "", (), above_80)
    result = verified([{"value": 0.801}], [{"value": 0.799}], [claim, replace(claim, id="M2")])
    assert "0 of 2 agree; M1 is now “holds” and was “fails”" in result.in_words()
