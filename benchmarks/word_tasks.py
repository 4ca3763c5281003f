"""A dataset with pretrained vectors, for the soft cosine and WMD benchmarks."""

from dataclasses import dataclass

import numpy as np
from common import corpus, pretrained_path
from scipy import sparse

from termwise import align_vectors
from termwise.algorithms.embeddings.loading import read_embedding
from termwise.algorithms.similarity.inputs import unit_rows

K = 19


@dataclass
class Task:
    vectors: np.ndarray
    idf: np.ndarray
    train: sparse.csr_array
    queries: sparse.csr_array

    @property
    def pairs(self) -> int:
        return self.queries.shape[0] * self.train.shape[0]


def load_task(name: str, *, stop_words: bool, quick: bool) -> Task:
    """Only words with a vector, at unit length, as gensim has them. Documents are shuffled."""
    from gensim.parsing.preprocessing import STOPWORDS

    data = corpus(name)
    data = data.subset(np.random.default_rng(0).permutation(len(data))[: 300 if quick else None])
    counts = sparse.csr_array(data.counts())
    vectors = align_vectors(read_embedding(pretrained_path(), only=data.terms), data.terms)
    kept = vectors.any(axis=1) & (counts.count_nonzero(axis=0) > (2 if quick else 0))
    kept &= [stop_words or term not in STOPWORDS for term in data.terms]
    counts = counts[:, kept]
    has_words = counts.count_nonzero(axis=1) > 0
    idf = np.log2(len(data) / counts.count_nonzero(axis=0))
    train, queries = (counts[part & has_words] for part in (~data.is_test, data.is_test))
    return Task(unit_rows(vectors[kept]), idf, train, queries)


def tenth(rows):
    return rows[: rows.shape[0] // 10]


def term_names(count: int) -> list[str]:
    """For gensim, which numbers terms alphabetically."""
    return [f"{term:09}" for term in range(count)]
