from pathlib import Path

from termwise.algorithms.embeddings.analogies import parse_questions
from termwise.algorithms.embeddings.transforms import load_vectors_of
from termwise.experiments.job import running
from termwise.experiments.neighbors.word_statistics import word_statistics
from termwise.text.vocabulary import Vocabulary

with running(snakemake) as job:
    settings = job.params.settings
    vocabulary = Vocabulary.load(job.input.vocabulary)
    embedding = load_vectors_of(job.input.embedding, vocabulary, settings["transform"])
    questions = parse_questions(Path(job.input.questions).read_text(encoding="utf-8"))
    word_statistics(embedding, questions, settings["seed"]).save(job.output[0])
