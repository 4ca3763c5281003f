"""What a study's jobs cost, judging by a run of it."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from termwise.experiments.config.study import Study
from termwise.experiments.migration.slice import migrate
from termwise.experiments.parts import chosen_part
from termwise.experiments.plan import Plan
from termwise.experiments.provenance import FILE_NAME, load_provenance
from termwise.experiments.results import CACHE

_KEY = re.compile(r"[\w.-]+-[0-9a-f]{8}")
_HASH = re.compile(r"-[0-9a-f]{8}\b")
_USUAL_DIMENSIONS = 200
# The recorded run may have had other settings or code, and so other jobs. They are matched with the
# plan's in ever wider groups: by name, by name without hashes, by rule and data, by rule, and all.
_GROUPINGS: list[Callable[[str], object]] = [
    lambda name: name,
    lambda name: _HASH.sub("", name),
    lambda name: tuple(_HASH.sub("", name).split("/")[:2]),
    lambda name: name.partition("/")[0],
    lambda name: None,
]


class Prices:
    """The CPU seconds of each of a plan's jobs, from those that a run `recorded` by job."""

    def __init__(self, plan: Plan, recorded: Mapping[str, float]) -> None:
        self._plan = plan
        self._jobs_behind: dict[str, set[str]] = {}
        self._seconds: dict[str, float] = {}
        planned = self._jobs(chosen_part(plan, lambda _: True).files())
        unmatched = dict(recorded)
        for group_of in _GROUPINGS:
            records = _grouped(unmatched, group_of)
            for group, jobs in _grouped(planned - self._seconds.keys(), group_of).items():
                # A group with fewer records than jobs waits for a wider one, unless it is the last.
                records_needed = len(jobs) if group else 1
                if len(records.get(group, ())) >= records_needed:
                    self._share(sum(map(unmatched.pop, records[group])), jobs)

    def of(self, files: Iterable[str]) -> list[float]:
        """Return the seconds of each job that it takes to make these cached files from scratch."""
        return [self._seconds.get(job, 0.0) for job in sorted(self._jobs(files))]

    def _share(self, seconds: float, jobs: list[str]) -> None:
        """Divide the seconds among the jobs, in proportion to their sizes."""
        sizes = {job: self._size(job) for job in jobs}
        total = sum(sizes.values())
        self._seconds |= {job: seconds * size / total for job, size in sizes.items()}

    def _size(self, job: str) -> int:
        """Return the sum of the dimensions of all that the job fits on one split."""
        keys = _KEY.findall(job)
        settings = self._plan[keys[-1]] if keys else {}
        grid = settings.get("grid")
        fits = grid if isinstance(grid, list) else [{}]
        return settings.get("schemes", 1) * sum(fit.get("dim", _USUAL_DIMENSIONS) for fit in fits)

    def _jobs(self, files: Iterable[str]) -> set[str]:
        """Return the jobs behind these files, each by its output's path in the cache."""
        jobs: set[str] = set()
        for path in files:
            if path not in self._jobs_behind:
                self._jobs_behind[path] = self._jobs(self._inputs(path)) | {_job_of(path)}
            jobs |= self._jobs_behind[path]
        return jobs

    def _inputs(self, path: str) -> Iterator[str]:
        """Yield the cached files that the job of `path` reads. Its keys' settings name them."""
        for key in _KEY.findall(path):
            yield from _cached_paths(self._plan[key])
            is_key_of_splits = "deduplicate" in self._plan[key]
            if is_key_of_splits and "/splits/" not in path:
                yield f"{CACHE}/splits/{key}.npz"


def _job_of(path: str) -> str:
    """Return the name of the job that makes `path`: its first output, where it has two."""
    name = re.sub(r"^texts/", "corpora/", path.removeprefix(f"{CACHE}/"))
    return name.replace(".json.gz", ".npz") if name.startswith("term_neighbors/") else name


def _cached_paths(value: object) -> Iterator[str]:
    """Yield the paths of jobs' outputs, at any depth in these settings. Downloads are free."""
    if isinstance(value, str):
        if value.startswith(f"{CACHE}/") and "/downloads/" not in value:
            yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _cached_paths(item)


def _grouped(jobs: Iterable[str], group_of: Callable[[str], object]) -> dict[object, list[str]]:
    groups = defaultdict(list)
    for job in sorted(jobs):
        groups[group_of(job)].append(job)
    return groups


def expected_duration(plan: Plan, files: list[str], reference: Path, cores: int) -> str:
    """Return how long these cached files take, or nothing unless the reference ran this study."""
    folders = [reference / plan.config.study / name for name in plan.slices]
    if not files or not all((folder / FILE_NAME).exists() for folder in folders):
        return ""
    records = [load_provenance(folder) for folder in folders]
    for record in records:
        migrate(record, {})
    wanted = dict(plan.config.experiments())
    ran = [dict(Study.from_portable(record["config"]).experiments()) for record in records]
    if not any(experiments.items() <= wanted.items() for experiments in ran):
        return ""
    # The study may have gained experiments since, whose jobs have no price.
    roughly = "about" if wanted in ran else "more than"
    recorded = {
        name: job["cpu_seconds"] for record in records for name, job in record["jobs"].items()
    }
    seconds = Prices(plan, recorded).of(files)
    machines = " and ".join(sorted({record["processor"] for record in records}))
    # No number of cores makes a run shorter than its longest job.
    wall_seconds = max(sum(seconds) / cores, *seconds, 60)
    return (
        f"From scratch, expect {roughly} {spoken(wall_seconds)} on "
        f"{_counted(cores, 'core')}, or twice that on a slow machine: in the reference "
        f"run, these jobs took about {spoken(sum(seconds))} of CPU time on {machines}.\n"
        "You can interrupt it: finished jobs are kept."
    )


def spoken(seconds: float) -> str:
    """Return a duration in the unit that suits it."""
    if seconds >= 90 * 60:
        return f"{seconds / 3600:.1f} hours"
    if seconds >= 60:
        return _counted(round(seconds / 60), "minute")
    return _counted(round(max(seconds, 1)), "second")


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}s" if count > 1 else f"{count} {noun}"
