from termwise.experiments.contest.driver import run_contest
from termwise.experiments.fit_store import FitStore
from termwise.experiments.inputs import TaskData, method_of
from termwise.experiments.job import running

with running(snakemake) as job:
    settings = job.params.settings
    data = TaskData.load(dict(job.input.items()), all_vectors=settings["as_fit"])
    run_contest(method_of(settings), data, settings, FitStore.of(job)).save(job.output[0])
