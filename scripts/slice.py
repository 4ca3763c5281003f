from pathlib import Path

from termwise.study.job import running
from termwise.study.slices import write_slice

with running(snakemake) as job:
    write_slice(Path(job.output[0]), job.params.results, job.params.study)
