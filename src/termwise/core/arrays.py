"""Names for the kinds of array that functions take. Importing them does not import SciPy."""

from typing import TYPE_CHECKING, TypeAlias, Union

import numpy as np
from numpy.typing import ArrayLike

if TYPE_CHECKING:
    from scipy import sparse

# A sparse matrix in any of SciPy's formats.
Sparse: TypeAlias = Union["sparse.sparray", "sparse.spmatrix"]
# A two-dimensional array that needs no conversion.
Matrix: TypeAlias = np.ndarray | Sparse
# What a user may pass for a matrix: also nested lists, or a data frame.
MatrixLike: TypeAlias = ArrayLike | Sparse
