from termwise.algorithms.embeddings.cbow import train_embedding
from termwise.algorithms.embeddings.store import save_embedding
from termwise.datasets.splits import load_splits
from termwise.experiments.job import running
from termwise.text.corpus import load_corpus

with running(snakemake) as job:
    training = job.params.settings["training"]
    corpus = load_corpus(job.input.corpus)
    if splits := job.input.get("splits"):
        corpus = corpus.subset(load_splits(splits).by_seed[training["seed"]]["train"])
    embedding = train_embedding(corpus.tokens, corpus.offsets, corpus.terms, **training)
    save_embedding(job.output[0], embedding)
