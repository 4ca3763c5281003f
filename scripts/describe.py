from termwise.datasets.description import describe
from termwise.datasets.splits import load_splits
from termwise.experiments.job import running
from termwise.experiments.results import Results
from termwise.text.corpus import load_corpus

with running(snakemake) as job:
    statistics = describe(load_corpus(job.input.corpus), load_splits(job.input.splits))
    splitting = {key: job.params.settings[key] for key in ("task", "kind", "deduplicate")}
    results = Results()
    results.add("datasets", **splitting, **statistics)
    results.save(job.output[0])
