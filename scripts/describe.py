from termwise.data.corpus import load_corpus
from termwise.data.splits import load_splits
from termwise.data.statistics import describe
from termwise.study.job import running
from termwise.study.results import Results

with running(snakemake) as job:
    statistics = describe(load_corpus(job.input.corpus), load_splits(job.input.splits))
    splitting = {key: job.params.settings[key] for key in ("task", "kind", "deduplicate")}
    results = Results()
    results.add("datasets", **splitting, **statistics)
    results.save(job.output[0])
