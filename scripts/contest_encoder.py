from termwise.beyond.ceiling import on_encoded
from termwise.beyond.encoding import load_encoded
from termwise.beyond.runner import run_contender
from termwise.data.corpus import load_corpus
from termwise.data.splits import load_splits
from termwise.study.job import running

with running(snakemake) as job:
    corpus, encoded = load_corpus(job.input.corpus), load_encoded(job.input.encoded)
    contender, splits = on_encoded(corpus, encoded.rows), load_splits(job.input.splits)
    results = run_contender(contender, corpus, splits, None, encoded.seconds / len(corpus))
    results.save(job.output[0])
