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
# Other code names its jobs otherwise, and shares the work out differently. Each of these likens
# more jobs than the last: by name, by label, by rule and data, by rule, and all.
_LIKENESSES: list[Callable[[str], object]] = [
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
        self._behind: dict[str, set[str]] = {}
        self._seconds: dict[str, float] = {}
        unpriced = self._jobs(chosen_part(plan, lambda _: True).files())
        unclaimed = dict(recorded)
        for likeness in _LIKENESSES:
            records = _grouped(unclaimed, likeness)
            for kind, jobs in _grouped(unpriced - self._seconds.keys(), likeness).items():
                if len(records.get(kind, ())) >= (len(jobs) if kind else 1):
                    self._share(sum(map(unclaimed.pop, records[kind])), jobs)

    def of(self, files: Iterable[str]) -> list[float]:
        """Return the seconds of each job that it takes to make these cached files from scratch."""
        return [self._seconds.get(job, 0.0) for job in sorted(self._jobs(files))]

    def _share(self, seconds: float, jobs: list[str]) -> None:
        sizes = {job: self._size(job) for job in jobs}
        self._seconds |= {job: seconds * size / sum(sizes.values()) for job, size in sizes.items()}

    def _size(self, job: str) -> int:
        """Return the dimensions of all that the job fits on a split, by which time is shared."""
        keys = _KEY.findall(job)
        settings = self._plan[keys[-1]] if keys else {}
        grid = settings.get("grid")
        fits = grid if isinstance(grid, list) else [{}]
        return settings.get("schemes", 1) * sum(fit.get("dim", 200) for fit in fits)

    def _jobs(self, files: Iterable[str]) -> set[str]:
        """Return the jobs behind these files, each by its output's path in the cache."""
        jobs: set[str] = set()
        for path in files:
            if path not in self._behind:
                self._behind[path] = self._jobs(self._inputs(path))
                self._behind[path].add(_job_of(path))
            jobs |= self._behind[path]
        return jobs

    def _inputs(self, path: str) -> Iterator[str]:
        """The keys in a path stand for settings, which name the files that the job reads."""
        for key in _KEY.findall(path):
            yield from _cached_paths(self._plan[key])
            if "deduplicate" in self._plan[key] and "/splits/" not in path:
                yield f"{CACHE}/splits/{key}.npz"


def _job_of(path: str) -> str:
    """Two rules have a second output."""
    name = re.sub(r"^texts/", "corpora/", path.removeprefix(f"{CACHE}/"))
    return name.replace(".json.gz", ".npz") if name.startswith("term_neighbors/") else name


def _cached_paths(value: object) -> Iterator[str]:
    if isinstance(value, str):
        if value.startswith(f"{CACHE}/") and "/downloads/" not in value:
            yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _cached_paths(item)


def _grouped(jobs: Iterable[str], likeness: Callable[[str], object]) -> dict[object, list[str]]:
    groups = defaultdict(list)
    for job in sorted(jobs):
        groups[likeness(job)].append(job)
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
    recorded = {name: job["cpu_seconds"] for r in records for name, job in r["jobs"].items()}
    seconds = Prices(plan, recorded).of(files)
    machines = " and ".join(sorted({record["processor"] for record in records}))
    return (
        f"From scratch, expect {roughly} {spoken(max(sum(seconds) / cores, *seconds, 60))} on "
        f"{cores} core{'s' * (cores > 1)}, or twice that on a slow machine: in the reference "
        f"run, these jobs took about {spoken(sum(seconds))} of CPU time on {machines}.\n"
        "You can interrupt it: finished jobs are kept."
    )


def spoken(seconds: float) -> str:
    """Return a duration in the unit that suits it."""
    if seconds >= 90 * 60:
        return f"{seconds / 3600:.1f} hours"
    count, unit = (seconds / 60, "minute") if seconds >= 60 else (max(seconds, 1), "second")
    return f"{round(count)} {unit}{'s' * (round(count) > 1)}"
