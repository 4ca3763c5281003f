from termwise.datasets.splits import make_splits, save_splits
from termwise.experiments.job import running
from termwise.text.corpus import load_corpus

with running(snakemake) as job:
    save_splits(job.output[0], make_splits(load_corpus(job.input.corpus), job.params.settings))
