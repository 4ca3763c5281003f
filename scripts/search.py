from termwise.core.files import write_text
from termwise.experiments.inputs import method_of
from termwise.experiments.job import running
from termwise.experiments.search.driver import SearchTask, chosen_setting, run_search

with running(snakemake) as job:
    settings, paths = job.params.settings, dict(job.input.items())
    retriever = method_of(settings).retriever
    task = SearchTask.load(retriever, paths, settings)
    results, run = run_search(task, chosen_setting(retriever, paths), settings)
    results.save(job.output[0])
    write_text(job.output[1], run)
