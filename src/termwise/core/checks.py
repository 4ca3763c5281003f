"""Checks on arguments that several methods share."""

from numbers import Integral
from typing import Any

import numpy as np

from termwise.core.errors import InputError


def check_count(name: str, value: Any, least: int) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")


def first_bad_entry(matrix: Any, *, signed: bool) -> tuple[int, int, float] | None:
    """Row, column and value of a CSR entry that is not finite or, unless `signed`, is negative."""
    bad = np.flatnonzero(~np.isfinite(matrix.data) | ((matrix.data < 0) & (not signed)))
    if not len(bad):
        return None
    row = np.searchsorted(matrix.indptr, bad[0], side="right") - 1
    return int(row), int(matrix.indices[bad[0]]), float(matrix.data[bad[0]])
