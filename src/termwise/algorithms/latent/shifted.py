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
    """Column i is (shifts[i] - A)^-1 `sides` @ shares[i], for the symmetric A of `multiply`.

    For every side and shift, the residual is at most `tolerance` times the side's norm.
    """
    norms = np.linalg.norm(sides, axis=0)
    vector, previous = _unit(sides, norms), np.zeros_like(sides)
    coupling = np.zeros_like(norms)
    # Gaussian elimination of the tridiagonal systems, a row a step; arrays are shifts x sides.
    pivot, load = np.ones_like(shares), np.broadcast_to(norms, shares.shape)
    steps = []
    for _ in range(_MAX_STEPS):
        product = multiply(vector) - coupling * previous
        diagonal = np.einsum("ij,ij->j", vector, product)
        product -= diagonal * vector
        pivot = shifts[:, None] - diagonal - coupling**2 / pivot
        coupling = np.linalg.norm(product, axis=0)
        steps.append((vector, load / pivot, coupling / pivot))
        load = load * coupling / pivot  # also the residual's norm, up to its sign
        if (np.abs(load) <= tolerance * norms).all():
            break
        vector, previous = _unit(product, coupling), vector
    else:
        raise NotConverged(f"the shifted systems did not converge in {_MAX_STEPS} steps")

    basis, mixing, coordinate = [], [], np.zeros_like(shares)
    for vector, own, carried in reversed(steps):
        coordinate = own + carried * coordinate
        basis.append(vector)
        mixing.append(coordinate * shares)
    return np.hstack(basis) @ np.hstack(mixing).T


def _unit(columns: np.ndarray, norms: np.ndarray) -> np.ndarray:
    return columns / np.where(norms > 0, norms, 1)
