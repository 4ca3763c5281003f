"""The kNN methods predict by a vote among the training documents, which the model keeps."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from scipy import sparse


@dataclass(frozen=True, eq=False)
class NeighborsClassifier:
    """Soft cosine with the term similarities `S`, or WMD with the unit `vectors`."""

    train: sparse.csr_matrix
    labels: np.ndarray
    n_classes: int
    k: int
    S: sparse.csr_matrix | None = None
    vectors: np.ndarray | None = None
    threads: int = 1

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray], terms: int, classes: int) -> Self:
        labels, k, vectors = arrays["labels"], int(arrays["k"].item()), arrays.get("vectors")
        if labels.ndim != 1 or k < 1 or not np.isin(labels, range(classes)).all():
            raise ValueError("the neighbours' labels do not match the classes")
        if vectors is not None and (vectors.ndim != 2 or len(vectors) != terms):
            raise ValueError("the vectors do not match the terms")
        train = _matrix(arrays, "train", (len(labels), terms))
        S = _matrix(arrays, "similarity", (terms, terms)) if vectors is None else None
        return cls(train, labels.astype(np.int32), classes, k, S, vectors)

    def arrays(self) -> dict[str, np.ndarray]:
        arrays = {"labels": self.labels, "k": np.array(self.k)}
        for name, matrix in (("train", self.train), ("similarity", self.S)):
            if matrix is not None:
                arrays |= {f"{name}_{part}": getattr(matrix, part) for part in _CSR_PARTS}
        return arrays if self.vectors is None else arrays | {"vectors": self.vectors}

    def nearest(self, X: sparse.csr_matrix) -> np.ndarray:
        # Imported here, so that linear models load without numba.
        if self.vectors is None:
            from termwise.algorithms.similarity.scm import soft_cosine_neighbors

            return soft_cosine_neighbors(X, self.train, self.k, S=self.S, threads=self.threads)[1]
        from termwise.algorithms.similarity.wmd import wmd_neighbors

        return wmd_neighbors(X, self.train, self.vectors, self.k, threads=self.threads)[1]

    def votes(self, X: sparse.csr_matrix, nearest: np.ndarray) -> np.ndarray:
        """Each class's share. A text without a known word gets the shares in the training set."""
        shares = np.zeros((X.shape[0], self.n_classes))
        np.add.at(shares, (np.arange(len(shares))[:, None], self.labels[nearest]), 1)
        shares[np.diff(X.indptr) == 0] = np.bincount(self.labels, minlength=self.n_classes)
        return shares / shares.sum(axis=1, keepdims=True)

    def probabilities(self, X: sparse.csr_matrix) -> np.ndarray:
        return self.votes(X, self.nearest(X))

    def evidence(self, X: sparse.csr_matrix) -> tuple[np.ndarray, np.ndarray]:
        """Each word's weight, times its likeness to the neighbours that voted for the winner."""
        nearest = self.nearest(X)
        shares = self.votes(X, nearest)
        evidence = np.zeros(X.nnz)
        for row, (start, end) in enumerate(pairwise(X.indptr)):
            for voter in nearest[row, self.labels[nearest[row]] == shares[row].argmax()]:
                evidence[start:end] += self._likeness(X.indices[start:end], self.train[voter])
        return shares, X.data * evidence

    def _likeness(self, terms: np.ndarray, document: sparse.csr_matrix) -> np.ndarray:
        if self.vectors is None:
            return (document @ self.S).toarray()[0, terms]
        return (self.vectors[terms] @ self.vectors[document.indices].T).max(axis=1, initial=0)


_CSR_PARTS = ("data", "indices", "indptr")


def _matrix(
    arrays: Mapping[str, np.ndarray], name: str, shape: tuple[int, int]
) -> sparse.csr_matrix:
    matrix = sparse.csr_matrix(tuple(arrays[f"{name}_{part}"] for part in _CSR_PARTS), shape=shape)
    matrix.check_format(full_check=True)  # the kernels trust the indices
    return matrix
