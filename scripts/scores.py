from pathlib import Path

from termwise.experiments.job import running
from termwise.experiments.slices import merge_slices

with running(snakemake) as job:
    merge_slices([Path(folder) for folder in job.input], Path(job.output.scores).parent)
