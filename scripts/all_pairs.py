from termwise.knn.task import Task
from termwise.knn.timings import time_all_pairs
from termwise.study.job import running

with running(snakemake) as job:
    settings = job.params.settings
    task = Task.load(job.input)
    time_all_pairs(task, task.vectors(job.input.embedding), settings["seed"]).save(job.output[0])
