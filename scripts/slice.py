from pathlib import Path

from termwise.experiments.job import running
from termwise.experiments.slices import gather_slice

with running(snakemake) as job:
    params = job.params
    gather_slice(Path(job.output[0]), params.results, params.described, params.study, job.input)
