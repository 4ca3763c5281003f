from pathlib import Path

from termwise.embeddings.analogies import parse_questions
from termwise.knn.factor_check import check_factor
from termwise.knn.vectors import commonest, load_vectors_of
from termwise.knn.vocabulary import Vocabulary
from termwise.study.job import running

with running(snakemake) as job:
    vocabulary = Vocabulary.load(job.input.vocabulary)
    embedding = load_vectors_of(job.input.embedding, vocabulary)
    common = commonest(embedding, vocabulary, job.params.settings["words"])
    idf = vocabulary.idf[vocabulary.ids(common.words)]
    questions = parse_questions(Path(job.input.questions).read_text(encoding="utf-8"))
    check_factor(common, idf, questions).save(job.output[0])
