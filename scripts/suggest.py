from termwise.experiments.comparison.labelling import save_suggested
from termwise.experiments.comparison.suggesting import suggested_rows
from termwise.experiments.inputs import TaskData
from termwise.experiments.job import running

with running(snakemake) as job:
    data = TaskData.load(dict(job.input.items()))
    rows = {seed: suggested_rows(data, seed, job.params.settings) for seed in data.splits.by_seed}
    save_suggested(job.output[0], rows)
