from termwise.experiments.job import running
from termwise.experiments.neighbors.similarities import classify

with running(snakemake) as job:
    classify(job.input, job.params.settings).save(job.output[0])
