import os
import subprocess
import sys
from functools import cache
from pathlib import Path

import numpy as np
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


@pytest.fixture(scope="session")
def logistic_oracle():
    """Gives the coefficients and intercept that minimize liblinear's objective, by scikit-learn."""
    from sklearn.linear_model import LogisticRegression

    def fit(X, y, C=1.0):
        # As a column, the intercept is penalized too; and weighting every row is what C does.
        X = np.column_stack([X.toarray() if hasattr(X, "toarray") else X, np.ones(len(y))])
        model = LogisticRegression(fit_intercept=False, solver="newton-cholesky", tol=1e-13)
        theta = model.fit(X, y, sample_weight=np.full(len(y), float(C))).coef_[0]
        return theta[:-1], theta[-1]

    return fit
