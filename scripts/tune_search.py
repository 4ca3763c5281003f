from termwise.experiments.inputs import method_of
from termwise.experiments.job import running
from termwise.experiments.search.driver import SearchTask, tune

with running(snakemake) as job:
    retriever = method_of(job.params.settings).retriever
    task = SearchTask.load(retriever, dict(job.input.items()), job.params.settings)
    tune(retriever, task).save(job.output[0])
