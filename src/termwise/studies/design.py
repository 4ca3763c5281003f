"""Which of a shipped study's experiments a run has in full. A part of one decides no claim."""

from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import product
from typing import Any, TypeVar

import yaml

from termwise.core.workflow_files import workflow_root
from termwise.experiments.config.loading import load_study
from termwise.reporting.summary import Summary

Output = TypeVar("Output")

# A run may have fewer splits, which only widens its intervals.
_GRIDS = {
    "linear": ("methods", "schemes", "dims", "C", "learning_rates", "steps"),
    "knn": ("methods", "k", "limit", "idf", "symmetric", "dominant", "threshold", "exponent"),
}


_FIXED = ("protocol", "max_epochs", "stop_rule", "unit_rows", "split", "vocabulary")


def on_whole_experiments(build: Callable[[Summary], Output]) -> Callable[[Summary], Output]:
    """`build` finds no results of an experiment that lacks some tasks or settings."""
    return lambda summary: build(summary.view(hidden=_partial(summary)))


def _partial(summary: Summary) -> tuple[str, ...]:
    design, slices = _design_cells(summary.config["reproduces"]), summary.provenance["slices"]
    ran = _cells(summary.config, slices)
    return tuple(name for name, cells in design.items() if not cells <= ran.get(name, set()))


def is_retrained(summary: Summary) -> bool:
    """Whether the run shows the variance between training runs, wherever the design does."""
    ours, designed = (
        {(own["name"], method) for own in config["knn"] for method in own.get("retrained", ())}
        for config in (summary.config, _design(summary.config["reproduces"]))
    )
    return designed <= ours and len(summary.training_runs()) > 1


@cache
def _design_cells(study: str) -> dict[str, set[tuple]]:
    return _cells(_design(study))


@cache
def _design(study: str) -> dict[str, Any]:
    path = workflow_root() / "workflow" / "studies" / f"{study}.yaml"
    return load_study(yaml.safe_load(path.read_bytes()), [path]).portable()


def _cells(config: Mapping[str, Any], slices: Sequence[str] | None = None) -> dict[str, set[tuple]]:
    cells: dict[str, set[tuple]] = {}
    embeddings = {own["name"]: sorted(own.items()) for own in config["embeddings"]}
    for kind, keys in _GRIDS.items():
        for own in config[kind]:
            tasks = [t for t in own["tasks"] if slices is None or own.get("slice", t) in slices]
            fixed = [own.get(key) for key in _FIXED]
            fixed += [embeddings.get(own.get(role)) for role in ("embedding", "quantized")]
            grid = product([str(fixed)], tasks, *(own[key] for key in keys))
            cells.setdefault(own["name"], set()).update(grid)
    return cells
