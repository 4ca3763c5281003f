from termwise.knn.timings import time_scaling
from termwise.knn.vectors import commonest, load_vectors_of
from termwise.knn.vocabulary import Vocabulary
from termwise.study.job import running

with running(snakemake) as job:
    settings = job.params.settings
    vocabulary = Vocabulary.load(job.input.vocabulary)
    embedding = load_vectors_of(job.input.embedding, vocabulary)
    common = commonest(embedding, vocabulary, settings["words"])
    time_scaling(common.vectors, settings["seed"]).save(job.output[0])
