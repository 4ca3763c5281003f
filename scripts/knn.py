from termwise.experiments.fit_store import FitStore
from termwise.experiments.inputs import method_of
from termwise.experiments.job import running
from termwise.experiments.neighbors.driver import classify
from termwise.experiments.neighbors.task import Task

with running(snakemake) as job:
    settings, task = job.params.settings, Task.load(dict(job.input.items()))
    classify(method_of(settings).retriever, task, settings, FitStore.of(job)).save(job.output[0])
