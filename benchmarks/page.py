"""A page of performance figures, from the sections of a run."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import Any

from section import Goal, Section, figure, table

_INTRODUCTION = """
`make bench` writes this page from the raw figures in `figures/`.
[Performance](../docs/performance.md) has the main ones, the method and its limits.
"""
_KERNELS = """
A kernel's distance to the limit is its time over the time of its counted work at the machine's
rate: that of a float32 matrix product (GFLOP) or of reading memory (GB), measured beside it. Peak
memory is that of a process with one side's libraries, the input and one call. Growth compares the
whole input with a tenth of it.
"""


def draw(
    sections: Mapping[str, Section],
    runs: Mapping[str, Mapping[str, Any]],
    missing: Sequence[str],
) -> str:
    """`sections` and their `runs` are keyed by benchmark; the `missing` ones have no figures."""
    blocks = ["# Benchmarks"]
    if any(run["quick"] for run in runs.values()):
        blocks.append("**A quick run on tiny inputs: these figures mean nothing.**")
    if goals := [goal for section in sections.values() for goal in section.goals]:
        blocks.append(table([_goal_row(goal) for goal in goals]))
    if missing:
        blocks.append(f"Not measured: {', '.join(f'`{name}`' for name in missing)}.")
    has_limits = any(goal.peer == "the machine's limit" for goal in goals)
    blocks += [_INTRODUCTION, _KERNELS * has_limits]
    for section in sections.values():
        blocks += [f"## {section.title}", *section.blocks]
    blocks += ["## The run", *_describe_runs(runs)]
    return "\n\n".join(_wrapped(block.strip()) for block in blocks if block) + "\n"


def _goal_row(goal: Goal) -> dict[str, str]:
    return {
        "Job": goal.job,
        "Peer": goal.peer,
        "Goal": f"{'at most ' if goal.at_most else ''}{goal.goal:g}{goal.unit}",
        "Measured": f"{_measured(goal)}{goal.unit}",
        "Verdict": goal.verdict if goal.verdict == "met" else f"**{goal.verdict}**",
    }


def _measured(goal: Goal) -> str:
    """With more digits where a near miss would read as the goal itself."""
    if isinstance(goal.measured, int):
        return str(goal.measured)
    shown = figure(goal.measured)
    is_close = shown == figure(goal.goal) and goal.measured != goal.goal
    return f"{goal.measured:.5g}" if is_close else shown


def _describe_runs(runs: Mapping[str, Mapping[str, Any]]) -> list[str]:
    by_machine: dict[str, list[dict[str, str]]] = {}
    for name, run in runs.items():
        row = {
            "Script in `benchmarks/`": f"`{name}.py`",
            "Commit": run["commit"] or "unknown",
            "Seconds": f"{run['seconds']:.0f}",
            "Cores busy just before": f"{run['busy_cores']:.1f}",
        }
        by_machine.setdefault(_describe_machine(run), []).append(row)
    return [block for machine, rows in by_machine.items() for block in (machine, table(rows))]


def _describe_machine(run: Mapping[str, Any]) -> str:
    packages = ", ".join(f"{name} {version}" for name, version in run["packages"].items())
    return (
        f"{run['processor']}, {run['cores']} cores, {run['memory_gb']:.0f} GB; "
        f"BLAS and its kernels: {', '.join(run['blas'])}; Python {run['python']}, {packages}."
    )


def _wrapped(block: str) -> str:
    if block.startswith(("|", "```", "#", "- ")):
        return block
    words = " ".join(block.split())
    return textwrap.fill(words, 100, break_long_words=False, break_on_hyphens=False)
