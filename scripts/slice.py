from pathlib import Path

from termwise.experiments.job import running
from termwise.experiments.slices import write_slice, write_statistics

with running(snakemake) as job:
    write_statistics(Path(job.output[0]), job.params.described)
    write_slice(Path(job.output[0]), job.params.results, job.params.study)
