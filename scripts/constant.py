from termwise.datasets.splits import load_splits
from termwise.experiments.job import running
from termwise.experiments.linear.baselines import run_constant

with running(snakemake) as job:
    run_constant(load_splits(job.input.splits)).save(job.output[0])
