"""Nearest-neighbour classifiers over the soft cosine measure and the word mover's distance."""

from abc import ABC, abstractmethod
from typing import Self

import numpy as np
from numpy.typing import ArrayLike
from scipy import sparse
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.metrics import pairwise_distances_chunked
from sklearn.preprocessing import normalize
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, check_non_negative, validate_data

from termwise.algorithms.similarity.inputs import (
    as_documents,
    as_term_matrix,
    as_vectors,
)
from termwise.algorithms.similarity.scm import soft_cosine_neighbors
from termwise.algorithms.similarity.voting import vote
from termwise.algorithms.similarity.wmd import wmd_neighbors
from termwise.core.arrays import Matrix, MatrixLike
from termwise.core.checks import check_count, checked_if_sparse
from termwise.core.errors import InputError

_Neighbors = tuple[np.ndarray, np.ndarray]  # distances and indices, each queries × k

_BLOCK_MEGABYTES = 64


class _NeighborsClassifier(ClassifierMixin, BaseEstimator, ABC):
    """A majority vote of the nearest training documents. A subclass supplies the measure."""

    n_neighbors: int
    vectors: ArrayLike | None
    threads: int

    def fit(self, X: MatrixLike, y: ArrayLike) -> Self:
        """Store the training documents, a documents × terms matrix, and their labels."""
        documents, y = validate_data(self, checked_if_sparse("X", X), y, accept_sparse="csr")
        check_classification_targets(y)
        check_count("n_neighbors", self.n_neighbors, 1)
        check_count("threads", self.threads, 1)
        if self.vectors is not None:
            as_vectors(self.vectors, documents.shape[1])
        self._check_measure(documents)
        self.classes_, self._labels = np.unique(y, return_inverse=True)
        self._train = as_documents("X", documents)
        return self

    def kneighbors(
        self, X: MatrixLike, n_neighbors: int | None = None, return_distance: bool = True
    ) -> _Neighbors | np.ndarray:
        """Return the distances and indices of each document's nearest training documents.

        Both are documents × neighbours, nearest first. Without `return_distance`, only the indices.
        """
        distances, indices = self._neighbors(X, n_neighbors)
        return (distances, indices) if return_distance else indices

    def predict_proba(self, X: MatrixLike) -> np.ndarray:
        """Return each class's share of the neighbours' votes, as documents × classes."""
        _, indices = self._neighbors(X)
        return vote(indices, self._labels, len(self.classes_))

    def predict(self, X: MatrixLike) -> np.ndarray:
        """Return each document's class with the most votes; a tie goes to the earlier class."""
        winners = self.predict_proba(X).argmax(axis=1)
        return self.classes_[winners]

    def _neighbors(self, X: MatrixLike, k: int | None = None) -> _Neighbors:
        """Check X, and return the distances and indices of each row's k nearest documents."""
        check_is_fitted(self)
        k = self.n_neighbors if k is None else k
        check_count("n_neighbors", k, 1)
        queries = validate_data(self, checked_if_sparse("X", X), accept_sparse="csr", reset=False)
        return self._search(queries, k)

    @abstractmethod
    def _check_measure(self, X: Matrix) -> None:
        """Refuse settings or documents that the measure cannot work with."""

    @abstractmethod
    def _search(self, X: Matrix, k: int) -> _Neighbors:
        """Return the distances and indices of each row's k nearest training documents."""

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        # Both measures ignore a row's length, which scikit-learn's test data depends on.
        tags.classifier_tags.poor_score = True
        return tags


