from termwise.experiments.inputs import TaskData
from termwise.experiments.job import running
from termwise.experiments.linear.weighted_splits import save_weighted
from termwise.experiments.linear.weighting import weight_splits

with running(snakemake) as job:
    data = TaskData.load(dict(job.input.items()))
    by_scheme = {
        weighting["scheme"]: weight_splits(data.corpus, data.splits, weighting)
        for weighting in job.params.settings["weightings"]
    }
    save_weighted(job.output[0], by_scheme)
