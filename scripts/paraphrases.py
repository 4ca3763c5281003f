from termwise.datasets.collection import load_collection
from termwise.experiments.job import running
from termwise.experiments.search.paraphrases import run_paraphrases

with running(snakemake) as job:
    run_paraphrases(load_collection(job.input[0])).save(job.output[0])
