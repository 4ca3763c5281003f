from pathlib import Path

from termwise.experiments.job import running
from termwise.reporting.page import write_report
from termwise.reporting.summary import Summary

with running(snakemake) as job:
    write_report(Summary(Path(job.input.scores).parent))
