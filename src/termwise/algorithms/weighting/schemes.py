"""Turn term counts into weights: a function of the count, times a weight per term."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse

from termwise.algorithms.weighting.scheme_names import PRODUCT_SCHEMES, SCHEMES, SUPERVISED_SCHEMES
from termwise.algorithms.weighting.term_weights import (
    inverse_document_frequency,
    supervised_weights,
)
from termwise.core.checks import first_bad_entry
from termwise.core.errors import InputError, unknown_choice

# scheme -> (function of the count, inverse document frequency)
_PARTS = {
    "none": ("raw", "unary"),
    "tfidf": ("raw", "plus_one"),
    "nbow": ("relative", "unary"),
    "dtb": ("double_log", "base_two"),
    "bm25": ("saturated", "okapi_floored"),
    "bm25_thesis": ("saturated", "okapi"),
    **dict.fromkeys(SUPERVISED_SCHEMES, ("raw", "")),
    **{name: tuple(name.split("_")) for name in PRODUCT_SCHEMES},
}
_BM25_SLOPE = 0.75


@dataclass(frozen=True, eq=False)
class Weighting:
    """A fitted scheme. Its fields are plain values, so that a model file can store them."""

    scheme: str
    weights: np.ndarray  # one per term
    mean_length: float
    slope: float
    k1: float
    normalize: bool

    def apply(self, counts: Any) -> sparse.csr_matrix:
        """Weight a documents x terms matrix of counts. Empty documents stay empty."""
        matrix = _as_counts(counts, self.scheme)
        if matrix.shape[1] != len(self.weights):
            raise InputError(
                f"the counts have {matrix.shape[1]} terms, "
                f"but the weighting was fitted on {len(self.weights)}"
            )
        rows = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
        lengths = (matrix @ np.ones(matrix.shape[1]))[rows]
        values = self._term_frequency(matrix.data, lengths) * self.weights[matrix.indices]
        if self.normalize:
            norms = np.sqrt(np.bincount(rows, values**2, matrix.shape[0]))
            values /= np.where(norms > 0, norms, 1)[rows]
        matrix.data = values
        matrix.eliminate_zeros()
        return matrix

    def _term_frequency(self, tf: np.ndarray, lengths: np.ndarray) -> np.ndarray:
        match _PARTS[self.scheme][0]:
            case "binary":
                return np.ones_like(tf)
            case "relative":
                return tf / lengths
            case "log":
                return _damp(tf, np.log)
            case "double_log":
                pivot = (1 - self.slope) * self.mean_length + self.slope * lengths
                return _damp(_damp(tf, np.log2), np.log2) / pivot
            case "saturated":
                pivot = 1 - _BM25_SLOPE + _BM25_SLOPE * lengths / self.mean_length
                return tf * (self.k1 + 1) / (tf + self.k1 * pivot)
        return tf


def fit_weighting(
    scheme: str,
    counts: Any,
    y: Any = None,
    *,
    normalize: bool | None = None,
    slope: float = 0.0,
    k1: float = 1.2,
) -> Weighting:
    """Fit `scheme` to a documents x terms matrix of counts; supervised schemes need labels `y`.

    `normalize` scales rows to unit L2 norm; by default only the supervised schemes do.
    `k1` belongs to the two BM25 schemes. `slope` belongs to dtb. Lengths are in tokens.
    """
    if scheme not in SCHEMES:
        raise InputError(unknown_choice("scheme", scheme, SCHEMES))
    if not 0 <= slope <= 1:
        raise InputError(f"slope must be between 0 and 1, not {slope!r}")
    if not 0 <= k1 < np.inf:
        raise InputError(f"k1 must be finite and at least 0, not {k1!r}")
    matrix = _as_counts(counts, scheme)
    n_documents, n_terms = matrix.shape
    if n_documents == 0:
        raise InputError(f"scheme {scheme!r} needs at least one document to fit on")

    supervised = scheme in SUPERVISED_SCHEMES
    if not supervised:
        weights = inverse_document_frequency(_PARTS[scheme][1], matrix)
    elif y is None or np.shape(y) != (n_documents,):
        raise InputError(f"scheme {scheme!r} needs y: one label for each of {n_documents} rows")
    else:
        weights = supervised_weights(scheme, matrix, np.asarray(y))

    return Weighting(
        scheme=scheme,
        weights=weights,
        mean_length=float((matrix @ np.ones(n_terms)).mean()) or 1.0,
        slope=float(slope),
        k1=float(k1),
        normalize=supervised if normalize is None else bool(normalize),
    )


def accepts_negatives(scheme: str) -> bool:
    """Schemes that only rescale a count also suit signed ones, such as hashed counts."""
    return scheme in SCHEMES and _PARTS[scheme][0] == "raw"


def _damp(tf: np.ndarray, log: np.ufunc) -> np.ndarray:
    """1 + log tf. A fractional count below 1 stays as it is, so the result is never negative."""
    return np.minimum(tf, 1) + log(np.maximum(tf, 1))


def _as_counts(counts: Any, scheme: str) -> sparse.csr_matrix:
    """A copy with exactly one stored entry for each term that a document contains."""
    matrix = sparse.csr_matrix(counts, dtype=np.float64, copy=True)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    signed = accepts_negatives(scheme)
    if bad := first_bad_entry(matrix, signed=signed):
        row, column, value = bad
        raise InputError(
            f"scheme {scheme!r} needs finite{'' if signed else ', non-negative'} counts, "
            f"but row {row}, column {column} holds {value}"
        )
    return matrix
