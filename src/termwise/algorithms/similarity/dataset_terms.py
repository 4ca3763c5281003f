"""The terms that a dataset uses, in the order that makes soft cosine searches fast."""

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
from termwise.core.arrays import MatrixLike
from termwise.core.errors import InputError


class DatasetTerms:
    """The terms of X, commonest first so that they share the cache; then those only in `X_query`.

    Both are documents × terms. Queries thus have no say in the order, which fixes the rounding of
    every sum. Searches on these terms compute in `dtype`. `checked` says that both matrices come
    from `as_document_pair`, and need no second check.
    """

    def __init__(
        self,
        X: MatrixLike,
        X_query: MatrixLike | None = None,
        *,
        dtype: type[np.floating] = np.float32,
        checked: bool = False,
    ) -> None:
        train: sparse.csr_array = X
        queries: sparse.csr_array = X_query
        if not checked:
            if X_query is None:
                train = as_documents("X", X)
            else:
                train, queries = as_document_pair(X=X, X_query=X_query)
        self.dtype = dtype
        self.n_terms = train.shape[1]
        frequency = np.bincount(train.indices, minlength=self.n_terms)
        is_used = frequency > 0
        self.n_train_terms = int(is_used.sum())
        if queries is not None:
            is_used[queries.indices] = True
        self.terms = np.flatnonzero(is_used)[np.argsort(-frequency[is_used], kind="stable")]
        # Each term's place in `terms`. An unused one is placed past the end.
        self._position = np.full(self.n_terms, len(self.terms), np.int32)
        self._position[self.terms] = np.arange(len(self.terms))

    def restrict(self, S: MatrixLike | None = None) -> "RestrictedMatrix":
        """Return the rows and columns of the terms × terms S for these terms, in their order.

        No `S` means the identity.
        """
        if S is None:
            identity = sparse.eye_array(len(self.terms), format="csc")
            return RestrictedMatrix(self, compressed(identity, self.dtype))
        with np.errstate(over="ignore"):
            columns = restricted_columns(as_term_matrix(S, self.n_terms), self.terms, self.dtype)
        if self.dtype == np.float32:
            _, _, values = columns
            check_magnitude("S", values)
        return RestrictedMatrix(self, columns)

    def renumber(self, name: str, X: sparse.csr_array, *, train: bool) -> sparse.csc_array:
        """Return the documents X with a column for each of these terms, in their order.

        With `train`, X may use only the training documents' terms. Errors call it `name`.
        """
        if X.shape[1] != self.n_terms:
            raise InputError(f"{name} has {X.shape[1]} terms, but the dataset has {self.n_terms}")
        positions = self._position.take(X.indices)
        n_allowed = self.n_train_terms if train else len(self.terms)
        outside = positions >= n_allowed
        if outside.any():
            raise InputError(f"{name} uses term {X.indices[outside][0]}, but the dataset does not")
        arrays = X.data.astype(self.dtype), positions, X.indptr
        return sparse.csr_array(arrays, shape=(X.shape[0], len(self.terms))).tocsc()


class RestrictedMatrix:
    """A term similarity matrix on one dataset's terms, shared by the searches of all its splits."""

    def __init__(self, terms: DatasetTerms, columns: Compressed) -> None:
        self.terms = terms
        self.columns = columns
        self._folded: Folded | None = None

    def folded(self, threads: int) -> Folded:
        """Return a triangular matrix that gives the same x'Sx on the training terms.

        It is computed on the first call, and kept.
        """
        if self._folded is None:
            self._folded = fold_to_triangle(self.columns, self.terms.n_train_terms, threads)
        return self._folded
