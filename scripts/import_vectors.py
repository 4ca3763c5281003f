from pathlib import Path
from tempfile import TemporaryDirectory

from termwise.algorithms.embeddings.loading import read_embedding
from termwise.algorithms.embeddings.store import save_embedding
from termwise.datasets.checksums import check_downloads
from termwise.datasets.pretrained import unpack
from termwise.experiments.fingerprints import check_unchanged
from termwise.experiments.job import running

with running(snakemake) as job, TemporaryDirectory(dir=Path(job.output[0]).parent) as scratch:
    source = job.params.settings.get("encoder") or Path(job.input[0])
    if entry := job.params.entry:
        check_downloads(entry, job.input)
        source = unpack(source, entry, Path(scratch))
    save_embedding(job.output[0], read_embedding(source))
    check_unchanged(job.input, job.params.settings.get("content"))
