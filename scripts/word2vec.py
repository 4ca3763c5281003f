from termwise.experiments.inputs import TaskData
from termwise.experiments.job import running
from termwise.experiments.linear.trained_vectors import save_trained_vectors, train_vectors

with running(snakemake) as job:
    data = TaskData.load(dict(job.input.items()))
    trained = train_vectors(data.corpus, data.splits, job.params.settings)
    save_trained_vectors(job.output[0], trained)
