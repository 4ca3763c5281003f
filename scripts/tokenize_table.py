from termwise.datasets.user_files.dataset import read_own_corpus
from termwise.experiments.fingerprints import check_unchanged
from termwise.experiments.job import running
from termwise.text.corpus import save_corpus

with running(snakemake) as job:
    save_corpus(job.output.corpus, job.output.texts, read_own_corpus(job.params.entry, job.input))
    check_unchanged(job.input, job.params.entry.get("content"))
