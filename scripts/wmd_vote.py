from termwise.experiments.job import running
from termwise.experiments.neighbors.task import Task
from termwise.experiments.neighbors.wmd_blocks import load_block, vote_on_blocks

with running(snakemake) as job:
    settings = job.params.settings
    blocks = [load_block(path) for path in job.input.blocks]
    vote_on_blocks(Task.load(dict(job.input.items())), blocks, settings).save(job.output[0])
