from pathlib import Path

from termwise.embeddings.analogies import parse_questions
from termwise.knn.vectors import load_vectors_of
from termwise.knn.vocabulary import Vocabulary
from termwise.knn.word_statistics import word_statistics
from termwise.study.job import running

with running(snakemake) as job:
    settings = job.params.settings
    vocabulary = Vocabulary.load(job.input.vocabulary)
    embedding = load_vectors_of(job.input.embedding, vocabulary, settings["transform"])
    questions = parse_questions(Path(job.input.questions).read_text(encoding="utf-8"))
    word_statistics(embedding, questions, settings["seed"]).save(job.output[0])
