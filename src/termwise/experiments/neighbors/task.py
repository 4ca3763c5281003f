"""A task's documents, with an experiment's vocabulary and what was cached for its words."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from termwise.algorithms.embeddings.store import Embedding, load_embedding
from termwise.core.errors import InputError
from termwise.datasets.splits import Splits
from termwise.experiments.inputs import TaskData
from termwise.methods.contract import Context
from termwise.text.corpus import Texts
from termwise.text.vocabulary import Vocabulary

if TYPE_CHECKING:
    from termwise.algorithms.similarity.matrix_grid import DatasetMatrices


@dataclass(frozen=True, eq=False)
class Task:
    """A task's documents, in which only the words of the experiment's vocabulary count."""

    data: TaskData
    vocabulary: Vocabulary
    paths: Mapping[str, str]  # the job's input files, by their names in the rule

    @classmethod
    def load(cls, paths: Mapping[str, str]) -> "Task":
        """Return the task in a job's input files."""
        task = cls(TaskData.load(paths), Vocabulary.load(paths["vocabulary"]), paths)
        if not len(task.ids):
            raise InputError("no word of the documents is in the experiment's vocabulary")
        return task

    @property
    def splits(self) -> Splits:
        """Return the task's labels, and each seed's rows by part."""
        return self.data.splits

    @cached_property
    def ids(self) -> np.ndarray:
        """Return, for each column of `counts`, the index of its word in the vocabulary."""
        ids = self.vocabulary.ids(self.data.corpus.terms)
        return ids[ids >= 0]

    @cached_property
    def counts(self) -> sparse.csr_array:
        """Return the documents × words counts, over the vocabulary's words that occur here."""
        return self.vocabulary.columns.counts(self.data.corpus)[:, self.ids]

    def part(self, seed: int, part: str) -> sparse.csr_array:
        """Return the rows of `counts` in one part of this seed's split."""
        return self.counts[self.splits.by_seed[seed][part]]

    def texts(self, seed: int, part: str) -> Texts:
        """Return the texts in one part of this seed's split, without their labels."""
        return self.data.corpus.unlabelled().subset(self.splits.by_seed[seed][part])

    def labels(self, seed: int, part: str) -> np.ndarray:
        """Return the class index of each document in one part of this seed's split."""
        return self.splits.labels[self.splits.by_seed[seed][part]]

    @cached_property
    def embedding(self) -> Embedding | None:
        """Return the vectors of the vocabulary's words, if the job was given an embedding."""
        if "embedding" not in self.paths:
            return None
        return load_embedding(self.paths["embedding"]).restricted_to(self.vocabulary.terms)

    def vectors(self) -> np.ndarray:
        """Return a vector for each column of `counts`; zeros for a word that has none."""
        assert self.embedding is not None, "the plan gives every job that asks an embedding"
        return self.embedding.aligned([self.vocabulary.terms[index] for index in self.ids])

    def context(self, seed: int) -> Context:
        """Return what a retriever is given beside its documents, on the split of this seed."""
        return Context(seed, vectors=self.embedding, vocabulary=self.vocabulary)

    def matrices(self) -> "DatasetMatrices | None":
        """Return the term similarity matrices for the words of all training parts.

        It is None unless the job was given each word's neighbours.
        """
        if "neighbors" not in self.paths:
            return None
        # Imported here, so that the jobs without matrices start without numba.
        from termwise.algorithms.similarity.matrix_grid import DatasetMatrices, KeptNeighbors
        from termwise.algorithms.similarity.term_neighbors import TermNeighbors

        rows = np.unique(np.concatenate([split["train"] for split in self.splits.by_seed.values()]))
        documents = self.vocabulary.columns.counts(self.data.corpus.subset(rows))
        neighbors = TermNeighbors.load(self.paths["neighbors"])
        kept = KeptNeighbors.load(self.paths["matrices"]) if "matrices" in self.paths else None
        return DatasetMatrices(neighbors, self.vocabulary.idf, documents, kept)
