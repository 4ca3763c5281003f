"""A part of a study's results, merged as the whole would be."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from termwise.experiments.job_settings import SplitSettings
from termwise.experiments.plan import Plan
from termwise.experiments.results import CACHE, Columns, ResultFile
from termwise.experiments.slices import gather_slice, merge_slices


@dataclass(frozen=True)
class StudyPart:
    """Some of the entries of a plan's `slices` and `described`."""

    slices: dict[str, list[ResultFile]]
    described: dict[str, dict[str, SplitSettings]]

    def files(self) -> list[str]:
        """Return the cached files that it takes to merge this part."""
        files = {path for results in self.slices.values() for path, _ in results}
        for described in self.described.values():
            files |= {*described, *(splits["corpus"] for splits in described.values())}
        return sorted(files)


def chosen_part(plan: Plan, is_chosen: Callable[[Columns], bool]) -> StudyPart:
    """Return the results that hold a row with chosen columns, and their tasks' statistics."""
    slices = {
        name: [entry for entry in results if any(map(is_chosen, columns_of(plan, *entry)))]
        for name, results in plan.slices.items()
    }
    tasks = {columns.get("task") for results in slices.values() for _, columns in results}
    described = {
        task: splits
        for task, splits in plan.described.items()
        if task in tasks or is_chosen({"job": "splits", "task": task})
    }
    return _without_empty_slices(slices, described)


def finished_part(plan: Plan, root: Path) -> StudyPart:
    """Return the results and statistics whose cached files exist under `root`."""
    slices = {
        name: [(path, columns) for path, columns in results if (root / path).exists()]
        for name, results in plan.slices.items()
    }
    described = {
        task: {
            path: splits
            for path, splits in splits_by_path.items()
            if (root / path).exists() and (root / splits["corpus"]).exists()
        }
        for task, splits_by_path in plan.described.items()
    }
    return _without_empty_slices(slices, described)


def _without_empty_slices(
    slices: dict[str, list[ResultFile]], described: dict[str, dict[str, SplitSettings]]
) -> StudyPart:
    kept = {name: results for name, results in slices.items() if results or described.get(name)}
    return StudyPart(kept, described)


def columns_of(plan: Plan, path: str, columns: Columns) -> list[Columns]:
    """Return what is known of a result file's rows before its job has run, one entry a setting."""
    folder, *_, name = path.removeprefix(f"{CACHE}/").split("/")
    grid = plan[name.removesuffix(".json.gz")].get("grid")
    shared = {"job": folder, "training_run": 0, **columns}
    return [shared | setting for setting in grid] if isinstance(grid, list) else [shared]


def merge_part(
    part: StudyPart, study: Mapping[str, object], folder: Path, inputs: Sequence[str]
) -> None:
    """Write the part's summary files into `folder`, from its cached files among `inputs`."""
    # Even a part without results has the study's settings.
    slices = part.slices or {"nothing": []}
    for name, results in slices.items():
        gather_slice(folder / "slices" / name, results, part.described.get(name, {}), study, inputs)
    merge_slices([folder / "slices" / name for name in slices], folder)
