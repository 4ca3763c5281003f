import importlib
import json
import os
import subprocess
import sys

import pytest

from termwise.core.workflow_files import workflow_root

BENCHMARKS = workflow_root() / "benchmarks"
KERNEL = """
from termwise.core.jit import kernel

@kernel()
def double(x):
    return x + x
"""
SCRIPT = """
from types import SimpleNamespace
from termwise.experiments.job import running

with running(SimpleNamespace(rule="toy", params={}, input=[], output=["out"], log=["log"])):
    from termwise_toy import double
    double(1)
"""


@pytest.fixture
def overhead(monkeypatch):
    monkeypatch.syspath_prepend(BENCHMARKS)
    return importlib.import_module("overhead")


@pytest.fixture
def records(tmp_path):
    (tmp_path / "logs" / "overhead").mkdir(parents=True)
    return tmp_path / "logs" / "overhead"


def test_the_probe_counts_compilations_and_not_loads(overhead, records, tmp_path):
    script = tmp_path / ".snakemake" / "scripts" / "toy.py"
    script.parent.mkdir(parents=True)
    script.write_text(SCRIPT)
    script.with_name("termwise_toy.py").write_text(KERNEL)
    paths = [str(BENCHMARKS / "probe"), str(workflow_root() / "src")]
    probed = os.environ | {"PYTHONPATH": os.pathsep.join(paths), "TERMWISE_PROBE": str(records)}
    found = []
    for cache in ("one", "one", "another"):
        environment = probed | {"NUMBA_CACHE_DIR": str(tmp_path / cache)}
        subprocess.run([sys.executable, script], cwd=tmp_path, env=environment, check=True)
        run = overhead.account(tmp_path)
        found.append((run["jobs"], run["kernels"], run["recompiled"]))
    assert found == [(1, 1, []), (2, 1, []), (3, 1, ["termwise_toy.double"])]


def test_the_account_adds_up(overhead, records, tmp_path):
    seconds = {"start": 0.5, "compute": 4, "imports": 0, "loading": 0.5, "compiling": 3, "exit": 0}
    job = {"rule": "a", "output": "results/cache/a1", "seconds": seconds, "compiled": []}
    contents = {"job": job, "scheduler": {"seconds": 1.5}, "run": {"cpu": 10, "wall": 6}}
    for kind, content in contents.items():
        (records / f"{kind}-0.json").write_text(json.dumps(content))
    assert overhead.account(tmp_path)["seconds"] == seconds | {"scheduler": 1.5, "exit": 0.5}
