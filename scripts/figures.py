from pathlib import Path

from termwise.reporting.outputs import write_figures
from termwise.study.job import running
from termwise.study.summary import Summary

with running(snakemake) as job:
    write_figures(Summary(Path(job.input.scores).parent))
