from pathlib import Path

from termwise.experiments.job import running
from termwise.reporting.outputs import write_figures
from termwise.reporting.summary import Summary

with running(snakemake) as job:
    write_figures(Summary(Path(job.input.scores).parent))
