"""How large a job is, for the memory and time that it asks of a cluster."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import cast

from termwise.experiments.inputs import method_of
from termwise.experiments.job_settings import MethodSettings
from termwise.experiments.plan import Plan

# Nothing is known of the speed of a user's method, so each of its fits counts as several.
_USERS_FIT = 6
_USUAL_DIMENSIONS = 200


def megabytes(paths: str | Sequence[str] | None) -> float:
    """Return the size of these files, and of all files in these folders.

    A missing file counts as empty. Snakemake asks again when the job's inputs exist.
    """
    if isinstance(paths, str):
        paths = [paths]
    tops = [Path(path) for path in paths or []]
    files = [file for top in tops for file in (top, *top.rglob("*")) if file.is_file()]
    return sum(file.stat().st_size for file in files) / 2**20


def corpus_megabytes(plan: Plan, keys: Mapping[str, str], inputs: Mapping[str, str]) -> float:
    """Return the size of the corpus behind the job with these wildcards and input files."""
    if "weighted" not in inputs:
        return megabytes(inputs.get("corpus"))
    matrices = plan[keys["setting"]]["schemes"] * len(plan[keys["splits"]]["seeds"])
    # Each weighted matrix takes about twice as much as the corpus.
    return megabytes(inputs["weighted"]) / (2 * matrices)


def fits_in(plan: Plan, keys: Mapping[str, str]) -> float:
    """Return how many fits the job with these wildcards makes. A costly one counts as several."""
    settings = plan[keys["setting"]]
    seeds = settings.get("seeds") or plan[keys["splits"]]["seeds"]
    if isinstance(grid := settings.get("grid"), list):
        per_split = sum(max(1, setting.get("dim", 0) / _USUAL_DIMENSIONS) for setting in grid)
    else:
        per_split = len(method_of(cast(MethodSettings, settings)).grid)
    cost = 1 if settings["method"].startswith("termwise.") else _USERS_FIT
    return cost * per_split * len(seeds) * settings.get("schemes", 1)
