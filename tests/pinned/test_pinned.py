"""Results that a change of the code must leave alone. Release 0.1.0 computed `expected/`.

Replace a pinned value only where a result is meant to change, and say why in the commit.
"""

import csv
import hashlib
import json
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from termwise.core.workflow_files import workflow_root

HERE = Path(__file__).parent
EXPECTED = HERE / "expected"
# In points, as docs/studies.md gives them: for a method's mean, and for one fit. eLSA's training
# magnifies rounding; and vectors trained on another kind of processor are another training run.
MEAN, ONE_FIT, ONE_ELSA_FIT, OTHER_MACHINE = 0.3, 0.3, 1.5, 7
BY_ELSAS_SOLVER = ("elsa", "elsa_quarter", "elsa_unlabelled")


def run(folder, *arguments):
    command = [sys.executable, "-m", "snakemake", *arguments, "--cores", "2"]
    command += ["--snakefile", workflow_root() / "Snakefile"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def write_sample(trec, folder):
    sample = trec.subset(np.flatnonzero(np.isin(trec.labels, [3, 4, 5]))[:450])
    # The release let copies fall on both sides of a split.
    sample = sample.subset(np.unique(sample.originals()))
    rows = zip(map(" ".join, sample), (trec.classes[n] for n in sample.labels), strict=True)
    with (folder / "sample.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([("text", "label"), *rows])
    words = sorted({word for text in sample for word in text if word.isalpha()})
    values = np.random.RandomState(0).normal(size=(len(words), 12)).round(3)
    lines = (f"{w} {' '.join(map(str, row))}\n" for w, row in zip(words, values, strict=True))
    (folder / "vectors.txt").write_text("".join(lines), encoding="utf-8")


def check_scores(folder):
    pinned = pd.read_csv(EXPECTED / f"{folder.name}.csv.gz")
    # What validation chose is no key: a near tie may fall the other way on another machine.
    chosen = ["k", "k1", "limit", "idf", "symmetric", "dominant", "overflow", "threshold"]
    keys = [name for name in pinned if name not in ("value", "exponent", *chosen)]
    both = pinned.merge(pd.read_csv(folder / "scores.csv"), "left", on=keys, validate="1:1")
    assert both["value_y"].notna().all(), both[both["value_y"].isna()]
    ran = next(iter(json.loads((folder / "provenance.json").read_bytes())["slices"].values()))
    is_same = json.loads((EXPECTED / "machine.json").read_bytes()).items() <= ran.items()
    tested = both[both["split"] == "test"]
    for method, rows in tested.groupby("method"):
        moved = 100 * (rows["value_y"] - rows["value_x"])
        assert abs(moved.mean()) <= (MEAN if is_same else OTHER_MACHINE), method
        most = ONE_ELSA_FIT if method in BY_ELSAS_SOLVER else ONE_FIT
        assert not is_same or moved.abs().max() <= most, method


@pytest.mark.parametrize("study", ["every-method", "slices"])
def test_small_studies_keep_their_scores(study, real_corpus, tmp_path):
    write_sample(real_corpus("TREC"), tmp_path)
    run(tmp_path, f"results/{study}/scores.csv", "--configfile", HERE / "studies" / f"{study}.yaml")
    check_scores(tmp_path / "results" / study)


def test_the_default_study_keeps_its_scores(mirror):
    # In the checkout, where `make` may have run it already.
    run(workflow_root(), "results/quick/scores.csv")
    check_scores(workflow_root() / "results" / "quick")


def test_every_verdict_and_redrawn_table_is_unchanged(redrawn):
    verdicts = pd.concat(pd.read_csv(path) for path in redrawn.glob("*/claims.csv"))
    pinned = pd.read_csv(EXPECTED / "verdicts.csv")
    assert dict(verdicts[["id", "verdict"]].to_numpy()) == dict(pinned.to_numpy())
    for line in (EXPECTED / "tables.sha256").read_text().splitlines():
        digest, name = line.split()
        assert hashlib.sha256((redrawn / name).read_bytes()).hexdigest() == digest, name
