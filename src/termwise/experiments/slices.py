"""A slice is one task's share of a study. Slices can run apart, and merge into the whole."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from termwise.core.errors import InputError
from termwise.datasets.description import describe
from termwise.datasets.splits import load_splits
from termwise.experiments.csv_rows import read_cells, write_cells, write_rows
from termwise.experiments.job_settings import SplitSettings
from termwise.experiments.migration.slice import migrate
from termwise.experiments.provenance import (
    FILE_NAME,
    environment,
    load_provenance,
    save_provenance,
)
from termwise.experiments.results import CACHE, ResultFile, Row, load_results
from termwise.experiments.usage import Cost, longest_chain, trace
from termwise.text.corpus import load_corpus

SCORE_COLUMNS = ("task", "method", "protocol", "seed", "split", "metric", "value", "status")

# These settings change no result, so slices may differ in them.
_WORDING = ("title", "notes", "labels", "baseline", "published", "claims")


def gather_slice(
    folder: Path,
    results: Sequence[ResultFile],
    described: Mapping[str, SplitSettings],
    study: Mapping[str, object],
    inputs: Iterable[str],
) -> None:
    """Write a slice's folder: the rows of its `results`, and statistics of the `described` splits.

    `study` goes into the provenance. `inputs` are the cached files, wherever a storage put them.
    """
    place_of = {CACHE + path.rpartition(CACHE)[2]: path for path in inputs}
    statistics = [
        {"task": splits["task"], "kind": splits["kind"], "deduplicate": splits["deduplicate"]}
        | describe(load_corpus(place_of[splits["corpus"]]), load_splits(place_of[path]))
        for path, splits in described.items()
    ]
    if statistics:
        write_rows(folder / "datasets.csv.gz", statistics)
    write_slice(folder, [(place_of[path], columns) for path, columns in results], study)


def write_slice(folder: Path, results: Sequence[ResultFile], study: Mapping[str, object]) -> None:
    """Write the rows of the result files, each with its added columns, and their provenance.

    A job is shared by all experiments that need it, so it may report on more than one of them asks
    for: rows that contradict the added columns are left out, as are those of other `seeds`.
    """
    tables: dict[str, list[Row]] = defaultdict(list)
    load = lru_cache(1)(load_results)  # A file comes once for each of its schemes, in a row.
    for path, added in results:
        columns = dict(added)
        seeds = columns.pop("seeds", None)
        for name, rows in load(path).items():
            tables[name] += [
                {**columns, **row}
                for row in rows
                if all(row.get(key, value) == value for key, value in columns.items())
                and (not isinstance(seeds, list) or "seed" not in row or row["seed"] in seeds)
            ]
    for name, rows in tables.items():
        if rows:
            write_rows(folder / f"{name}.csv.gz", rows)
    origin = trace(path for path, _ in results)
    save_provenance(folder, {"slice": folder.name, **study, **environment(), **origin})


def find_slices(folder: Path) -> list[Path]:
    """Return the slices' folders that are right inside `folder`, or raise an error if none is."""
    slices = sorted(path.parent for path in folder.glob(f"*/{FILE_NAME}"))
    if not slices:
        raise InputError(f"{folder}: holds no slice (a folder with {FILE_NAME})")
    return slices


def read_slice(folder: Path) -> tuple[dict[str, Any], dict[str, list[Row]]]:
    """Return a slice's provenance and its tables by name, in today's format."""
    provenance = load_provenance(folder)
    files = sorted(folder.glob("*.csv.gz"))
    tables = {file.name.removesuffix(".csv.gz"): read_cells(file) for file in files}
    migrate(provenance, tables)
    return provenance, tables


def merge_slices(slices: Sequence[Path], folder: Path) -> None:
    """Write the study's `scores.csv`, its other summary files and its provenance."""
    records = {}
    tables: dict[str, list[Row]] = defaultdict(list)
    for path in slices:
        records[path], tables_of_slice = read_slice(path)
        for name, rows in tables_of_slice.items():
            tables[name] += rows
    provenance = _merged_provenance(records)
    write_cells(folder / "scores.csv", tables.pop("scores", []), SCORE_COLUMNS)
    for name, rows in tables.items():
        write_cells(folder / "summary" / f"{name}.csv", rows)
    save_provenance(folder, provenance)


