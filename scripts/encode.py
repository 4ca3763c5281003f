from termwise.algorithms.embeddings.encoder import MINILM, load_encoder, save_encoded
from termwise.experiments.job import running
from termwise.text.corpus import load_corpus

with running(snakemake) as job:
    save_encoded(job.output[0], load_corpus(*job.input).raw, load_encoder(MINILM).encode)
