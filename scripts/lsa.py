from termwise.experiments.job import running
from termwise.experiments.linear.lsa import run_lsa
from termwise.experiments.linear.weighted import load_weighted

with running(snakemake) as job:
    run_lsa(load_weighted(job.input[0]), job.params.settings).save(job.output[0])
