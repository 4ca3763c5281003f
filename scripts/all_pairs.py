from termwise.experiments.job import running
from termwise.experiments.neighbors.task import Task
from termwise.experiments.neighbors.timings import time_all_pairs

with running(snakemake) as job:
    settings = job.params.settings
    task = Task.load(dict(job.input.items()))
    time_all_pairs(task, task.vectors(), settings["seed"]).save(job.output[0])
