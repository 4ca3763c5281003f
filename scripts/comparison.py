from termwise.experiments.comparison.driver import run_comparison
from termwise.experiments.comparison.labelling import load_suggested
from termwise.experiments.fit_store import FitStore
from termwise.experiments.inputs import TaskData, method_of
from termwise.experiments.job import running

with running(snakemake) as job:
    settings = job.params.settings
    data = TaskData.load(dict(job.input.items()), all_vectors=True)
    suggested = load_suggested(job.input.suggested) if settings.get("suggest") else None
    results = run_comparison(method_of(settings), data, settings, FitStore.of(job), suggested)
    results.save(job.output[0])
