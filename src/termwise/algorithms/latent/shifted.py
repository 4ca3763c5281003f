"""Linear systems that differ only by a shift, solved together from one Lanczos basis."""

from collections.abc import Callable

import numpy as np

from termwise.algorithms.elsa.checks import NotConverged

_MAX_STEPS = 300


def solve_shifted(
    multiply: Callable[[np.ndarray], np.ndarray],
    sides: np.ndarray,
    shifts: np.ndarray,
    shares: np.ndarray,
    tolerance: float,
) -> np.ndarray:
    """Return the n × shifts matrix whose column i is (shifts[i] - A)^-1 (sides @ shares[i]).

    `multiply` applies the symmetric n × n matrix A to columns. `sides` holds a right-hand side in
    each column, and `shares` (shifts × sides) mixes them. For every side and shift, the residual
    is at most `tolerance` times the side's norm.
    """
    # Lanczos's recurrence gives each side a basis in which A is tridiagonal, whatever the shift.
    norms = np.linalg.norm(sides, axis=0)
    vectors = _unit(sides, norms)
    previous_vectors = np.zeros_like(sides)
    off_diagonal = np.zeros_like(norms)
    # Gaussian elimination of the tridiagonal systems, a row a step. These are shifts × sides.
    pivot = np.ones_like(shares)
    right_side = np.broadcast_to(norms, shares.shape)
    steps = []
    for _ in range(_MAX_STEPS):
        product = multiply(vectors) - off_diagonal * previous_vectors
        diagonal = np.einsum("ij,ij->j", vectors, product)
        product -= diagonal * vectors
        pivot = shifts[:, None] - diagonal - off_diagonal**2 / pivot
        off_diagonal = np.linalg.norm(product, axis=0)
        steps.append((vectors, right_side / pivot, off_diagonal / pivot))
        right_side = right_side * off_diagonal / pivot  # also the residual's norm, up to its sign
        if (np.abs(right_side) <= tolerance * norms).all():
            break
        previous_vectors, vectors = vectors, _unit(product, off_diagonal)
    else:
        raise NotConverged(f"the shifted systems did not converge in {_MAX_STEPS} steps")

    # Back substitution gives the solutions' coordinates in the bases, from the last to the first.
    basis, mixing = [], []
    coordinate = np.zeros_like(shares)
    for vectors, constant, share_of_next in reversed(steps):
        coordinate = constant + share_of_next * coordinate
        basis.append(vectors)
        mixing.append(coordinate * shares)
    return np.hstack(basis) @ np.hstack(mixing).T


def _unit(columns: np.ndarray, norms: np.ndarray) -> np.ndarray:
    """Return the columns divided by their norms. A column of norm zero stays as it is."""
    return columns / np.where(norms > 0, norms, 1)
