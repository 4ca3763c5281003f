from termwise.experiments.inputs import method_of, retriever_of
from termwise.experiments.job import running
from termwise.experiments.search.driver import SearchTask, tune

with running(snakemake) as job:
    settings = job.params.settings
    retriever = retriever_of(method_of(settings))
    task = SearchTask.load(retriever, dict(job.input.items()), settings)
    tune(retriever, task).save(job.output[0])
