from termwise.linear.lsa import run_lsa
from termwise.linear.weighted import load_weighted
from termwise.study.job import running

with running(snakemake) as job:
    run_lsa(load_weighted(job.input[0]), job.params.settings).save(job.output[0])
