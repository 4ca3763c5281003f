"""The one way to compile a numba kernel."""

from collections.abc import Callable
from typing import Any

import numba

# Lets sums vectorize, yet keeps infinity and NaN meaningful, which full fastmath would not.
_REORDER = {"reassoc", "contract", "nsz", "arcp"}


def kernel(*, reorder: bool = False, inline: bool = False) -> Callable[[Callable[..., Any]], Any]:
    """Compile on first call and cache on disk. Kernels release the GIL, so threads can share work.

    Numba's cache notices edits only in a kernel's own file: keep its callees in that file.
    """
    return numba.njit(
        cache=True,
        nogil=True,
        error_model="numpy",
        fastmath=_REORDER if reorder else False,
        inline="always" if inline else "never",
    )
