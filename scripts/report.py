from pathlib import Path

from termwise.experiments.job import running
from termwise.reporting.outline import sections_of
from termwise.reporting.outputs import write_outputs
from termwise.reporting.summary import Summary

with running(snakemake) as job:
    summary = Summary(Path(job.input.scores).parent)
    summary.code_folder = job.params.code_folder
    write_outputs(summary, sections_of(summary.study), job.params.command)
