from pathlib import Path

from termwise.experiments.job import running
from termwise.experiments.slices import find_slices, merge_slices
from termwise.reporting.outline import sections_of
from termwise.reporting.outputs import write_outputs
from termwise.reporting.summary import Summary

with running(snakemake) as job:
    folder = Path(job.output[0])
    merge_slices(find_slices(Path(job.params.slices)), folder)
    summary = Summary(folder)
    write_outputs(summary, sections_of(summary.study), job.params.command)
