import os
from functools import cache
from pathlib import Path

import pytest

from termwise.data.catalog import builtin_datasets
from termwise.data.download import fetch
from termwise.data.loading import read_corpus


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
