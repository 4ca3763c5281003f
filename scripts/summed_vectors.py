from termwise.algorithms.embeddings.store import load_embedding
from termwise.datasets.splits import load_splits
from termwise.experiments.job import running
from termwise.experiments.linear.summed_vectors import run_pretrained, run_word2vec
from termwise.text.corpus import load_corpus

with running(snakemake) as job:
    corpus, splits = load_corpus(job.input.corpus), load_splits(job.input.splits)
    settings = job.params.settings
    if settings["method"] == "pretrained":
        results = run_pretrained(corpus, splits, load_embedding(job.input.vectors), settings)
    else:
        results = run_word2vec(corpus, splits, settings)
    results.save(job.output[0])
