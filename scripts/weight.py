from termwise.datasets.splits import load_splits
from termwise.experiments.job import running
from termwise.experiments.linear.weighted_splits import save_weighted, weight_splits
from termwise.text.corpus import load_corpus

with running(snakemake) as job:
    corpus, splits = load_corpus(job.input.corpus), load_splits(job.input.splits)
    save_weighted(job.output[0], weight_splits(corpus, splits, job.params.settings))
