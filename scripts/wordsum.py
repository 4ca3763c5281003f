from termwise.data.corpus import load_corpus
from termwise.data.splits import load_splits
from termwise.embeddings.alignment import align_vectors
from termwise.embeddings.store import load_embedding
from termwise.linear.wordsum import run_wordsum
from termwise.study.job import running

with running(snakemake) as job:
    corpus, splits = load_corpus(job.input.corpus), load_splits(job.input.splits)
    path = job.input.get("vectors")
    vectors = align_vectors(load_embedding(path), corpus.terms) if path else None
    run_wordsum(corpus, splits, job.params.settings["method"], vectors).save(job.output[0])
