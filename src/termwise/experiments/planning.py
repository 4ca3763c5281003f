"""From the command line's config to the plan of a whole study."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from termwise.core.errors import InputError, unknown_choice
from termwise.experiments.comparison.plan import add_comparison_jobs
from termwise.experiments.config.loading import load_study
from termwise.experiments.linear.plan import add_linear_jobs
from termwise.experiments.neighbors.plan import add_knn_jobs
from termwise.experiments.plan import Plan
from termwise.experiments.search.plan import add_search_jobs


def plan_study(given: Mapping[str, Any], files: Sequence[str | Path] = ()) -> Plan:
    plan = Plan(load_study(given, files))
    add_linear_jobs(plan)
    add_knn_jobs(plan)
    add_comparison_jobs(plan)
    add_search_jobs(plan)
    for name in plan.config.only:
        if name not in plan.slices:
            whole = plan_study({**given, "only": []}, files)
            raise InputError(f"only: {unknown_choice('slice', name, whole.slices)}")
    return plan


def plan_or_exit(given: Mapping[str, Any], files: Sequence[str | Path]) -> Plan:
    try:
        return plan_study(given, files)
    except InputError as error:
        print(f"error: {error}", file=sys.stderr)
        raise SystemExit(2) from None
