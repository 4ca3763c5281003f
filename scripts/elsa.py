from functools import partial
from typing import cast

from termwise.experiments.fit_store import FitStore
from termwise.experiments.inputs import method_of
from termwise.experiments.job import running
from termwise.experiments.linear.epochs import TrainsInEpochs, run_epochs
from termwise.experiments.linear.weighted_splits import under_each_scheme

with running(snakemake) as job:
    settings = job.params.settings
    method = cast(TrainsInEpochs, method_of(settings))
    run = partial(run_epochs, method, settings=settings, store=FitStore.of(job))
    under_each_scheme(run, job.input.weighted).save(job.output[0])
