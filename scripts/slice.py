from pathlib import Path

from termwise.experiments.job import running
from termwise.experiments.slices import write_slice

with running(snakemake) as job:
    write_slice(Path(job.output[0]), job.params.results, job.params.study)
