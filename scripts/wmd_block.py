from termwise.experiments.job import running
from termwise.experiments.neighbors.task import Task
from termwise.experiments.neighbors.wmd_blocks import save_block, search_block

with running(snakemake) as job:
    settings = job.params.settings
    task = Task.load(job.input)
    vectors = task.vectors(job.input.embedding, settings["transform"])
    save_block(job.output[0], search_block(task, vectors, settings))
