from pathlib import Path

from termwise.data.download import fetch
from termwise.study.job import running

with running(snakemake) as job:
    fetch(job.params.file, Path(job.output[0]), job.resources.mirror)
