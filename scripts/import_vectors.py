from termwise.algorithms.embeddings.loading import read_embedding
from termwise.algorithms.embeddings.store import save_embedding
from termwise.experiments.job import running

with running(snakemake) as job:
    save_embedding(job.output[0], read_embedding(job.input[0]))
