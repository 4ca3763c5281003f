"""The pipeline's overhead: all the CPU time of a run that is not its jobs' work.

`make bench` measures a slice of ten-tasks, and the quick soft cosine study. As a script, this
measures any study file:

    python benchmarks/pipeline.py workflow/studies/thesis.yaml --keep
    python benchmarks/pipeline.py my-study.yaml --folder my-run -- slices --config only=CR
"""

import argparse
import json
import os
import sys
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

import yaml
from overhead import CORES, account, run_probed
from section import Result, Section, figure, table

from termwise.core.errors import InputError
from termwise.core.files import check_format, reading, write_text
from termwise.core.workflow_files import workflow_root
from termwise.experiments.provenance import environment

_SHORT = "ten-tasks"
_SLICES = {_SHORT: "CR", "soft-cosine-quick": "TWITTER"}
_QUICK = {
    _SHORT: {"linear": [{"tasks": ["CR"], "dims": [5], "splits": 1, "max_epochs": 1}]},
    "soft-cosine-quick": {
        "knn": [{"tasks": ["TWITTER"], "methods": ["cosine_counts", "identity"], "splits": 1}]
    },
}
_KINDS = {
    "start": "Starting Python, and the script's imports",
    "imports": "Later imports",
    "loading": "Starting numba, and loading cached kernels",
    "compiling": "Compiling",
    "exit": "Leaving Python, and the shell",
    "scheduler": "Snakemake itself, with `benchmark:` polling",
}
_STUDIES = workflow_root() / "workflow" / "studies"
_KEPT = workflow_root() / "benchmarks" / "figures" / "pipeline"
_FORMAT = ("overhead", 1)


def measure(quick: bool) -> dict[str, Any]:
    runs = {}
    for study, task in _SLICES.items():
        config = _QUICK[study] if quick else _read_study(_STUDIES / f"{study}.yaml")
        with _fresh_folder() as folder, tempfile.TemporaryFile("w+") as log:
            write_text(folder / "study.yaml", yaml.safe_dump(config | {"only": [task]}))
            if run_probed(folder, ["slices" if quick else "all", "--configfile=study.yaml"], log):
                log.seek(0)
                sys.exit(f"{log.read()[-4000:]}\nThe {task} slice of {study} failed.")
            runs[f"{study}, {task} slice"] = account(folder)
    return {"runs": runs}


def _read_study(path: Path) -> dict[str, Any]:
    with reading(path, "study"):
        return dict(yaml.safe_load(path.read_bytes()))


@contextmanager
def _fresh_folder() -> Iterator[Path]:
    """With the downloads made before."""
    mirror = os.environ.get("TERMWISE_MIRROR") or workflow_root() / "results/cache/downloads"
    os.environ["TERMWISE_MIRROR"] = str(Path(mirror).resolve())
    with tempfile.TemporaryDirectory(prefix="termwise-") as folder:
        yield Path(folder)


def describe(data: Mapping[str, Any]) -> Section:
    runs = data["runs"] | _kept_runs()
    results = [
        Result(f"pipeline overhead: {name}", "", _share(run), "% of its jobs' compute")
        for name, run in runs.items()
    ]
    blocks = [
        f"""Each run starts in an empty folder with an empty kernel cache, on {CORES} cores.
        Compute is the CPU time of the jobs' work, with their reading and writing of files. Overhead
        is all other CPU time of Snakemake and its children. A slice is a study's work on one
        dataset, here with its report.""",
        _breakdown(runs),
        """A kernel is compiled once for each set of argument types. While one job compiles, another
        that needs the same kernels waits, which shows in the wall time alone.""",
        """A whole study takes too long for `make bench`. `python benchmarks/pipeline.py STUDY.yaml`
        measures one in the same way, and `--keep` adds it to this page. What follows `--` goes to
        Snakemake. With `--folder DIR` the results stay, and the figures of several runs there add
        up.""",
    ]
    return Section("The pipeline", blocks, results)


def _breakdown(runs: Mapping[str, Mapping[str, Any]]) -> str:
    columns = {name: _column(run) for name, run in runs.items()}
    labels = next(iter(columns.values()))
    return table(
        [{"Measured": label} | {name: columns[name][label] for name in runs} for label in labels]
    )


def _column(run: Mapping[str, Any]) -> dict[str, object]:
    seconds = run["seconds"]
    return {
        "Jobs": f"{run['jobs']:,}",
        "Compute, s": figure(seconds["compute"]),
        **{f"{label}, s": f"{seconds[kind]:.1f}" for kind, label in _KINDS.items()},
        "**Overhead / compute**": f"**{_share(run):.1f}%**",
        "Wall time, s": figure(run["wall"]),
        "Wall time × cores / compute": f"{run['wall'] * CORES / seconds['compute']:.2f}",
        "Kernels compiled": run["kernels"],
        "Their sets of argument types": run["signatures"],
        "Compiled more than once": ", ".join(run["recompiled"]) or 0,
    }


def _share(run: Mapping[str, Any]) -> float:
    return 100 * sum(run["seconds"][kind] for kind in _KINDS) / run["seconds"]["compute"]


def _kept_runs() -> dict[str, dict[str, Any]]:
    runs = {}
    for path in sorted(_KEPT.glob("*.json")):
        with reading(path, _FORMAT[0]):
            run = json.loads(path.read_bytes())
            check_format(path, run, *_FORMAT)
            name = f"{path.stem}, whole, at {run['commit'] or 'an unknown commit'}"
            runs[name] = run
    return runs


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("study", type=Path, help="a study file; what follows -- goes to Snakemake")
    parser.add_argument(
        "--folder", type=Path, help="work here, not in a temporary folder; its runs add up"
    )
    parser.add_argument("--keep", action="store_true", help="show it in benchmarks/README.md")
    ours = sys.argv.index("--") if "--" in sys.argv else len(sys.argv)
    args = parser.parse_args(sys.argv[1:ours])
    with nullcontext(args.folder) if args.folder else _fresh_folder() as folder:
        status = run_probed(folder, [*sys.argv[ours + 1 :], f"--configfile={args.study.resolve()}"])
        run = account(folder)
    print(_breakdown({args.study.stem: run}))
    if args.keep and not status:
        header = {"format": _FORMAT[0], "version": _FORMAT[1], "commit": environment()["commit"]}
        write_text(_KEPT / f"{args.study.stem}.json", json.dumps(header | run, indent=1) + "\n")
    return status


if __name__ == "__main__":
    try:
        sys.exit(main())
    except InputError as error:
        sys.exit(f"error: {error}")
