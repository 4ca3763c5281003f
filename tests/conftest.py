import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def mirror():
    folder = os.environ.get("TERMWISE_MIRROR")
    if not folder:
        pytest.skip("needs the real datasets: set TERMWISE_MIRROR to a mirror folder")
    return Path(folder).resolve()
