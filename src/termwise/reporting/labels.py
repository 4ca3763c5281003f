"""What a report says of a method, from its name in the scores."""

from termwise.methods.contract import Info, Method
from termwise.methods.registry import METHODS, resolve


def declared(name: str) -> Method:
    """Reporting never runs the user's code, so such a method has only its name."""
    return resolve(name) if name in METHODS else Method(info=Info(name))


def label(name: str) -> str:
    return declared(name).info.label


def in_order(names: set[str]) -> list[str]:
    rank = {name: at for at, name in enumerate(METHODS)}
    return sorted(names, key=lambda name: (rank.get(name, len(rank)), name))
