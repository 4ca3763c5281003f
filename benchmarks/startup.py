"""What a newcomer waits for: each command's first and second run, against release 0.1.0."""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
from common import corpus, write_csv
from section import Goal, Section, figure, table

from termwise.core.workflow_files import workflow_root

_RELEASE = "1062d7c"
_METHODS = ("wordsum", "bow", "lsa", "elsa", "scm", "wmd")
_ALL_FITS, _PREDICT = "these six fits", "`predict`, one line"
_SHORT = {
    _PREDICT: ("-m", "termwise", "predict", "wordsum.zip"),
    "`--help`": ("-m", "termwise", "--help"),
    "`import termwise`": ("-c", "import termwise"),
}


def measure(quick: bool) -> dict:
    reviews = corpus("MR")
    reviews = reviews.subset(np.random.default_rng(0).permutation(len(reviews))[:400])
    with tempfile.TemporaryDirectory() as name:
        sides = {"ours": Path(name, "ours"), "release": Path(name, "release")}
        for folder in sides.values():
            folder.mkdir()
            write_csv(folder / "data.csv", zip(reviews.raw, reviews.labels, strict=True))
        git = ["git", "-C", workflow_root(), "archive", _RELEASE]
        release = subprocess.run(git, capture_output=True, check=True).stdout
        subprocess.run(["tar", "-x"], input=release, cwd=sides["release"], check=True)
        (sides["ours"] / "src").symlink_to(workflow_root() / "src")
        for folder in sides.values():
            _seconds(folder, "-m", "compileall", "-q", "src/termwise")  # as an install does
        commands = {
            f"`fit --method {method}`": [
                ("-m", "termwise", "fit", "data.csv", f"--method={method}", f"--out={method}.zip")
            ]
            * 2
            for method in _METHODS[: 1 if quick else None]
        }
        commands |= {label: [command] * (2 if quick else 10) for label, command in _SHORT.items()}
        # The sides take turns, as the machine's speed drifts.
        runs = {
            label: [[_seconds(folder, *run) for folder in sides.values()] for run in own]
            for label, own in commands.items()
        }
    return {label: [own[0], np.min(own[1:], axis=0)] for label, own in runs.items()}


def _seconds(folder: Path, *arguments: str) -> float:
    own = {"PYTHONPATH": str(folder / "src"), "NUMBA_CACHE_DIR": str(folder / "kernels")}
    before = os.times()
    subprocess.run(
        [sys.executable, *arguments],
        input=b"a fine film\n",
        cwd=folder,
        env=os.environ | own,
        capture_output=True,
        check=True,
    )
    return sum(os.times()[2:4]) - sum(before[2:4])


def describe(data: dict) -> Section:
    fits = {label: runs for label, runs in data.items() if label not in _SHORT}
    runs = {**fits, _ALL_FITS: np.sum([*fits.values()], axis=0)} | {k: data[k] for k in _SHORT}
    rows = [
        {
            "CPU seconds": label,
            "First run": figure(first[0]),
            "The release's first": figure(first[1]),
            "Later runs": figure(later[0]),
            "The release's later": figure(later[1]),
        }
        for label, (first, later) in runs.items()
    ]
    peer = "release 0.1.0's time"
    goals = [
        Goal("first use of six methods", peer, 0.5, np.divide(*runs[_ALL_FITS][0]), at_most=True),
        Goal(_PREDICT, peer, 0.5, np.divide(*runs[_PREDICT][1]), at_most=True),
    ]
    method = """Whole commands on 400 sentences of MR, in this order, from an empty kernel cache.
        A first run compiles the kernels that no earlier one did, and says so. A wordsum or linear
        model answers a few lines with NumPy alone; a kNN model also starts numba."""
    return Section("Starting up", [method, table(rows)], goals)
