"""How long a study will take, judging by its reference run."""

from pathlib import Path

from termwise.experiments.config.study import Study
from termwise.experiments.migration.slice import migrate
from termwise.experiments.plan import Plan
from termwise.experiments.provenance import FILE_NAME, load_provenance


def expected_duration(plan: Plan, reference: Path, cores: int) -> str:
    """Empty unless the reference run has this study's experiments."""
    folders = [reference / plan.config.study / name for name in plan.slices]
    if not folders or not all((folder / FILE_NAME).exists() for folder in folders):
        return ""
    records = [load_provenance(folder) for folder in folders]
    for record in records:
        migrate(record, {})
    studies = [Study.from_portable(record["config"]) for record in records]
    if not any(list(study.experiments()) == list(plan.config.experiments()) for study in studies):
        return ""
    jobs = {name: job["cpu_seconds"] for record in records for name, job in record["jobs"].items()}
    minutes = sum(jobs.values()) / 60
    machines = " and ".join(sorted({record["processor"] for record in records}))
    return (
        f"From scratch, expect about {_spoken(max(minutes / cores, max(jobs.values()) / 60))} on "
        f"{cores} core{'s' * (cores > 1)}, or twice that on a slow machine: the reference run took "
        f"{minutes:.0f} CPU minutes on {machines}.\nYou can interrupt it: finished jobs are kept."
    )


def _spoken(minutes: float) -> str:
    return f"{minutes / 60:.1f} hours" if minutes >= 90 else f"{max(minutes, 2):.0f} minutes"
