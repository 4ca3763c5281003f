from termwise.datasets.splits import load_splits
from termwise.experiments.job import running
from termwise.text.corpus import load_corpus
from termwise.text.vocabulary import Vocabulary

with running(snakemake) as job:
    corpus = load_corpus(job.input.corpus)
    if splits := job.input.get("splits"):
        corpus = corpus.subset(load_splits(splits).by_seed[job.params.settings["seed"]]["train"])
    Vocabulary.of(corpus).save(job.output[0])
