from termwise.experiments.fit_store import FitStore
from termwise.experiments.inputs import TaskData, method_of
from termwise.experiments.job import running
from termwise.experiments.linear.driver import run_method

with running(snakemake) as job:
    settings, data = job.params.settings, TaskData.load(dict(job.input.items()))
    run_method(method_of(settings), data, settings, FitStore.of(job)).save(job.output[0])
