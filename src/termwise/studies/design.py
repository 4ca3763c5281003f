"""Which of a shipped study's experiments a run has in full. A part of one decides no claim."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import product
from typing import Any, TypeVar

import yaml

from termwise.core.workflow_files import workflow_root
from termwise.experiments.config import load_config
from termwise.reporting.summary import Summary

Output = TypeVar("Output")

# A run may have fewer splits or training runs, which only widens its intervals.
_GRIDS = {
    "linear": ("methods", "schemes", "dims", "C", "learning_rates", "steps"),
    "knn": ("methods", "limit", "idf", "symmetric", "dominant", "threshold", "exponent"),
}


def on_whole_experiments(build: Callable[[Summary], Output]) -> Callable[[Summary], Output]:
    """`build` finds no results of an experiment that lacks some tasks or settings."""
    return lambda summary: build(summary.view(hidden=_partial(summary)))


def _partial(summary: Summary) -> tuple[str, ...]:
    design, slices = _design(summary.config["reproduces"]), summary.provenance["slices"]
    ran = _cells(summary.config, slices)
    return tuple(name for name, cells in design.items() if not cells <= ran.get(name, set()))


@cache
def _design(study: str) -> dict[str, set[tuple]]:
    path = workflow_root() / "workflow" / "studies" / f"{study}.yaml"
    return _cells(load_config(yaml.safe_load(path.read_bytes())))


def _cells(config: Mapping[str, Any], slices: Sequence[str] | None = None) -> dict[str, set[tuple]]:
    cells: dict[str, set[tuple]] = {}
    for kind, keys in _GRIDS.items():
        for own in config[kind]:
            tasks = [t for t in own["tasks"] if slices is None or own.get("slice", t) in slices]
            cells.setdefault(own["name"], set()).update(product(tasks, *(own[k] for k in keys)))
    return cells
