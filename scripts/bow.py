from termwise.linear.baselines import run_bow
from termwise.linear.weighted import load_weighted
from termwise.study.job import running

with running(snakemake) as job:
    run_bow(load_weighted(job.input[0]), job.params.settings).save(job.output[0])
