import numpy as np
import pytest
from scipy import sparse

from termwise.core.sparse_rows import FewRows, distinct_keys, gather


@pytest.mark.parametrize("entries", [0, 1, 300])
def test_few_rows_compute_as_scipy_does(entries):
    random = np.random.default_rng(0)
    values = random.integers(-2, 3, entries).astype(np.float32)
    places = random.integers(9, size=entries), random.integers(20, size=entries)
    ours, theirs = gather(values, *places, (10, 20)), sparse.csr_array((values, places), (10, 20))
    assert isinstance(ours, FewRows)
    for dense in random.normal(size=20), random.normal(size=(20, 3)).astype(np.float32):
        np.testing.assert_allclose(ours @ dense, theirs @ dense, atol=1e-5)
    ours.eliminate_zeros()
    theirs.eliminate_zeros()
    for part in ("data", "indices", "indptr"):
        np.testing.assert_array_equal(getattr(ours.tocsr(), part), getattr(theirs, part))


@pytest.mark.parametrize("count", [0, 1, 1024])
@pytest.mark.parametrize("shift", [0, 45, 46, 55])  # up to keys that leave no room for a place
def test_distinct_keys_are_those_of_numpy(count, shift):
    keys = np.random.default_rng(0).integers(128, size=count) << shift
    np.testing.assert_equal(distinct_keys(keys), np.unique(keys, return_inverse=True))
