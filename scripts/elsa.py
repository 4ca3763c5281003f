from termwise.experiments.job import running
from termwise.experiments.linear.elsa import run_elsa
from termwise.experiments.linear.weighted import load_weighted

with running(snakemake) as job:
    run_elsa(load_weighted(job.input[0]), job.params.settings).save(job.output[0])
