import subprocess
import sys

import numpy as np
import pytest
from scipy import sparse

from termwise.core.checks import checked_csr
from termwise.core.errors import InputError

DENSE = np.array([[1, 0, 2, 0], [0, 0, 0, 0], [3, 4, 0, 0], [0, 5, 0, 6]])


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "bsr", "lil", "dok", "dia"])
def test_every_sparse_format_is_read(form):
    for kind in "array", "matrix":
        found = checked_csr("X", getattr(sparse, f"{form}_{kind}")(DENSE))
        assert type(found) is sparse.csr_array
        np.testing.assert_array_equal(found.toarray(), DENSE, strict=True)


@pytest.mark.parametrize("dtype", [bool, "u1", "f2", ">f8", object])
def test_every_dense_type_is_read(dtype):
    dense = DENSE.astype(dtype)
    for form in dense, dense.tolist():
        np.testing.assert_array_equal(checked_csr("X", form).toarray(), dense)


@pytest.mark.parametrize(
    "matrix", [None, 3, [1, 2], [[1], [1, 2]], [["a"]], [[1j]], [[{}]], sparse.coo_array([1, 2])]
)
def test_what_is_no_real_matrix_is_refused(matrix):
    with pytest.raises(InputError, match=r"X must be .* real numbers"):
        checked_csr("X", matrix)


@pytest.mark.parametrize("form", ["csr", "csc", "bsr"])
@pytest.mark.parametrize(
    ("part", "place", "value"),
    [
        ("indptr", -1, 0),
        ("indptr", -1, 99),
        ("indptr", 0, 1),
        ("indptr", 1, -(2**31)),
        ("indptr", 1, 99),
        ("indices", 0, -1),
        ("indices", -1, 4),
    ],
)
def test_damaged_indices_are_refused(form, part, place, value):
    matrix = sparse.csr_array(DENSE).asformat(form)
    getattr(matrix, part)[place] = value
    with pytest.raises(InputError, match="X is a damaged sparse matrix"):
        checked_csr("X", matrix)


def test_other_damage_is_refused():
    coo, lil, dia, short, real = (
        sparse.csr_array(DENSE).asformat(form) for form in ("coo", "lil", "dia", "csr", "csc")
    )
    coo.row[0] = 4
    lil.rows[0].append(3)
    dia.offsets = dia.offsets[1:]
    short.data = short.data[1:]
    real.indices = real.indices + 0.5
    for matrix in coo, lil, dia, short, real:
        with pytest.raises(InputError, match="X is a damaged sparse matrix"):
            checked_csr("X", matrix)


def test_checks_need_no_numba():
    code = "import sys, termwise.core.checks; sys.exit('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
