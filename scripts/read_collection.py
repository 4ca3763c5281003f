from termwise.datasets.checksums import check_downloads
from termwise.datasets.collection import save_collection
from termwise.datasets.collection_readers import read_collection
from termwise.experiments.fingerprints import check_unchanged
from termwise.experiments.job import running

with running(snakemake) as job:
    check_downloads(job.params.entry, job.input)
    save_collection(job.output[0], read_collection(job.params.entry, job.input))
    check_unchanged(job.input, job.params.entry.get("content"))
