from functools import partial

from termwise.experiments.fit_store import FitStore
from termwise.experiments.inputs import method_of
from termwise.experiments.job import running
from termwise.experiments.linear.driver import run_weighted
from termwise.experiments.linear.weighted_splits import under_each_scheme

with running(snakemake) as job:
    settings = job.params.settings
    run = partial(run_weighted, method_of(settings), settings=settings, store=FitStore.of(job))
    under_each_scheme(run, job.input.weighted).save(job.output[0])
