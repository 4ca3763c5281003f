from pathlib import Path

from termwise.study.job import running
from termwise.study.slices import merge_slices

with running(snakemake) as job:
    merge_slices([Path(folder) for folder in job.input], Path(job.output.scores).parent)
