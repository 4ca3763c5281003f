"""Turn term counts into weights: a function of the count, times a weight per term."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from termwise.algorithms.weighting.term_weights import (
    inverse_document_frequency,
    supervised_weights,
)
from termwise.core.checks import checked_csr, first_bad_entry
from termwise.core.errors import InputError, unknown_choice
from termwise.core.lazy import sparse
from termwise.core.sparse_rows import FewRows, row_of_entries
from termwise.core.user_code import is_address, load_object

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from termwise.core.arrays import MatrixLike

_BM25_SLOPE = 0.75


def _double_log(tf: np.ndarray, lengths: np.ndarray, fitted: Weighting) -> np.ndarray:
    """Return dtb's 1 + log2(1 + log2 tf), divided by a mix of the mean and the actual length."""
    pivoted_lengths = (1 - fitted.slope) * fitted.mean_length + fitted.slope * lengths
    return _damp(_damp(tf, np.log2), np.log2) / pivoted_lengths


def _saturated(tf: np.ndarray, lengths: np.ndarray, fitted: Weighting) -> np.ndarray:
    """Return BM25's factor, which rises with tf towards k1 + 1, more slowly in long documents."""
    length_factors = 1 - _BM25_SLOPE + _BM25_SLOPE * lengths / fitted.mean_length
    return tf * (fitted.k1 + 1) / (tf + fitted.k1 * length_factors)


# Each takes the nonzero counts (tf), the length of each one's document, and the fitted weighting.
_COUNTS: dict[str, Callable[[np.ndarray, np.ndarray, Weighting], np.ndarray]] = {
    "binary": lambda tf, lengths, fitted: np.ones_like(tf),
    "raw": lambda tf, lengths, fitted: tf,
    "relative": lambda tf, lengths, fitted: tf / lengths,
    "log": lambda tf, lengths, fitted: _damp(tf, np.log),
    "double_log": _double_log,
    "saturated": _saturated,
}


@dataclass(frozen=True)
class Scheme:
    """A term weighting scheme of your own: a function of a term's count, times a weight per term.

    Parameters
    ----------
    count : "binary", "raw", "relative", "log", "double_log" or "saturated" (BM25's).
    weights : a function of the training documents' sparse documents × terms counts and their
        labels (None unless `supervised`). It returns one finite number per term.
    supervised : whether it needs labels. Rows then get unit length by default.
    """

    count: str
    weights: Callable[[sparse.csr_array, Any], np.ndarray]
    supervised: bool = False

    def __post_init__(self) -> None:
        if not isinstance(self.count, str) or self.count not in _COUNTS:
            raise InputError(unknown_choice("count function", self.count, _COUNTS))
        if not callable(self.weights):
            raise InputError(f"a scheme's weights must be a function, not {self.weights!r}")


def _by_frequency(count: str, variant: str) -> Scheme:
    """Return the scheme that multiplies a count function by an inverse document frequency."""
    return Scheme(count, partial(inverse_document_frequency, variant))


SUPERVISED_SCHEMES = ("tfchi2", "tfig", "tfgr", "tfor", "tfrf")
THESIS_SCHEMES = ("none", "tfidf", *SUPERVISED_SCHEMES)
SCHEMES = {
    "none": _by_frequency("raw", "unary"),
    "tfidf": _by_frequency("raw", "plus_one"),
    **{name: Scheme("raw", partial(supervised_weights, name), True) for name in SUPERVISED_SCHEMES},
    "nbow": _by_frequency("relative", "unary"),
    "dtb": _by_frequency("double_log", "base_two"),
    "bm25": _by_frequency("saturated", "okapi_floored"),
    "bm25_thesis": _by_frequency("saturated", "okapi"),
    "log_tfidf": _by_frequency("log", "plus_one"),
    # Chapter 1 of the thesis lets any term frequency multiply any inverse document frequency.
    **{
        f"{count}_{variant}": _by_frequency(count, variant)
        for count in ("binary", "raw", "relative", "log")
        for variant in ("unary", "idf", "smooth", "max", "prob")
    },
}


def scheme_of(scheme: object, folder: str = ".") -> Scheme:
    """Return the `Scheme` that a built-in name or an address stands for, or the one passed in.

    An address is `package.module:object`, or `file.py:object` with a path from `folder`.
    """
    if isinstance(scheme, Scheme):
        return scheme
    if isinstance(scheme, str) and scheme in SCHEMES:
        return SCHEMES[scheme]
    if not is_address(scheme):
        raise InputError(unknown_choice("scheme", scheme, SCHEMES))
    loaded = load_object(str(scheme), folder)
    if not isinstance(loaded, Scheme):
        raise InputError(f"{scheme}: expected a termwise.Scheme, not a {type(loaded).__name__}")
    return loaded


