from termwise.beyond.encoding import encode, save_encoded
from termwise.data.corpus import load_corpus
from termwise.study.job import running

with running(snakemake) as job:
    save_encoded(job.output[0], encode(load_corpus(job.input[0])))
