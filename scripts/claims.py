from pathlib import Path

from termwise.experiments.job import running
from termwise.reporting.outputs import write_claims
from termwise.reporting.summary import Summary

with running(snakemake) as job:
    write_claims(Summary(Path(job.input.scores).parent))
