import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

from termwise.core.workflow_files import workflow_root
from termwise.datasets.catalog import builtin_datasets
from termwise.datasets.download import fetch
from termwise.datasets.loading import read_corpus


@pytest.fixture(scope="session")
def mirror():
    folder = os.environ.get("TERMWISE_MIRROR")
    if not folder:
        pytest.skip("needs the real datasets: set TERMWISE_MIRROR to a mirror folder")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def real_corpus(mirror, tmp_path_factory):
    """Gives a built-in dataset by name."""
    folder = tmp_path_factory.mktemp("downloads")

    @cache
    def read(name):
        entry = builtin_datasets()[name]
        for file in entry["files"]:
            fetch(file, folder / file["name"], str(mirror))
        return read_corpus(entry, [folder / file["name"] for file in entry["files"]])

    return read


@pytest.fixture(scope="session")
def redrawn(tmp_path_factory):
    """The reference studies, drawn again in an empty folder."""
    folder = tmp_path_factory.mktemp("redraw")
    command = [sys.executable, "-m", "snakemake", "redraw", "--cores", "2"]
    command += ["--snakefile", workflow_root() / "Snakefile"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return folder / "results" / "redrawn"
