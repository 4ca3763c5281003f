from termwise.knn.task import Task
from termwise.knn.wmd_blocks import load_block, vote
from termwise.study.job import running

with running(snakemake) as job:
    settings = job.params.settings
    blocks = [load_block(path) for path in job.input.blocks]
    vote(Task.load(job.input), settings["seed"], blocks, settings["k"]).save(job.output[0])
