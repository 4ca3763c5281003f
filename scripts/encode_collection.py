from termwise.algorithms.embeddings.encoder import MINILM, passage_reader, save_encoded
from termwise.datasets.collection import load_collection
from termwise.experiments.job import running

with running(snakemake) as job:
    texts = load_collection(job.input[0]).passages_and_queries()
    save_encoded(job.output[0], texts, passage_reader(MINILM))
