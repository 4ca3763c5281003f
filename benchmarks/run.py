"""Run the benchmarks, each in its own process, and write benchmarks/README.md.

A benchmark is a module in this folder, named in `NAMES`, with two functions:

    measure(quick: bool) -> dict     the figures, as plain JSON data; `quick` asks for tiny inputs
    describe(data: dict) -> Section  the words and tables for those figures; it measures nothing

The figures are kept, so the wording can change without a new run. `measure` starts with BLAS held
to one thread.
"""

import argparse
import importlib
import json
import os
import subprocess
import sys
import time
import traceback
from collections.abc import Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any

import psutil
from page import draw

from termwise.core.errors import InputError, unknown_choice
from termwise.core.files import check_format, reading, write_text
from termwise.experiments.provenance import environment

NAMES = (
    *("wordsum", "fitting", "model_sizes", "scaling", "search", "search_speed"),
    *("elsa", "wmd", "term_matrix", "scm", "cbow", "pipeline", "startup"),
)

_HERE = Path(__file__).resolve().parent
_FIGURES, _QUICK = _HERE / "figures", _HERE.parent / "results" / "benchmarks"
_FORMAT = ("benchmark", 1)
_THREAD_SETTINGS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", help=f"some of {', '.join(NAMES)}; all by default")
    parser.add_argument("--quick", action="store_true", help="tiny inputs; keeps no figure")
    parser.add_argument("--redraw", action="store_true", help="only write the page again")
    parser.add_argument("--child", action="store_true", help=argparse.SUPPRESS)
    args = parser.parse_args()
    for name in set(args.names) - set(NAMES):
        parser.error(unknown_choice("benchmark", name, NAMES))
    folder, pages = (_QUICK, _QUICK) if args.quick else (_FIGURES, _HERE)
    if args.child:
        return measure(*args.names, folder, args.quick)

    chosen = [] if args.redraw else args.names or NAMES
    failed = [name for name in chosen if not run_apart(name, args.quick)]
    failed += write_page(NAMES, folder, pages / "README.md")
    if failed:
        sys.exit(f"Failed: {' '.join(failed)}. The others are kept; run these again by name.")


def run_apart(name: str, quick: bool) -> bool:
    print(f"{name} ...", flush=True)
    command = [sys.executable, __file__, "--child", name, *["--quick"] * quick]
    settings = dict.fromkeys(_THREAD_SETTINGS, "1") | {"TQDM_DISABLE": "1"}
    return subprocess.run(command, env=os.environ | settings).returncode == 0


def measure(name: str, folder: Path, quick: bool) -> None:
    busy_cores = sum(psutil.cpu_percent(0.5, percpu=True)) / 100
    start = time.perf_counter()
    data = importlib.import_module(name).measure(quick)
    run = environment() | {
        "quick": quick,
        "seconds": time.perf_counter() - start,
        "busy_cores": busy_cores,
        "cores": os.cpu_count(),
        "memory_gb": psutil.virtual_memory().total / 2**30,
    }
    run["packages"]["POT"] = version("POT")
    record = {"format": _FORMAT[0], "version": _FORMAT[1], "run": run, "data": data}
    write_text(folder / f"{name}.json", json.dumps(record, indent=1, default=_plain) + "\n")
    print(f"{name} took {run['seconds']:.0f} s")


def _plain(value: Any) -> Any:
    """NumPy's numbers and arrays, for JSON."""
    return value.tolist()


def write_page(names: Sequence[str], folder: Path, page: Path) -> list[str]:
    """Draw every benchmark that has figures in `folder`. Returns those that could not be drawn."""
    sections, runs, failed = {}, {}, []
    for name in names:
        if (path := folder / f"{name}.json").exists():
            try:
                with reading(path, _FORMAT[0]):
                    record = json.loads(path.read_bytes())
                    check_format(path, record, *_FORMAT)
                section = importlib.import_module(name).describe(record["data"])
                runs[name], sections[name] = record["run"], section
            except Exception:  # one broken section must not cost the page
                traceback.print_exc()
                failed.append(name)
    if not sections:
        raise InputError(f"{folder} holds no figures to draw, so {page} stays as it is")
    write_text(page, draw(sections, runs, [name for name in names if name not in sections]))
    print(f"Wrote {page}")
    return failed


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        sys.exit(f"error: {error}")
