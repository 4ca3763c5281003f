from pathlib import Path

from termwise.reporting.page import write_report
from termwise.study.job import running
from termwise.study.summary import Summary

with running(snakemake) as job:
    write_report(Summary(Path(job.input.scores).parent))
