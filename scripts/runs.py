from pathlib import Path

from termwise.core.files import write_text
from termwise.experiments.job import running

with running(snakemake) as job:
    for name, cached in zip(job.params.names, job.input, strict=True):
        write_text(Path(job.output[0], name), Path(cached).read_text(encoding="utf-8"))
