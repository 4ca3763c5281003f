from termwise.algorithms.embeddings.encoder import save_encoded
from termwise.datasets.collection import load_collection
from termwise.experiments.job import running

with running(snakemake) as job:
    save_encoded(job.output[0], load_collection(job.input[0]).texts())
