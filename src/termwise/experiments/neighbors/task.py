"""A task's documents, with an experiment's vocabulary and what was cached for its words."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from termwise.algorithms.embeddings.store import load_embedding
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
    """Column `j` of `counts` is the vocabulary's word `ids[j]`. Other words are dropped."""

    data: TaskData
    vocabulary: Vocabulary
    paths: Mapping[str, str]

    @classmethod
    def load(cls, paths: Mapping[str, str]) -> "Task":
        task = cls(TaskData.load(paths), Vocabulary.load(paths["vocabulary"]), paths)
        if not len(task.ids):
            raise InputError("no word of the documents is in the experiment's vocabulary")
        return task

    @property
    def splits(self) -> Splits:
        return self.data.splits

    @cached_property
    def ids(self) -> np.ndarray:
        ids = self.vocabulary.ids(self.data.corpus.terms)
        return ids[ids >= 0]

    @cached_property
    def counts(self) -> sparse.csr_array:
        return self.vocabulary.columns.counts(self.data.corpus)[:, self.ids]

    def part(self, seed: int, part: str) -> sparse.csr_array:
        return self.counts[self.splits.by_seed[seed][part]]

    def texts(self, seed: int, part: str) -> Texts:
        return self.data.corpus.unlabelled().subset(self.splits.by_seed[seed][part])

    def labels(self, seed: int, part: str) -> np.ndarray:
        return self.splits.labels[self.splits.by_seed[seed][part]]

    @cached_property
    def embedding(self) -> Any:
        path = self.paths.get("embedding")
        return path and load_embedding(path).restricted_to(self.vocabulary.terms)

    def vectors(self) -> np.ndarray:
        """A row for each column."""
        return self.embedding.aligned([self.vocabulary.terms[index] for index in self.ids])

    def context(self, seed: int) -> Context:
        return Context(seed, vectors=self.embedding, vocabulary=self.vocabulary)

    def matrices(self) -> "DatasetMatrices | None":
        """Return those on the words of all training parts, if the job was given neighbour lists."""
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
