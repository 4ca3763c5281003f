"""A little of each committed run, computed again from raw data. `make verify` checks more."""

import json
import subprocess
import sys

import pandas as pd
import pytest

from termwise.core.workflow_files import workflow_root
from termwise.experiments.provenance import environment, load_provenance

REFERENCE = workflow_root() / "results" / "reference"
# Each is within the slice of its task.
SAMPLES = {
    "thesis": {"task": "CR", "experiment": "worst-cell"},
    "soft-cosine": {"task": "TWITTER", "experiment": "paper", "method": ["identity", "bm25"]},
    "wang-manning": {"task": "CR", "method": "nbsvm_bigrams"},
    "classifier": {"task": "ATIS", "experiment": "all-labels", "method": "wordsum"},
    "search": {"task": "XQUAD-en"},
}


@pytest.mark.parametrize(("study", "sample"), SAMPLES.items(), ids=list(SAMPLES))
def test_todays_code_gives_the_committed_scores(study, sample, mirror, tmp_path):
    command = [sys.executable, "-m", "snakemake", "sample", "verify", "--cores", "2"]
    command += ["--snakefile", workflow_root() / "Snakefile"]
    command += ["--configfile", workflow_root() / "workflow" / "studies" / f"{study}.yaml"]
    command += ["--config", f"sample={json.dumps([sample])}"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr

    outcomes = set(pd.read_csv(tmp_path / "results" / study / "verification.csv")["outcome"])
    committed, here = load_provenance(REFERENCE / study / sample["task"]), environment()
    is_same_kind = all(committed[key] == here[key] for key in ("processor", "blas"))
    assert outcomes <= ({"equal"} if is_same_kind else {"equal", "within tolerance"})
