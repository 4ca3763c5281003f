"""From an object, or its address, to a method. Built-in methods and users' enter alike."""

from collections.abc import Mapping
from importlib.util import find_spec
from inspect import ismethod

from termwise.core.errors import InputError, unknown_choice
from termwise.core.user_code import load_object
from termwise.methods.contract import Method, Retriever
from termwise.methods.estimator import Estimator
from termwise.methods.knn import Knn


def load_method(address: str, folder: str = ".") -> Method:
    """Return the method at `file.py:object` or `module:object`, which may lie in `folder`."""
    return as_method(load_object(address, folder), address)


def as_method(candidate: object, name: str) -> Method:
    """Return a `Method`, a `Retriever` or a scikit-learn estimator of raw text as a `Method`.

    A class of one is instantiated. Error messages call the candidate by `name`.
    """
    if isinstance(candidate, type):
        try:
            candidate = candidate()
        except TypeError as error:
            raise InputError(f"{name}: {error}. Name an object of the class instead.") from error
    if isinstance(candidate, Retriever):
        candidate = Knn(candidate)
    elif all(hasattr(candidate, action) for action in ("fit", "predict", "get_params")):
        candidate = Estimator(candidate, name)
    if not isinstance(candidate, Method):
        raise InputError(
            f"{name}: expected a termwise.Method, a termwise.Retriever or a scikit-learn "
            f"classifier of raw text, not a {type(candidate).__name__}"
        )
    grid = candidate.grid
    is_filled_list = isinstance(grid, list | tuple) and len(grid) > 0
    if not (is_filled_list and all(isinstance(setting, Mapping) for setting in grid)):
        raise InputError(f"{name}: its grid must be a list of settings, such as [{{'C': 1}}]")
    return candidate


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
    """Return the packages that the method needs and that are not installed."""
    return [name for name in method.needs.packages if find_spec(name) is None]
