from termwise.core.files import write_text
from termwise.experiments.inputs import method_of, retriever_of
from termwise.experiments.job import running
from termwise.experiments.search.driver import SearchTask, chosen_setting, run_search

with running(snakemake) as job:
    settings = job.params.settings
    paths = dict(job.input.items())
    retriever = retriever_of(method_of(settings))
    task = SearchTask.load(retriever, paths, settings)
    results, run = run_search(task, chosen_setting(retriever, paths), settings)
    results.save(job.output[0])
    write_text(job.output[1], run)
