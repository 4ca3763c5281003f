from termwise.linear.elsa import run_elsa
from termwise.linear.weighted import load_weighted
from termwise.study.job import running

with running(snakemake) as job:
    run_elsa(load_weighted(job.input[0]), job.params.settings).save(job.output[0])