def _merged_provenance(slices: Mapping[Path, dict[str, Any]]) -> dict[str, Any]:
    """Return the study's provenance from its slices', or raise an error if they disagree."""
    names = [record["slice"] for record in slices.values()]
    for path, record in slices.items():
        if names.count(record["slice"]) > 1:
            raise InputError(f"{path}: the slice {record['slice']} is there twice")
    config = _merged_config(slices)
    # Slices without this key were chosen by accuracy.
    if len({record["config"].get("metric", "accuracy") for record in slices.values()}) > 1:
        raise InputError(f"{next(iter(slices)).parent}: the slices differ in the setting 'metric'")
    inputs = _agreed(slices, "inputs", "input")
    records = slices.values()
    jobs = {name: job for record in records for name, job in record["jobs"].items()}
    machine = ("commit", "python", "packages", "processor", "blas")
    return {
        "config": config,
        "inputs": inputs,
        "data": {name: data for record in records for name, data in record["data"].items()},
        "cpu_seconds": round(sum(job["cpu_seconds"] for job in jobs.values()), 1),
        "rules": _cost_by_rule(jobs.values()),
        "job_seconds": {name: job["cpu_seconds"] for name, job in jobs.items()},
        "critical_path": [{"job": name, **jobs[name]} for name in longest_chain(jobs)],
        "slices": {record["slice"]: {key: record[key] for key in machine} for record in records},
    }


def _cost_by_rule(jobs: Iterable[Cost]) -> dict[str, dict[str, float]]:
    """Return each rule's number of jobs, their total CPU seconds and their highest memory."""
    by_rule: dict[str, dict[str, float]] = {}
    for job in jobs:
        cost = by_rule.setdefault(job["rule"], {"jobs": 0, "cpu_seconds": 0, "peak_mb": 0})
        cost["jobs"] += 1
        cost["cpu_seconds"] = round(cost["cpu_seconds"] + job["cpu_seconds"], 2)
        cost["peak_mb"] = max(cost["peak_mb"], job["peak_mb"])
    return by_rule


def _merged_config(slices: Mapping[Path, dict[str, Any]]) -> dict[str, Any]:
    """Return the study's settings, or raise an error if its slices ran with different ones.

    An experiment with a `slice` of its own may have joined the study after the others ran. So it is
    taken from that slice alone, and the wording from the slice that knows the most experiments.
    """
    configs = {path: record["config"] for path, record in slices.items()}
    kinds = [
        kind for kind in ("linear", "knn") if all(kind in config for config in configs.values())
    ]
    shared = {}
    for path, config in configs.items():
        experiments = {kind: _experiments_of_slice(config[kind], None) for kind in kinds}
        shared[path] = {"config": config | experiments}
    merged = _agreed(shared, "config", "setting")
    for kind in kinds:
        for path, config in configs.items():
            merged[kind] = merged[kind] + _experiments_of_slice(config[kind], slices[path]["slice"])
    fullest = max(configs.values(), key=lambda config: sum(len(config[kind]) for kind in kinds))
    return merged | {key: fullest[key] for key in _WORDING if key in fullest}


def _experiments_of_slice(
    experiments: Iterable[Mapping[str, object]], name: str | None
) -> list[Mapping[str, object]]:
    """Return the experiments whose key `slice` is `name`, or for None those that lack the key."""
    return [experiment for experiment in experiments if experiment.get("slice") == name]


def _agreed(slices: Mapping[Path, dict[str, Any]], field: str, noun: str) -> dict[str, Any]:
    """Return the union of the slices' mappings under `field`. A clash is an error on a `noun`."""
    merged: dict[str, Any] = {}
    first_seen: dict[str, Path] = {}
    for path, record in slices.items():
        for key, value in record[field].items():
            first_seen.setdefault(key, path)
            if merged.setdefault(key, value) != value and key not in _WORDING:
                raise InputError(
                    f"{path} and {first_seen[key]} cannot be merged: the {noun} {key!r} differs"
                )
    return merged
