from termwise.knn.task import Task
from termwise.knn.wmd_blocks import save_block, search_block
from termwise.study.job import running

with running(snakemake) as job:
    settings = job.params.settings
    task = Task.load(job.input)
    vectors = task.vectors(job.input.embedding, settings["transform"])
    save_block(job.output[0], search_block(task, vectors, settings))
