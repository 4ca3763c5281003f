import time

from termwise.algorithms.embeddings.transforms import load_vectors_of, vocabulary_neighbors
from termwise.experiments.job import running
from termwise.experiments.results import Results
from termwise.text.vocabulary import Vocabulary

with running(snakemake) as job:
    settings = job.params.settings
    vocabulary = Vocabulary.load(job.input.vocabulary)
    embedding = load_vectors_of(job.input.embedding, vocabulary, settings["transform"])
    started = time.process_time()
    neighbors = vocabulary_neighbors(embedding, vocabulary, settings["limit"])
    results = Results()
    results.add(
        "term_neighbors",
        seconds=time.process_time() - started,
        terms=len(vocabulary.terms),
        embedded=len(embedding.words),
        limit=settings["limit"],
        lowest_cosine=neighbors.cosines.min(initial=1),
    )
    neighbors.save(job.output.lists)
    results.save(job.output.cost)
