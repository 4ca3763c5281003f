from termwise.knn.similarities import classify
from termwise.study.job import running

with running(snakemake) as job:
    classify(job.input, job.params.settings).save(job.output[0])
