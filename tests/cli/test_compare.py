"""tests/check_wheel.sh runs `compare` and `run` to their end."""

import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
import yaml

from termwise.cli import compare
from termwise.cli.main import main
from termwise.cli.run import snakemake_command
from termwise.experiments.config.loading import load_study
from termwise.methods.registry import resolve
from termwise.reporting.comparison import comparison
from termwise.reporting.summary import Summary

NOTES = str(Path(__file__).parents[1] / "models" / "fixtures" / "notes.csv")


def test_compare_writes_a_study_that_run_can_plan_anywhere(tmp_path, monkeypatch):
    monkeypatch.setattr(compare, "_wait_for", lambda command, folder: 1)
    assert main(["compare", NOTES, "--out", str(tmp_path), "--label", "2", "--seeds", "1"]) == 1
    config = load_study(yaml.safe_load((tmp_path / "study.yaml").read_text()))
    assert (config.datasets[0].path, config.datasets[0].label) == (NOTES, ["2"])
    assert all(resolve(name).saves for name in config.comparison[0].methods)

    (tmp_path / "yaml.py").write_text("raise SystemExit('shadowed')")
    termwise = Path(sys.executable).with_name("termwise")
    command = [termwise, "run", "--dry-run", "--configfile", "study.yaml"]
    plan = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    for rule in ("comparison", "report"):
        assert f"rule {rule}:" in plan.stdout + plan.stderr


def test_run_uses_all_cores_unless_told_otherwise():
    assert "--cores=all" in snakemake_command(["--configfile", "study.yaml"])
    assert "--cores=all" not in snakemake_command(["-j4"])


def test_compare_leaves_other_peoples_files_alone(tmp_path, capsys):
    (tmp_path / "study.yaml").write_text("mine")
    assert main(["compare", NOTES, "--out", str(tmp_path)]) == 2
    assert "would be overwritten" in capsys.readouterr().err
    assert (tmp_path / "study.yaml").read_text() == "mine"


def test_validation_picks_the_settings_and_the_leader():
    runs = [  # experiment, C, validation accuracy, test accuracy by seed
        ("lin", 1, 0.9, [0.70, 0.72, 0.74]),
        ("lin", 10, 0.5, [0.99, 0.99, 0.99]),
        ("knn", None, 0.8, [0.80, 0.81, 0.85]),
    ]
    keys = {
        name: {"task": "t", "experiment": name, "method": method}
        for name, method in (("lin", "bow"), ("knn", "cosine_counts"))
    }
    common = {"metric": "accuracy", "status": "ok"}
    scores = [
        {**common, **keys[name], "C": C, "seed": seed, "split": split, "value": value}
        for name, C, valid, tests in runs
        for seed, test in enumerate(tests)
        for split, value in (("valid", valid), ("test", test))
    ]
    config = {"linear": [{"name": "lin", "tasks": "t"}], "knn": [{"name": "knn", "tasks": "t"}]}
    tables = {
        "datasets": pd.DataFrame([{"task": "t", "kind": "stratified", "test_size": 10**6}]),
        "scores": pd.DataFrame(scores),
        "fits": pd.DataFrame([{**keys["lin"], "seconds": 2}]),
        "knn_timings": pd.DataFrame([{**keys["knn"], "seconds": 3}]),
    }
    table = comparison(Summary(Path("nowhere"), {"config": config}, tables))
    assert table.cells["method"].tolist() == ["BOW", "kNN: BoW cosine"]
    assert table.data["value"].tolist() == pytest.approx([72, 82])
    assert table.data["seconds"].tolist() == [2, 3]
    # The differences 10, 9 and 11 have variance 1; t is 4.303 at two degrees of freedom.
    margin = 4.303 * (1 / 3 + 1 / 8) ** 0.5
    assert table.data["difference_low"][1] == pytest.approx(10 - margin, abs=0.01)


def test_a_baseline_joins_the_methods(tmp_path, monkeypatch):
    monkeypatch.setattr(compare, "_wait_for", lambda command, folder: 1)
    flags = ["--label", "2", "--methods", "wordsum", "--baseline", "nbsvm"]
    main(["compare", NOTES, "--out", str(tmp_path), *flags])
    study = load_study(yaml.safe_load((tmp_path / "study.yaml").read_text()))
    assert (study.baseline, study.comparison[0].methods) == ("nbsvm", ["wordsum", "nbsvm"])
