"""How large a job is, for the memory and time that it asks of a cluster."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from termwise.experiments.inputs import method_of
from termwise.experiments.plan import Plan

# Nothing is known of the speed of a user's method, so each of its fits counts as several.
_FOREIGN = 6
_USUAL_DIMENSIONS = 200


def megabytes(paths: str | Sequence[str] | None) -> float:
    """Of these files, and of all in these folders. A job is submitted once they exist."""
    tops = [Path(path) for path in ([paths] if isinstance(paths, str) else paths or [])]
    files = [file for top in tops for file in (top, *top.rglob("*")) if file.is_file()]
    return sum(file.stat().st_size for file in files) / 2**20


def corpus_megabytes(plan: Plan, keys: Mapping[str, str], inputs: Mapping[str, str]) -> float:
    """Return the size of the corpus behind a job. A weighted matrix takes about twice that."""
    if "weighted" not in inputs:
        return megabytes(inputs.get("corpus"))
    matrices = plan[keys["setting"]]["schemes"] * len(plan[keys["splits"]]["seeds"])
    return megabytes(inputs["weighted"]) / (2 * matrices)


def fits_in(plan: Plan, keys: Mapping[str, str]) -> float:
    """How many fits the job with these keys makes. One in more dimensions counts for more."""
    settings = plan[keys["setting"]]
    seeds = settings.get("seeds") or plan[keys["splits"]]["seeds"]
    if isinstance(grid := settings.get("grid"), list):
        each = sum(max(1, setting.get("dim", 0) / _USUAL_DIMENSIONS) for setting in grid)
    else:
        each = len(method_of(settings).grid)
    own = 1 if settings["method"].startswith("termwise.") else _FOREIGN
    return own * each * len(seeds) * settings.get("schemes", 1)
