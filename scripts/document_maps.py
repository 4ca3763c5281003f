from termwise.algorithms.similarity.term_neighbors import TermNeighbors
from termwise.experiments.job import running
from termwise.experiments.neighbors.maps import document_maps
from termwise.experiments.neighbors.task import Task
from termwise.experiments.results import load_results

with running(snakemake) as job:
    settings = job.params.settings
    task = Task.load(dict(job.input.items()))
    vectors = task.vectors()
    neighbors = TermNeighbors.load(job.input.neighbors)
    best = load_results(job.input.scores)["scores"][0]
    document_maps(task, vectors, neighbors, best, settings["size"]).save(job.output[0])
