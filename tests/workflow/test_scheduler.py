"""common.smk reaches two things that Snakemake does not document. These tests guard them."""

import os
import subprocess
import sys

import pytest

from termwise.core.workflow_files import workflow_root

SNAKEFILE = """
include: {ours!r}

rule probe:
    output: "probe"
    run: Path("probe").write_text(str({expression}))
"""
CHANGED = "Snakemake has changed what `{}` in workflow/rules/common.smk relies on"


def probed(folder, expression, *flags, **variables):
    ours = str(workflow_root() / "Snakefile")
    (folder / "Snakefile").write_text(SNAKEFILE.format(ours=ours, expression=expression))
    command = [sys.executable, "-m", "snakemake", "probe", "--force-use-threads", *flags]
    done = subprocess.run(
        command, cwd=folder, capture_output=True, text=True, env=os.environ | variables
    )
    return done.stderr if done.returncode else (folder / "probe").read_text()


@pytest.mark.parametrize(
    ("flags", "limited"), [([], False), (["--max-jobs-per-timespan=5/1s"], True)]
)
def test_only_the_default_rate_limit_is_dropped(tmp_path, flags, limited):
    found = probed(tmp_path, "workflow.scheduler.job_rate_limiter is not None", "-c1", *flags)
    assert found == str(limited), CHANGED.format("drop_default_rate_limit")


def test_a_cluster_job_keeps_to_its_allocated_cores(tmp_path):
    found = probed(tmp_path, "workflow.cores", "-c8", "--mode=remote", SLURM_CPUS_PER_TASK="3")
    assert found == "3", CHANGED.format("keep_to_allocated_cores")
