from termwise.data.corpus import load_corpus
from termwise.data.splits import load_splits
from termwise.knn.vocabulary import Vocabulary
from termwise.study.job import running

with running(snakemake) as job:
    corpus = load_corpus(job.input.corpus)
    if splits := job.input.get("splits"):
        corpus = corpus.subset(load_splits(splits).by_seed[job.params.settings["seed"]]["train"])
    Vocabulary.of(corpus).save(job.output[0])
