"""From an object, or its address, to a method. Built-in methods and users' enter alike."""

from collections.abc import Mapping
from importlib.util import find_spec
from inspect import ismethod
from typing import Any

from termwise.core.errors import InputError, unknown_choice
from termwise.core.user_code import load_object
from termwise.methods.contract import Method, Retriever
from termwise.methods.estimator import Estimator
from termwise.methods.knn import Knn


def load_method(address: str, folder: str = ".") -> Method:
    return as_method(load_object(address, folder), address)


def as_method(found: Any, name: str) -> Method:
    """From a `Method`, a `Retriever` or a scikit-learn estimator of raw text, or a class of one."""
    if isinstance(found, type):
        try:
            found = found()
        except TypeError as error:
            raise InputError(f"{name}: {error}. Name an object of the class instead.") from error
    if isinstance(found, Retriever):
        found = Knn(found)
    elif all(hasattr(found, action) for action in ("fit", "predict", "get_params")):
        found = Estimator(found, name)
    if not isinstance(found, Method):
        raise InputError(
            f"{name}: expected a termwise.Method, a termwise.Retriever or a scikit-learn "
            f"classifier of raw text, not a {type(found).__name__}"
        )
    grid = found.grid
    if not (isinstance(grid, list | tuple) and grid and all(isinstance(s, Mapping) for s in grid)):
        raise InputError(f"{name}: its grid must be a list of settings, such as [{{'C': 1}}]")
    return found


def with_settings(method: Method, settings: Mapping[str, object]) -> Method:
    """Return the method with other attributes, or an estimator with other parameters."""
    if not settings:
        return method
    if isinstance(method, Estimator):
        return method.with_parameters(settings)
    declared = method.retriever if isinstance(method, Knn) else method
    attributes = [name for name in dir(declared) if not name.startswith("_")]
    attributes = [name for name in attributes if not ismethod(getattr(declared, name))]
    for name in settings:
        if name not in attributes:
            raise InputError(unknown_choice("setting", name, attributes))
    return as_method(declared.but(**settings), "settings")


def missing_packages(method: Method) -> list[str]:
    return [name for name in method.needs.packages if find_spec(name) is None]
