"""What a newcomer waits for: each command's first run, and its later ones."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from common import corpus, write_csv
from section import Result, Section, figure, table

from termwise.core.workflow_files import workflow_root

_METHODS = ("wordsum", "bow", "lsa", "elsa", "scm", "wmd")
_FIRST_FIT, _PREDICT = "`fit --method wordsum`", "`predict`, one line"
_SHORT = {
    _PREDICT: ("-m", "termwise", "predict", "wordsum.zip"),
    "`--help`": ("-m", "termwise", "--help"),
    "`import termwise`": ("-c", "import termwise"),
}


def measure(quick: bool) -> dict:
    """Return each command's CPU seconds: those of its first run, and the least of later ones."""
    reviews = corpus("MR")
    reviews = reviews.subset(np.random.default_rng(0).permutation(len(reviews))[:400])
    seconds = {}
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_csv(folder / "data.csv", zip(reviews.raw, reviews.labels, strict=True))
        (folder / "src").symlink_to(workflow_root() / "src")
        _seconds(folder, "-m", "compileall", "-q", "src/termwise")  # as an install does
        for method in _METHODS[: 1 if quick else None]:
            fit = ("-m", "termwise", "fit", "data.csv", f"--method={method}", f"--out={method}.zip")
            seconds[f"`fit --method {method}`"] = [_seconds(folder, *fit) for _ in range(2)]
        for label, command in _SHORT.items():
            seconds[label] = [_seconds(folder, *command) for _ in range(2 if quick else 10)]
    return {label: [first, min(later)] for label, (first, *later) in seconds.items()}


def _seconds(folder: Path, *arguments: str) -> float:
    """Return the CPU seconds of Python with these arguments, with its kernels in the folder."""
    settings = {"PYTHONPATH": str(folder / "src"), "NUMBA_CACHE_DIR": str(folder / "kernels")}
    before = os.times()
    subprocess.run(
        [sys.executable, *arguments],
        input=b"a fine film\n",
        cwd=folder,
        env=os.environ | settings,
        capture_output=True,
        check=True,
    )
    return sum(os.times()[2:4]) - sum(before[2:4])


def describe(data: dict) -> Section:
    """Return the page's section for what `measure` gave."""
    # In the committed figures, an older version's time stands beside each of ours.
    seconds = {label: np.reshape(runs, (2, -1))[:, 0] for label, runs in data.items()}
    rows = [
        {"CPU seconds": label, "First run": figure(first), "Later runs": figure(later)}
        for label, (first, later) in seconds.items()
    ]
    results = [
        Result("the first `fit` of 400 rows, which compiles", "", seconds[_FIRST_FIT][0], " CPU s"),
        Result(_PREDICT, "", seconds[_PREDICT][1], " CPU s"),
    ]
    method = """Whole commands on 400 sentences of MR, in this order, from an empty kernel cache.
        A first run compiles the kernels that no earlier one did, and says so. A wordsum or linear
        model answers a few lines with NumPy alone; a kNN model also starts numba."""
    return Section("Starting up", [method, table(rows)], results)
