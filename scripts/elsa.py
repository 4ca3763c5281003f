from termwise.experiments.fit_store import FitStore
from termwise.experiments.inputs import method_of
from termwise.experiments.job import running
from termwise.experiments.linear.epochs import run_epochs
from termwise.experiments.linear.weighted_splits import load_weighted

with running(snakemake) as job:
    settings, weighted = job.params.settings, load_weighted(job.input.weighted)
    run_epochs(method_of(settings), weighted, settings, FitStore.of(job)).save(job.output[0])
