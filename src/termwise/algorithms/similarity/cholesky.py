"""Orthogonalized embeddings: the sparse Cholesky factor of a term similarity matrix."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import splu

from termwise.core.arrays import MatrixLike
from termwise.core.checks import checked_csr
from termwise.core.errors import InputError

_ADVICE = "Build it with symmetric=True and dominant=True."


def permuted_cholesky(S: MatrixLike) -> tuple[sparse.csr_array, np.ndarray]:
    """Return the sparse triangular L with L L' = P S P', and each term's row in L.

    S and L are terms × terms, and the permutation P keeps L sparse. The rows are the terms'
    embeddings: with F = P'L, which is `L[rows]`, F F' = S.
    """
    matrix = checked_csr("S", S).tocsc().astype(np.float64)
    if matrix.shape[0] != matrix.shape[1]:
        raise InputError(f"S must be terms × terms, not {matrix.shape}")
    if not np.isfinite(matrix.data).all():
        raise InputError("S holds NaN or infinity")
    if (matrix != matrix.T).nnz:
        raise InputError(f"S is not symmetric, so it has no Cholesky factor. {_ADVICE}")
    not_definite = InputError(f"S is not positive definite. {_ADVICE}")
    try:
        # With pivots taken from the diagonal, LU is L D L'.
        lu = splu(matrix, "MMD_AT_PLUS_A", diag_pivot_thresh=0, options={"SymmetricMode": True})
    except RuntimeError as error:
        if "singular" not in str(error):
            raise
        raise not_definite from error
    pivots = lu.U.diagonal()
    if (lu.perm_r != lu.perm_c).any() or not (pivots > 0).all():
        raise not_definite
    return sparse.csr_array(lu.L @ sparse.diags_array(np.sqrt(pivots))), lu.perm_r.copy()
