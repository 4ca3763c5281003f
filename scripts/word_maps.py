from termwise.algorithms.embeddings.transforms import load_vectors_of
from termwise.algorithms.similarity.term_neighbors import TermNeighbors
from termwise.experiments.job import running
from termwise.experiments.neighbors.maps import word_maps
from termwise.text.vocabulary import Vocabulary

with running(snakemake) as job:
    vocabulary = Vocabulary.load(job.input.vocabulary)
    embedding = load_vectors_of(job.input.embedding, vocabulary)
    word_maps(embedding, vocabulary, TermNeighbors.load(job.input.neighbors)).save(job.output[0])
