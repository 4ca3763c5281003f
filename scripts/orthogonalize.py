from termwise.algorithms.similarity.matrix_grid import KeptNeighbors
from termwise.algorithms.similarity.term_neighbors import TermNeighbors
from termwise.experiments.job import running
from termwise.methods.contract import grid_of
from termwise.text.vocabulary import Vocabulary

with running(snakemake) as job:
    neighbors = TermNeighbors.load(job.input.neighbors)
    idf = Vocabulary.load(job.input.vocabulary).idf
    KeptNeighbors.of(neighbors, idf, grid_of(**job.params.settings["grid"])).save(job.output[0])
