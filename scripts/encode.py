from termwise.algorithms.embeddings.encoder import save_encoded
from termwise.experiments.job import running
from termwise.text.corpus import load_corpus

with running(snakemake) as job:
    corpus = load_corpus(*job.input)
    if corpus.raw:
        save_encoded(job.output[0], corpus.raw)
    else:  # a contest, in the dataset's own tokens
        save_encoded(job.output[0], list(map(" ".join, corpus)), most_pieces=128)
