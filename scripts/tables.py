from pathlib import Path

from termwise.experiments.job import running
from termwise.reporting.outputs import write_tables
from termwise.reporting.summary import Summary

with running(snakemake) as job:
    write_tables(Summary(Path(job.input.scores).parent))