class SoftCosineClassifier(_NeighborsClassifier):
    """A majority vote of the training documents with the highest soft cosine.

    `kneighbors` gives 1 - similarity as the distance; it is negative where a score exceeds 1.

    Parameters
    ----------
    n_neighbors : the number of votes; all training documents vote if there are fewer.
    S : terms × terms, as from `similarity_matrix`.
    vectors : array of shape (terms, dimensions), for the dense measure instead of `S`.
        With neither, the measure is the plain cosine.
    threads : changes the speed, never the result.
    """

    def __init__(
        self,
        n_neighbors: int = 5,
        *,
        S: MatrixLike | None = None,
        vectors: ArrayLike | None = None,
        threads: int = 1,
    ) -> None:
        self.n_neighbors = n_neighbors
        self.S = S
        self.vectors = vectors
        self.threads = threads

    def _check_measure(self, X: Matrix) -> None:
        if self.S is not None:
            if self.vectors is not None:
                raise InputError("give either S or vectors, not both")
            as_term_matrix(self.S, X.shape[1])

    def _search(self, X: Matrix, k: int) -> _Neighbors:
        similarities, indices = soft_cosine_neighbors(
            X, self._train, k, S=self.S, vectors=self.vectors, threads=self.threads
        )
        return 1 - similarities.astype(np.float64), indices


class WMDClassifier(_NeighborsClassifier):
    """A majority vote of the training documents at the least word mover's distance.

    Parameters
    ----------
    n_neighbors : the number of votes; all training documents vote if there are fewer.
    vectors : array of shape (terms, dimensions), used as given.
        Without it words are one-hot, so the distance is the L1 distance of rows scaled to sum 1,
        divided by sqrt(2).
    threads : changes the speed, never the result.
    """

    def __init__(
        self, n_neighbors: int = 5, *, vectors: ArrayLike | None = None, threads: int = 1
    ) -> None:
        self.n_neighbors = n_neighbors
        self.vectors = vectors
        self.threads = threads

    def _check_measure(self, X: Matrix) -> None:
        check_non_negative(X, type(self).__name__)

    def _search(self, X: Matrix, k: int) -> _Neighbors:
        self._check_measure(X)
        if self.vectors is None:
            return _one_hot_neighbors(as_documents("X", X), self._train, k)
        return wmd_neighbors(X, self._train, self.vectors, k, threads=self.threads)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.positive_only = True
        return tags


def _one_hot_neighbors(queries: sparse.csr_array, train: sparse.csr_array, k: int) -> _Neighbors:
    """Return the distances and indices of each query's k nearest by WMD with one-hot vectors.

    Any two words are then sqrt(2) apart, and half the L1 distance is the mass that must move. So
    the terms × terms array of vectors is never needed.
    """
    query_lengths, train_lengths = np.diff(queries.indptr), np.diff(train.indptr)  # distinct words

    def nearest(l1: np.ndarray, start: int) -> _Neighbors:
        distances = l1 / np.sqrt(2)
        block_lengths = query_lengths[start : start + len(l1)]
        distances[block_lengths == 0] = _from_empty(train_lengths)
        distances[:, train_lengths == 0] = _from_empty(block_lengths)[:, None]
        indices = np.argsort(distances, kind="stable")[:, :k].copy()
        return np.take_along_axis(distances, indices, axis=1), indices

    blocks = pairwise_distances_chunked(
        _summing_to_one(queries),
        _summing_to_one(train),
        reduce_func=nearest,
        metric="manhattan",
        working_memory=_BLOCK_MEGABYTES,
    )
    distances, indices = zip(*blocks, strict=True)
    return np.vstack(distances), np.vstack(indices)


def _summing_to_one(X: sparse.csr_array) -> sparse.csr_array:
    """Return a copy of X whose rows sum to 1, unless they are empty."""
    X = normalize(X, "l1")
    # scikit-learn's sparse L1 distance takes no other index type.
    X.indices, X.indptr = sparse.safely_cast_index_arrays(X, np.int32)
    return X


def _from_empty(n_words: np.ndarray) -> np.ndarray:
    """Return the distance from an empty document to ones with `n_words` distinct words.

    It is the distance between their two most distant words, and infinite if they are empty too.
    """
    return np.select([n_words == 0, n_words == 1], [np.inf, 0], np.sqrt(2))
