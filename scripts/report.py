from pathlib import Path

from termwise.experiments.job import running
from termwise.reporting.outputs import write_claims, write_figures, write_tables
from termwise.reporting.page import write_report
from termwise.reporting.summary import Summary
from termwise.studies.outline import sections_of

with running(snakemake) as job:
    summary = Summary(Path(job.input.scores).parent)
    for write in (write_tables, write_figures, write_claims, write_report):
        write(summary, sections_of(summary.config))
