from termwise.knn.maps import document_maps
from termwise.knn.task import Task
from termwise.similarity.term_neighbors import TermNeighbors
from termwise.study.job import running
from termwise.study.results import load_results

with running(snakemake) as job:
    settings = job.params.settings
    task = Task.load(job.input)
    vectors = task.vectors(job.input.embedding)
    neighbors = TermNeighbors.load(job.input.neighbors)
    best = load_results(job.input.scores)["scores"][0]
    document_maps(task, vectors, neighbors, best, settings["size"]).save(job.output[0])
