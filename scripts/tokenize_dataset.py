from termwise.datasets.checksums import check_downloads
from termwise.datasets.loading import read_corpus
from termwise.experiments.fingerprints import check_unchanged
from termwise.experiments.job import running
from termwise.text.corpus import save_corpus

with running(snakemake) as job:
    check_downloads(job.params.entry, job.input)
    save_corpus(job.output.corpus, job.output.texts, read_corpus(job.params.entry, job.input))
    check_unchanged(job.input, job.params.entry.get("content"))
