from pathlib import Path

from termwise.datasets.download import fetch
from termwise.experiments.job import running

with running(snakemake) as job:
    fetch(job.params.file, Path(job.output[0]), job.resources.mirror)
