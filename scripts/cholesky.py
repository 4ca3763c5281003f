from pathlib import Path

from termwise.algorithms.embeddings.analogies import parse_questions
from termwise.algorithms.embeddings.transforms import commonest, load_vectors_of
from termwise.experiments.job import running
from termwise.experiments.neighbors.factor_check import check_factor
from termwise.text.vocabulary import Vocabulary

with running(snakemake) as job:
    vocabulary = Vocabulary.load(job.input.vocabulary)
    embedding = load_vectors_of(job.input.embedding, vocabulary)
    common = commonest(embedding, vocabulary, job.params.settings["words"])
    idf = vocabulary.idf[vocabulary.ids(common.words)]
    questions = parse_questions(Path(job.input.questions).read_text(encoding="utf-8"))
    check_factor(common, idf, questions).save(job.output[0])
