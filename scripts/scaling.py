from termwise.algorithms.embeddings.transforms import commonest, load_vectors_of
from termwise.experiments.job import running
from termwise.experiments.neighbors.timings import time_scaling
from termwise.text.vocabulary import Vocabulary

with running(snakemake) as job:
    settings = job.params.settings
    vocabulary = Vocabulary.load(job.input.vocabulary)
    embedding = load_vectors_of(job.input.embedding, vocabulary)
    common = commonest(embedding, vocabulary, settings["words"])
    time_scaling(common.vectors, settings["seed"]).save(job.output[0])
