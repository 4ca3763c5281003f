from functools import partial
from typing import cast

from termwise.experiments.fit_store import FitStore
from termwise.experiments.inputs import method_of
from termwise.experiments.job import running
from termwise.experiments.linear.driver import run_weighted
from termwise.experiments.linear.weighted_splits import under_each_scheme
from termwise.methods.weighted import WeightedLinear

with running(snakemake) as job:
    settings = job.params.settings
    method = cast(WeightedLinear, method_of(settings))
    run = partial(run_weighted, method, settings=settings, store=FitStore.of(job))
    under_each_scheme(run, job.input.weighted).save(job.output[0])
