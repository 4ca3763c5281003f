"""The terms that a dataset uses, in the order that makes soft cosine searches fast."""

from typing import Any

import numpy as np
from scipy import sparse

from termwise.algorithms.similarity.inputs import (
    as_document_pair,
    as_documents,
    as_term_matrix,
    check_magnitude,
)
from termwise.algorithms.similarity.quadratic_forms import (
    Compressed,
    Folded,
    compressed,
    fold_to_triangle,
    restricted_columns,
)
from termwise.core.errors import InputError


class DatasetTerms:
    """The terms of X, commonest first so that they share the cache; then those only in `X_query`.

    Queries thus have no say in the order, which fixes the rounding of every sum.
    Searches on them compute in `dtype`. `checked` says that both come from `as_document_pair`.
    """

    def __init__(
        self, X: Any, X_query: Any = None, *, dtype: Any = np.float32, checked: bool = False
    ) -> None:
        if not checked and X_query is not None:
            X, X_query = as_document_pair(X=X, X_query=X_query)
        elif not checked:
            X = as_documents("X", X)
        self.dtype = dtype
        self.n_terms = X.shape[1]
        frequency = np.bincount(X.indices, minlength=self.n_terms)
        used = frequency > 0
        self.n_train_terms = int(used.sum())
        if X_query is not None:
            used[X_query.indices] = True
        self.terms = np.flatnonzero(used)[np.argsort(-frequency[used], kind="stable")]
        self._position = np.full(self.n_terms, len(self.terms), np.int32)
        self._position[self.terms] = np.arange(len(self.terms))

    def restrict(self, S: Any = None) -> "RestrictedMatrix":
        """What searches on these terms need of `S`. No `S` means the identity."""
        if S is None:
            identity = sparse.eye_array(len(self.terms), format="csc")
            return RestrictedMatrix(self, compressed(identity, self.dtype))
        with np.errstate(over="ignore"):
            columns = restricted_columns(as_term_matrix(S, self.n_terms), self.terms, self.dtype)
        if self.dtype == np.float32:
            check_magnitude("S", columns[2])
        return RestrictedMatrix(self, columns)

    def renumber(self, name: str, X: sparse.csr_array, *, train: bool) -> sparse.csc_array:
        """X with a column for each of these terms."""
        if X.shape[1] != self.n_terms:
            raise InputError(f"{name} has {X.shape[1]} terms, but the dataset has {self.n_terms}")
        positions = self._position.take(X.indices)
        if (outside := positions >= (self.n_train_terms if train else len(self.terms))).any():
            raise InputError(f"{name} uses term {X.indices[outside][0]}, but the dataset does not")
        arrays = X.data.astype(self.dtype), positions, X.indptr
        return sparse.csr_array(arrays, shape=(X.shape[0], len(self.terms))).tocsc()


class RestrictedMatrix:
    """A term similarity matrix on one dataset's terms, shared by the searches of all its splits."""

    def __init__(self, terms: DatasetTerms, columns: Compressed) -> None:
        self.terms, self.columns = terms, columns
        self._folded: Folded | None = None

    def folded(self, threads: int) -> Folded:
        if self._folded is None:
            self._folded = fold_to_triangle(self.columns, self.terms.n_train_terms, threads)
        return self._folded