@dataclass(frozen=True, eq=False)
class Weighting:
    """A fitted scheme. A model file can store it if `scheme` is a built-in one's name."""

    scheme: str | Scheme
    weights: np.ndarray  # one per term
    mean_length: float  # of the training documents, in tokens
    slope: float  # how far dtb divides by a document's length (1) and not by the mean (0)
    k1: float  # how slowly BM25 saturates with the count
    normalize: bool  # whether rows are scaled to unit L2 norm

    def apply(self, counts: MatrixLike) -> sparse.csr_matrix:
        """Return the weighted documents × terms counts as a `csr_matrix`, for the estimators."""
        return sparse.csr_matrix(self.weigh(counts))

    def weigh(self, counts: MatrixLike | FewRows) -> sparse.csr_array:
        """Return the weighted copy of a documents × terms matrix of counts.

        Empty documents stay empty. `FewRows` give `FewRows`, and anything else a `csr_array`.
        """
        if isinstance(counts, FewRows):
            # Only our own tokenizers make these, so they need no checks, and hence no SciPy.
            matrix: sparse.csr_array = counts.astype(np.float64)
        else:
            matrix = _as_counts(counts, self.scheme)
        if matrix.shape[1] != len(self.weights):
            raise InputError(
                f"the counts have {matrix.shape[1]} terms, "
                f"but the weighting was fitted on {len(self.weights)}"
            )
        rows = row_of_entries(matrix)
        lengths = (matrix @ np.ones(matrix.shape[1]))[rows]
        count_function = _COUNTS[scheme_of(self.scheme).count]
        values = count_function(matrix.data, lengths, self) * self.weights[matrix.indices]
        if self.normalize:
            norms = np.sqrt(np.bincount(rows, values**2, matrix.shape[0]))
            values /= np.where(norms > 0, norms, 1)[rows]
        matrix.data = values
        matrix.eliminate_zeros()
        return matrix


def fit_weighting(
    scheme: str | Scheme,
    counts: MatrixLike,
    y: ArrayLike | None = None,
    *,
    normalize: bool | None = None,
    slope: float = 0.0,
    k1: float = 1.2,
) -> Weighting:
    """Return `scheme` fitted to a documents × terms matrix of counts.

    Supervised schemes need the labels `y`. `normalize` scales rows to unit L2 norm; by default only
    the supervised schemes do. `k1` belongs to the two BM25 schemes, and `slope` to dtb. Lengths are
    in tokens.
    """
    definition = scheme_of(scheme)
    if scheme not in SCHEMES:
        scheme = definition  # so that an address is loaded only once
    if not 0 <= slope <= 1:
        raise InputError(f"slope must be between 0 and 1, not {slope!r}")
    if not 0 <= k1 < np.inf:
        raise InputError(f"k1 must be finite and at least 0, not {k1!r}")
    matrix = _as_counts(counts, scheme)
    n_documents, n_terms = matrix.shape
    if n_documents == 0:
        raise InputError(f"{_named(scheme)} needs at least one document to fit on")

    if definition.supervised and (y is None or np.shape(y) != (n_documents,)):
        raise InputError(f"{_named(scheme)} needs y: one label for each of {n_documents} rows")
    labels = np.asarray(y) if definition.supervised else None
    weights = np.asarray(definition.weights(matrix, labels), float)
    if weights.shape != (n_terms,) or not np.isfinite(weights).all():
        raise InputError(f"{_named(scheme)} must give one finite weight to each of {n_terms} terms")
    return Weighting(
        scheme=scheme,
        weights=weights,
        mean_length=float((matrix @ np.ones(n_terms)).mean()) or 1.0,
        slope=float(slope),
        k1=float(k1),
        normalize=definition.supervised if normalize is None else bool(normalize),
    )


def accepts_negatives(scheme: str | Scheme) -> bool:
    """Return whether the scheme only rescales counts, and so suits signed (hashed) ones too."""
    return scheme_of(scheme).count == "raw"


def _named(scheme: str | Scheme) -> str:
    """Return what an error message calls the scheme."""
    return f"scheme {scheme!r}" if isinstance(scheme, str) else "the scheme"


def _damp(tf: np.ndarray, log: np.ufunc) -> np.ndarray:
    """Return 1 + log tf. A count below 1 stays as it is, so the result is never negative."""
    return np.minimum(tf, 1) + log(np.maximum(tf, 1))


def _as_counts(counts: MatrixLike, scheme: str | Scheme) -> sparse.csr_array:
    """Return a checked float64 copy, with one stored entry for each term that a document holds."""
    matrix = checked_csr("the counts", counts).astype(np.float64)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    signed = accepts_negatives(scheme)
    if bad_entry := first_bad_entry(matrix, signed=signed):
        row, column, value = bad_entry
        raise InputError(
            f"{_named(scheme)} needs finite{'' if signed else ', non-negative'} counts, "
            f"but row {row}, column {column} holds {value}"
        )
    return matrix
