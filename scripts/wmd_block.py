from termwise.experiments.inputs import method_of, retriever_of
from termwise.experiments.job import running
from termwise.experiments.neighbors.task import Task
from termwise.experiments.neighbors.wmd_blocks import save_block, search_block

with running(snakemake) as job:
    settings = job.params.settings
    task = Task.load(dict(job.input.items()))
    retriever = retriever_of(method_of(settings))
    save_block(job.output[0], search_block(retriever, task, settings))
