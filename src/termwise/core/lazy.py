"""Slow imports that `termwise predict` seldom needs, put off until their first use."""

from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any


class Lazy:
    """Stands for the object that `make` gives."""

    def __init__(self, make: Callable[[], Any]) -> None:
        self._make = make

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._make(), name)
        setattr(self, name, found)
        return found


def unicode_pattern(pattern: str) -> Any:
    """In the syntax of the `regex` package, with its operations on sets."""
    return Lazy(lambda: import_module("regex").compile(f"(?V1){pattern}"))


if TYPE_CHECKING:
    from scipy import sparse as sparse
else:
    sparse = Lazy(partial(import_module, "scipy.sparse"))
