from pathlib import Path

from termwise.experiments.job import running
from termwise.experiments.slices import find_slices, merge_slices
from termwise.reporting.design import plan_of_reference
from termwise.reporting.outline import sections_of
from termwise.reporting.report import write_report
from termwise.reporting.summary import Summary

with running(snakemake) as job:
    folder = Path(job.output[0])
    merge_slices(find_slices(Path(job.params.slices)), folder)
    summary = Summary(folder)
    plan = plan_of_reference(summary.study) if job.params.is_shipped else None
    write_report(summary, sections_of(summary.study), job.params.command, plan, cores=job.threads)
