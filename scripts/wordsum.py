from termwise.algorithms.embeddings.alignment import align_vectors
from termwise.algorithms.embeddings.store import load_embedding
from termwise.datasets.splits import load_splits
from termwise.experiments.job import running
from termwise.experiments.linear.wordsum import run_wordsum
from termwise.text.corpus import load_corpus

with running(snakemake) as job:
    corpus, splits = load_corpus(job.input.corpus), load_splits(job.input.splits)
    path = job.input.get("vectors")
    vectors = align_vectors(load_embedding(path), corpus.terms) if path else None
    run_wordsum(corpus, splits, job.params.settings["method"], vectors).save(job.output[0])
