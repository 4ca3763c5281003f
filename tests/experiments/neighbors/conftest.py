import numpy as np
import pytest

from termwise.algorithms.embeddings.store import Embedding
from termwise.algorithms.weighting.schemes import fit_weighting
from termwise.datasets.splits import Splits, paper_split
from termwise.experiments.inputs import TaskData
from termwise.experiments.neighbors.task import Task
from termwise.text.corpus import tokenize
from termwise.text.documents import Documents
from termwise.text.vocabulary import Vocabulary

WORDS = 90


@pytest.fixture(scope="session")
def corpus():
    """Three classes, each of which prefers a third of the words."""
    random = np.random.default_rng(0)
    labels = random.integers(3, size=240)
    texts = []
    for label in labels:
        weights = np.where(np.arange(WORDS) % 3 == label, 3.0, 1.0)
        words = random.choice(WORDS, random.integers(5, 15), p=weights / weights.sum())
        texts.append(" ".join(f"w{word}" for word in words))
    documents = Documents(texts, [f"class{label}" for label in labels], [False] * len(texts))
    return tokenize(documents, str.split)


@pytest.fixture(scope="session")
def task(corpus):
    """The vocabulary has an order of its own, and lacks some of the words."""
    by_seed = {seed: paper_split(corpus.is_test, None, seed) for seed in (0, 1)}
    terms = ["elsewhere", *sorted(corpus.terms)[5:]]
    random = np.random.default_rng(1)
    vocabulary = Vocabulary(terms, random.random(len(terms)), np.arange(len(terms)))
    return Task(TaskData(corpus, Splits(corpus.classes, corpus.labels, by_seed)), vocabulary, {})


@pytest.fixture(scope="session")
def vectors(task):
    """One row per word of the vocabulary; every seventh has no vector."""
    rows = np.random.default_rng(2).normal(0.5, 1, (len(task.vocabulary.terms), 12))
    rows[::7] = 0
    return rows.astype(np.float32)


@pytest.fixture(scope="session")
def embedded(task, vectors):
    """The task, with those vectors."""
    own = Task(task.data, task.vocabulary, {})
    vars(own)["embedding"] = Embedding(task.vocabulary.terms, vectors)
    return own


@pytest.fixture(scope="session")
def weighted(task):
    """A part and the training documents, weighted by the latter's statistics."""

    def weigh(seed, part, scheme, **options):
        weighting = fit_weighting(scheme, task.part(seed, "train"), **options)
        return weighting.weigh(task.part(seed, part)), weighting.weigh(task.part(seed, "train"))

    return weigh
