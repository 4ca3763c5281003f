"""What a report says of a method, from its name in the scores."""

from collections.abc import Iterable

from termwise.experiments.config.study import Study
from termwise.methods.contract import Info, Method
from termwise.methods.registry import METHODS, resolve


def declared(study: Study, name: str) -> Method:
    """Return the built-in method behind the name. A user's own is not run, so it is a blank one."""
    variant = study.variants.get(name)
    built_in = variant.of if variant else name
    return resolve(built_in) if built_in in METHODS else Method(info=Info(name))


def label(study: Study, name: str) -> str:
    """Return what tables call the method: the study's label, else its own, else its name."""
    return study.labels.get(name) or (resolve(name).info.label if name in METHODS else name)


def in_order(names: Iterable[str]) -> list[str]:
    """Return each name once: built-in methods in their usual order, then the others."""
    rank = {name: place for place, name in enumerate(METHODS)}
    return sorted(set(names), key=lambda name: (rank.get(name, len(rank)), name))
