from termwise.experiments.fit_store import FitStore
from termwise.experiments.inputs import TaskData, method_of
from termwise.experiments.job import running
from termwise.experiments.linear.driver import run_method
from termwise.experiments.linear.trained_vectors import load_trained_vectors
from termwise.text.tokenizers import NEWEST

with running(snakemake) as job:
    settings = job.params.settings
    paths = dict(job.input.items())
    data = TaskData.load(paths, tokenizer=settings.get("tokenizer", NEWEST))
    trained = load_trained_vectors(paths["word2vec"]) if "word2vec" in paths else []
    run_method(method_of(settings), data, settings, FitStore.of(job), trained).save(job.output[0])
