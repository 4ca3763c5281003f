"""Slow imports that `termwise predict` seldom needs, put off until their first use."""

import re
from collections.abc import Callable
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, cast


class Lazy:
    """A proxy for the object that `make` returns, which is not made until an attribute is read."""

    def __init__(self, make: Callable[[], object]) -> None:
        self._make = make

    def __getattr__(self, name: str) -> Any:  # noqa: ANN401
        attribute = getattr(self._make(), name)
        # Once it is stored here, Python finds it without this method.
        setattr(self, name, attribute)
        return attribute


def unicode_pattern(pattern: str) -> re.Pattern[str]:
    """Return a pattern that the `regex` package compiles on first use. It has `re`'s methods.

    Its syntax includes Unicode properties, such as `\\p{Greek}`, and operations on sets.
    """
    return cast(re.Pattern[str], Lazy(lambda: import_module("regex").compile(f"(?V1){pattern}")))


if TYPE_CHECKING:
    from scipy import sparse as sparse
else:
    sparse = Lazy(partial(import_module, "scipy.sparse"))
