from pathlib import Path

from termwise.reporting.outputs import write_tables
from termwise.study.job import running
from termwise.study.summary import Summary

with running(snakemake) as job:
    write_tables(Summary(Path(job.input.scores).parent))
