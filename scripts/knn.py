from termwise.experiments.fit_store import FitStore
from termwise.experiments.inputs import method_of, retriever_of
from termwise.experiments.job import running
from termwise.experiments.neighbors.driver import classify
from termwise.experiments.neighbors.task import Task

with running(snakemake) as job:
    settings = job.params.settings
    task = Task.load(dict(job.input.items()))
    retriever = retriever_of(method_of(settings))
    classify(retriever, task, settings, FitStore.of(job)).save(job.output[0])
