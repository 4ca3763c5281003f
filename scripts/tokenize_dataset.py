from termwise.data.checksums import check_downloads
from termwise.data.corpus import save_corpus
from termwise.data.loading import read_corpus
from termwise.study.job import running

with running(snakemake) as job:
    check_downloads(job.params.entry, job.input)
    save_corpus(job.output[0], read_corpus(job.params.entry, job.input))
