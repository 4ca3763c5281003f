import subprocess
import sys

import pytest

from termwise.core.workflow_files import workflow_root

SNAKEFILE = """
include: {ours!r}

rule limiter:
    output: "limiter"
    run: Path("limiter").write_text(str(workflow.scheduler.job_rate_limiter is not None))
"""


@pytest.mark.parametrize(
    ("flags", "limited"), [([], False), (["--max-jobs-per-timespan=5/1s"], True)]
)
def test_only_the_default_rate_limit_is_dropped(tmp_path, flags, limited):
    (tmp_path / "Snakefile").write_text(SNAKEFILE.format(ours=str(workflow_root() / "Snakefile")))
    command = [sys.executable, "-m", "snakemake", "limiter", "--cores=1", "--force-use-threads"]
    subprocess.run([*command, *flags], cwd=tmp_path, check=True, capture_output=True)
    assert (tmp_path / "limiter").read_text() == str(limited)
