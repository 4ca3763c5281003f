from termwise.algorithms.embeddings.encoder import load_encoded
from termwise.datasets.splits import load_splits
from termwise.experiments.contest.runner import run_contender
from termwise.experiments.job import running
from termwise.methods.pending.ceiling import on_encoded
from termwise.text.corpus import load_corpus

with running(snakemake) as job:
    corpus, encoded = load_corpus(job.input.corpus), load_encoded(job.input.encoded)
    contender, splits = on_encoded(corpus, encoded.rows), load_splits(job.input.splits)
    results = run_contender(contender, corpus, splits, None, encoded.seconds / len(corpus))
    results.save(job.output[0])
