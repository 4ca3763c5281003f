from termwise.knn.maps import word_maps
from termwise.knn.vectors import load_vectors_of
from termwise.knn.vocabulary import Vocabulary
from termwise.similarity.term_neighbors import TermNeighbors
from termwise.study.job import running

with running(snakemake) as job:
    vocabulary = Vocabulary.load(job.input.vocabulary)
    embedding = load_vectors_of(job.input.embedding, vocabulary)
    word_maps(embedding, vocabulary, TermNeighbors.load(job.input.neighbors)).save(job.output[0])
