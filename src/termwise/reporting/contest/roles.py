"""The part that each method plays in a contest's tables, from what it declares."""

from collections.abc import Sequence

from termwise.reporting.labels import declared

PRETRAINING = ("nothing", "word vectors", "transformer")


def family(name: str) -> str:
    return declared(name).info.family


def is_main(name: str) -> bool:
    """Whether the method belongs in the main table and the plot."""
    return not declared(name).info.minor


def pretraining(name: str) -> str:
    needs = declared(name).needs
    return PRETRAINING[2 if needs.encoder else needs.vectors == "required"]


def with_bases(names: Sequence[str], of_family: str) -> list[tuple[str, str]]:
    """Each method of the family, and the one of `names` that it is measured against."""
    bases = {name: declared(name).info.base for name in names}
    return [(n, base) for n, base in bases.items() if base in names and family(n) == of_family]


def against_peers(names: Sequence[str]) -> list[tuple[str, str]]:
    """wordsum, with each method that belongs to no family."""
    ours = [name for name in names if family(name) == "wordsum" and is_main(name)]
    return [(own, peer) for own in ours for peer in names if not family(peer)]
