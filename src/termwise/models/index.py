"""Weighted documents, and the measure by which queries search them."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from termwise.core.lazy import sparse
from termwise.models.bag import Bag
from termwise.models.scorer import Stored
from termwise.models.stored import ModelContent, matrix_arrays
from termwise.text.corpus import Texts

COSINE, SUM, WMD = "cosine", "sum", "wmd"


@dataclass(frozen=True, eq=False)
class DocumentIndex:
    """Documents × columns, and how a query is compared with them.

    The cosine is soft with `S`, a similarity matrix of the columns, or with their `vectors`. The
    measure `SUM` adds up a document's weights for the query's words.
    """

    bag: Bag
    documents: sparse.csr_array
    measure: str = COSINE
    S: sparse.csr_array | None = None
    vectors: np.ndarray | None = None
    threads: int = 1

    @classmethod
    def from_stored(cls, content: ModelContent, size: int) -> Self:
        """Return the index of `size` documents that a model file holds. A fault is a ValueError."""
        bag = Bag.from_stored(content)
        arrays = content.arrays
        terms = len(bag.columns)
        S = content.matrix("similarity", terms, terms) if "similarity_data" in arrays else None
        vectors = content.numbers("vectors", terms, None) if "vectors" in arrays else None
        measure = content.header["measure"]
        allowed = {COSINE: S is None or vectors is None, SUM: True, WMD: vectors is not None}
        if not allowed[measure] or bag.columns.has_pairs:
            raise ValueError(f"the arrays do not fit the measure {measure}")
        documents = content.matrix("train", size, terms)
        if measure == WMD and min(documents.data.min(initial=0), bag.weighting.weights.min()) < 0:
            raise ValueError("WMD takes no negative weights")
        return cls(bag, documents, measure, S, vectors)

    def stored(self) -> Stored:
        """Return the index's entries of a model file's header, and its arrays."""
        header, arrays = self.bag.stored()
        arrays |= matrix_arrays("train", self.documents)
        if self.S is not None:
            arrays |= matrix_arrays("similarity", self.S)
        if self.vectors is not None:
            arrays["vectors"] = self.vectors
        return header | {"measure": self.measure}, arrays

    def in_hash_order(self) -> Self:
        """Return the same index without its words' spelling and order."""
        bag, order = self.bag.in_hash_order()
        return replace(
            self,
            bag=bag,
            documents=self.documents[:, order].sorted_indices(),
            S=None if self.S is None else self.S[order][:, order].sorted_indices(),
            vectors=None if self.vectors is None else self.vectors[order],
        )

    def weigh(self, queries: Texts) -> sparse.csr_array:
        """Return queries × columns, weighted as the measure needs."""
        counts = self.bag.columns.counts(queries)
        return counts.sign() if self.measure == SUM else self.bag.weighting.weigh(counts)

    def search(self, queries: Texts, k: int) -> tuple[np.ndarray, np.ndarray]:
        """Return scores and document indices, each queries × k, best first.

        Under WMD, a score is a negated distance.
        """
        X, Y = self.weigh(queries), self.documents
        # Imported here, so that other models load without numba.
        if self.measure == WMD:
            from termwise.algorithms.similarity.wmd import wmd_neighbors

            assert self.vectors is not None  # an index for WMD always has them
            distances, indices = wmd_neighbors(X, Y, self.vectors, k, threads=self.threads)
            return -distances, indices
        from termwise.algorithms.similarity.scm import soft_cosine_neighbors

        normalize = self.measure == COSINE
        return soft_cosine_neighbors(
            X, Y, k, S=self.S, vectors=self.vectors, normalize=normalize, threads=self.threads
        )

    def likeness(self, terms: np.ndarray, row: int) -> np.ndarray:
        """Return how far each of these columns matches the document of one row."""
        document = self.documents[[row]]
        if self.vectors is not None:
            return (self.vectors[terms] @ self.vectors[document.indices].T).max(axis=1, initial=0)
        return (document if self.S is None else document @ self.S).toarray()[0, terms]
