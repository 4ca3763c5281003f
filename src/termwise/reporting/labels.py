"""What a report says of a method, from its name in the scores and the config key that ran it."""

from termwise.methods.contract import Info, Method
from termwise.methods.registry import METHODS, registered_name, resolve


def declared(name: str, place: str) -> Method:
    """Reporting never runs the user's code, so such a method has only its name."""
    return (
        resolve(name, place) if registered_name(name, place) in METHODS else Method(info=Info(name))
    )


def label(name: str, place: str = "contest") -> str:
    return declared(name, place).info.label


def knn_label(name: str) -> str:
    return label(name, "knn")


def in_order(names: set[str], place: str) -> list[str]:
    rank = {name: at for at, name in enumerate(METHODS)}
    return sorted(names, key=lambda name: (rank.get(registered_name(name, place), len(rank)), name))
