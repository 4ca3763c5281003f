from termwise.data.corpus import load_corpus
from termwise.data.splits import load_splits
from termwise.linear.weighted import save_weighted, weight_splits
from termwise.study.job import running

with running(snakemake) as job:
    corpus, splits = load_corpus(job.input.corpus), load_splits(job.input.splits)
    save_weighted(job.output[0], weight_splits(corpus, splits, job.params.settings))
