from termwise.data.corpus import save_corpus
from termwise.study.job import running
from termwise.userdata.corpus import read_own_corpus

with running(snakemake) as job:
    save_corpus(job.output[0], read_own_corpus(job.params.entry, job.input[0]))
