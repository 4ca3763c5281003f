from termwise.data.corpus import load_corpus
from termwise.data.splits import make_splits, save_splits
from termwise.study.job import running

with running(snakemake) as job:
    save_splits(job.output[0], make_splits(load_corpus(job.input.corpus), job.params.settings))
