from termwise.data.splits import load_splits
from termwise.linear.baselines import run_constant
from termwise.study.job import running

with running(snakemake) as job:
    run_constant(load_splits(job.input.splits)).save(job.output[0])
