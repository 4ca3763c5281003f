"""Checks on what goes into eLSA, and on whether training has run away."""

import numpy as np
from scipy import sparse

from termwise.core.arrays import MatrixLike
from termwise.core.checks import checked_csr
from termwise.core.errors import InputError

# Past this, products with a weighted entry overflow float32.
_LARGEST_ENTRY = 1e15


class Diverged(ArithmeticError):
    """The weights or features overflowed."""

    def __init__(self, message: str = "eLSA diverged: try a smaller learning rate") -> None:
        super().__init__(message)


class NotConverged(InputError):
    """An iterative solver, such as the logistic regression's, found no solution."""


def check_weights(weights: np.ndarray, largest_entry: float) -> None:
    """Raise `Diverged` if a weight is NaN, or too large to multiply the `largest_entry` of M."""
    if not np.abs(weights).max() <= _LARGEST_ENTRY / largest_entry:
        raise Diverged


def check_rate(name: str, value: float) -> None:
    """Refuse a learning rate, called `name` in the message, that is negative or not finite."""
    if not 0 <= value < np.inf:
        raise InputError(f"{name} must be finite and at least 0, not {value!r}")


def check_penalty(C: float) -> None:
    """Refuse an inverse penalty C that is not positive and finite."""
    if not 0 < C < np.inf:
        raise InputError(f"C must be positive and finite, not {C!r}")


def as_matrix(name: str, M: MatrixLike) -> sparse.csr_array:
    """Return a checked float64 copy of a documents × terms matrix, without stored zeros."""
    matrix = checked_csr(name, M).astype(np.float64)
    matrix.sum_duplicates()
    matrix.eliminate_zeros()
    if not matrix.shape[1]:
        raise InputError("the weighted matrix has no terms")
    if not np.abs(matrix.data).max(initial=0) <= _LARGEST_ENTRY:
        raise InputError(f"the weighted matrix holds NaN or a value beyond {_LARGEST_ENTRY:g}")
    return matrix
